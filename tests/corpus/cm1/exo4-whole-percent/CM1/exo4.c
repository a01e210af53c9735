#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int a, b, c, bons = 0, total = 0;
  double p;

  for (a = 1; a <= 6; a++)
    for (b = 1; b <= 6; b++)
      for (c = 1; c <= 6; c++) {
        total++;
        if (a + b + c >= 15) bons++;
      }
  p = (double)bons / total;
  printf("Avec 3d6, 15 ou plus sort dans %d%% des cas.\n", 100 * bons / total);
  return EXIT_SUCCESS;
}
