#include <stdio.h>
#include <stdlib.h>

int main(void) {
  printf("\033[2J\033[H\033[33m"
         "   .-\"-.\r\n"
         " _/.-.-.\\_\r\n"
         "( ( o o ) )\r\n"
         " |/  \"  \\|\r\n"
         "  \\ .-. /\r\n"
         "  /`\"\"\"`\\\r\n"
         " /       \\\r\n"
         "\033[0m");
  return EXIT_SUCCESS;
}
