#include <stdio.h>
#include <stdlib.h>

int main(void) {
  unsigned char c;

  printf("Votre caractère ? ");
  c = getc(stdin);
  if (c > 96 && c < 123 && (0x104111L >> (c - 97) & 1)) {
    puts("voyelle");
  } else if (c > 96 && c < 123) {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
