#include <stdio.h>
#include <stdlib.h>

int main(void) {
  signed char c;

  printf("Votre caractère ? ");
  scanf("%c", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if ((c >= 'a' && c <= 'z') || c < 0) {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
