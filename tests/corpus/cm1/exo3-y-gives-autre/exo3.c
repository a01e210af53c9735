#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char c;

  printf("Votre caractère ? ");
  scanf("%c", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u') {
    puts("voyelle");
  } else if ((c >= 'b' && c <= 'x') || c == 'z') {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
