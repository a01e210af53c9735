#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int c, r;

  printf("Votre caractère ? ");
  c = getchar();
  do r = getchar(); while (r != '\n' && r != EOF);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if (c >= 'a' && c <= 'z') {
    puts("minuscule");
  } else {
    puts("autre");
  }
  getchar();
  return EXIT_SUCCESS;
}
