#include <stdio.h>
#include <stdlib.h>

struct point { int l, c; } murs[] = {{1,2}, {1,7}, {3,4}, {3,5}, {4,1}, {5,6}, {6,3}, {7,8}, {8,1}, {8,5}};

int mur(int l, int c) {
  unsigned i;
  for (i = 0; i < sizeof murs / sizeof *murs; i++)
    if (murs[i].l == l && murs[i].c == c) return 1;
  return 0;
}

int main(void) {
  int l = 4, c = 4, nl, nc, tours = 0;
  char ordre;

  for (;;) {
    printf("Vers où ? ");
    if (scanf(" %c", &ordre) != 1) return EXIT_FAILURE;
    tours++;
    nl = l + (ordre == 'S') - (ordre == 'N');
    nc = c + (ordre == 'E') - (ordre == 'O');
    if (nl < 0 || nl >= 10 || nc < 0 || nc >= 10) break;
    if (mur(nl, nc)) {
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
