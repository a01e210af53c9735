#include <stdio.h>

int main(void) {
  printf("%f\n", 20.0 / 216);
  return 0;
}
