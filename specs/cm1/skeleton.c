#include <stdio.h>
#include <stdlib.h>

int main(void) {
  {{a}} a = 1;
  {{b}} b = 11;
  {{c}} c = 111;
  {{d}} d = 1111;

  printf("%e\n", a);
  printf("%7o\n", b);
  printf("%c\n", c);
  printf("%2hd\n", d);
  return EXIT_SUCCESS;
}
