#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char c;

  printf("Votre caractère ? ");
  scanf("%c", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if (c >= 'a' && c <= 'z') {
    puts("miniscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
