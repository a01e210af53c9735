#include <stdio.h>
#include <stdlib.h>

#define FACES 6
#define SEUIL 15

int main(void) {
  int a, b, c;
  int favorables = 0, total = 0;

  for (a = 1; a <= FACES; a++) {
    for (b = 1; b <= FACES; b++) {
      for (c = 1; c <= FACES; c++) {
        total++;
        if (a + b + c >= SEUIL) {
          favorables++;
        }
      }
    }
  }
  /* Sans la conversion, la division serait entière et donnerait 0. */
  printf("Probabilité : %f\n", (double) favorables / total);
  return EXIT_SUCCESS;
}
