#include <stdio.h>
#include <stdlib.h>

const unsigned laby[10] = {0x3ef, 0x221, 0x28d, 0x2a5, 0x30, 0x285, 0x22d, 0x2a1, 0x20d, 0x3df};

int main(void) {
  int l = 7, c = 4, nl, nc, tours = 0;
  char ordre;

  for (;;) {
    printf("Vers où ? ");
    if (scanf(" %c", &ordre) != 1) return EXIT_FAILURE;
    tours++;
    nl = l + (ordre == 'S') - (ordre == 'N');
    nc = c + (ordre == 'E') - (ordre == 'O');
    if (nl < 0 || nl >= 10 || nc < 0 || nc >= 10) break;
    if (laby[nl] >> nc & 1) {
      puts("Bloqué");
    } else {
      puts("OK");
      l = nl;
      c = nc;
    }
  }
  printf("Vous êtes sorti au bout de %d tours.\n", tours);
  return EXIT_SUCCESS;
}
