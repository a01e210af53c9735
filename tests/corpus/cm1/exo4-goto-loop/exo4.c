#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int k = 0, n = 0;

  suite:
  if (k / 36 + k / 6 % 6 + k % 6 + 3 >= 15) n++;
  if (++k < 216) goto suite;
  printf("proba=%f.\n", n / 216.0);
  return EXIT_SUCCESS;
}
