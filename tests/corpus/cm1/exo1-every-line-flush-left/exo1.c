#include <stdio.h>
#include <stdlib.h>

int main(void) {
  puts(".-\"-.");
  puts("_/.-.-.\\_");
  puts("( ( o o ) )");
  puts("|/  \"  \\|");
  puts("\\ .-. /");
  puts("/`\"\"\"`\\");
  puts("/       \\");
  return EXIT_SUCCESS;
}
