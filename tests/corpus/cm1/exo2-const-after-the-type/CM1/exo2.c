#include <stdio.h>
#include <stdlib.h>

int main(void) {
  double const a = 1;
  int const unsigned b = 11;
  char signed const c = 111;
  int short const signed d = 1111;

  printf("%e\n", a);
  printf("%7o\n", b);
  printf("%c\n", c);
  printf("%2hd\n", d);
  return EXIT_SUCCESS;
}
