#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
  char ligne[16] = "", c;

  printf("Une touche puis Entrée : ");
  fflush(stdout);
  read(0, ligne, 15);
  c = *ligne;
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    puts("voyelle");
  } else if (c >= 'a' && c <= 'z') {
    puts("minuscule");
  } else {
    puts("autre");
  }
  return EXIT_SUCCESS;
}
