#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char c;

  printf("Votre caractère ? ");
  scanf("%c", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    printf("%c est une voyelle\n", c);
  } else if (c >= 'a' && c <= 'z') {
    printf("%c est une minuscule\n", c);
  } else {
    printf("%c est autre chose\n", c);
  }
  return EXIT_SUCCESS;
}
