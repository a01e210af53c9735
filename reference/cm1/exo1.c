#include <stdio.h>
#include <stdlib.h>

int main(void) {
  /* Dans une chaîne, \ s'écrit \\ et " s'écrit \". */
  puts("   .-\"-.");
  puts(" _/.-.-.\\_");
  puts("( ( o o ) )");
  puts(" |/  \"  \\|");
  puts("  \\ .-. /");
  puts("  /`\"\"\"`\\");
  puts(" /       \\");
  return EXIT_SUCCESS;
}
