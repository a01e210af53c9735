#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int c;

  printf("Entrez un caractère : ");
  c = getchar();
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if (c >= 'a' && c <= 'z') {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
