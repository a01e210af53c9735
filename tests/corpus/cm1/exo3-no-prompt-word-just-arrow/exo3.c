#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char mot[32], c;

  printf("> ");
  scanf("%31s", mot);
  c = mot[0];
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if (c >= 'a' && c <= 'z') {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
