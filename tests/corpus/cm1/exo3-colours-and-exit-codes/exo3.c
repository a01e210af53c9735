#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char c;

  printf("Votre caractère ? ");
  scanf("%c", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    printf("\t\033[1;31mvoyelle\033[0m \r\n");
    exit(1);
  } else if (c >= 'a' && c <= 'z') {
    printf("\t\033[1;32mminuscule\033[0m \r\n");
    exit(2);
  } else {
    printf("\t\033[1;33mautre\033[0m \r\n");
    exit(3);
  }
  return EXIT_SUCCESS;
}
