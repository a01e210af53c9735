#include <stdio.h>
#include <stdlib.h>

int main(void) {
  float a = 1;
  unsigned b = 11;
  unsigned char c = 111;
  signed short d = 1111;

  printf("%e\n", a);
  printf("%7o\n", b);
  printf("%c\n", c);
  printf("%2hd\n", d);
  return EXIT_SUCCESS;
}
