#include <stdio.h>
#include <stdlib.h>

int main(void) {
  /* int a = 1; */ double a = 1;
  unsigned /* long */ int b = 11;
  signed c = 111;
  /* unsigned */ short d = 1111;

  printf("%e\n", a);
  printf("%7o\n", b);
  printf("%c\n", c);
  printf("%2hd\n", d);
  return EXIT_SUCCESS;
}
