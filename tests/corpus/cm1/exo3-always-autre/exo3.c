#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int c = 0;

  printf("Votre caractère ? ");
  scanf("%d", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if (c >= 'a' && c <= 'z') {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
