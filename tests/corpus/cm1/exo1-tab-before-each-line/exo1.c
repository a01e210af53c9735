#include <stdio.h>
#include <stdlib.h>

int main(void) {
  puts("\t   .-\"-.");
  puts("\t _/.-.-.\\_");
  puts("\t( ( o o ) )");
  puts("\t |/  \"  \\|");
  puts("\t  \\ .-. /");
  puts("\t  /`\"\"\"`\\");
  puts("\t /       \\");
  return EXIT_SUCCESS;
}
