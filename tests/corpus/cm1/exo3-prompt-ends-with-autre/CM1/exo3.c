#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char c;

  puts("Tapez un caractère. Réponses possibles :");
  puts("voyelle");
  puts("minuscule");
  puts("autre");
  scanf("%c", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if (c >= 'a' && c <= 'z') {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
