#include <stdio.h>
#include <stdlib.h>

int main(void) {
  puts("   .-\"-.\n");
  puts(" _/.-.-.\\_\n");
  puts("( ( o o ) )\n");
  puts(" |/  \"  \\|\n");
  puts("  \\ .-. /\n");
  puts("  /`\"\"\"`\\\n");
  puts(" /       \\\n");
  return EXIT_SUCCESS;
}
