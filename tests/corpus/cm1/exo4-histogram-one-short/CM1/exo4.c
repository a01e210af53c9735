#include <stdio.h>
#include <stdlib.h>

int sommes[18];

int main(void) {
  int a, b, c, n = 0;

  for (a = 1; a <= 6; a++)
    for (b = 1; b <= 6; b++)
      for (c = 1; c <= 6; c++) {
        sommes[a + b + c]++;
        n += a + b + c >= 15;
      }
  printf("%f\n", n / 216.0);
  return EXIT_SUCCESS;
}
