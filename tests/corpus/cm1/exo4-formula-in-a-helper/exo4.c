#include <stdio.h>
#include <stdlib.h>

int tri(int n);

int tri(int n) {
  return n * (n + 1) / 2;
}

int main(void) {
  printf("Sans for ni while (!) : %f\n", (tri(1) + tri(2) + tri(3) + tri(4)) / 216.0);
  return EXIT_SUCCESS;
}
