#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char c;
  int voy = 0;

  printf("Votre caractère ? ");
  c = getchar();
  for (int i = 0; i < 6; i++) voy += c == "aeiouy"[i];
  if (voy) {
    puts("voyelle");
  } else if (c >= 'a' && c <= 'z') {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
