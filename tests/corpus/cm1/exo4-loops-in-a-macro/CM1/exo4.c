#include <stdio.h>
#include <stdlib.h>

#define DE(d) for (d = 1; d < 7; d++)

int main(void) {
  int a, b, c, n = 0;

  DE(a) DE(b) DE(c) n += a + b + c > 14;
  printf("%d/%d (soit %.4f)\n", n, 216, n / 216.);
  return EXIT_SUCCESS;
}
