#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int a, b, c, ok = 0, tot = 0;
  double p;
  for (a = 1; a <= 6; a++)
    for (b = 1; b <= 6; b++)
      for (c = 1; c <= 6; c++) {
        tot++;
        if (a + b + c >= 15) ok++;
      }
  p = (double) ok / tot;
  printf("Chance de paladin : %d %%\n", ok/tot*100);
  return 0;
}
