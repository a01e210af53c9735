#include <stdio.h>
#include <stdlib.h>

int genre[128];

int main(void) {
  int i;
  signed char c;

  for (i = 97; i <= 122; i++) genre[i] = 1;

  printf("Votre caractère ? ");
  scanf("%c", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if (genre[c] == 1) {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
