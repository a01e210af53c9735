#include <stdio.h>
#include <stdlib.h>

int main(void) {
  printf("%20s\n", ".-\042-.");
  printf("%22s\n", "_/.-.-.\134_");
  printf("%23s\n", "( ( o o ) )");
  printf("%22s\n", "|/  \042  \134|");
  printf("%21s\n", "\134 .-. /");
  printf("%21s\n", "/`\042\042\042`\134");
  printf("%22s\n", "/       \134");
  return EXIT_SUCCESS;
}
