#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int genre[256] = {0}, i;
  char c;
  const char *v = "aeiouy";

  for (i = 97; i <= 122; i++) genre[i] = 1;
  while (*v) genre[(int)*v++] = 2;

  printf("Votre caractère ? ");
  scanf("%c", &c);
  if (genre[(unsigned char)c] == 2) {
    puts("voyelle");
  } else if (genre[(unsigned char)c]) {
    puts("minuscule");
  } else {
    puts("autre");
  }
  system("pause");
  return EXIT_SUCCESS;
}
