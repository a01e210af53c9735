#include <stdio.h>
#include <stdlib.h>

int main(void) {
  double
      a = 1;
  unsigned
    int b = 11;
  signed	char c = 111;
  short
    int d = 1111;

  printf("%e\n", a);
  printf("%7o\n", b);
  printf("%c\n", c);
  printf("%2hd\n", d);
  return EXIT_SUCCESS;
}
