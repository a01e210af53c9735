#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int lab[10][10] = {
    {1,1,1,1,1,1,1,1,1,1},
    {1,0,0,1,0,0,0,0,0,1},
    {1,0,1,1,0,1,1,1,0,1},
    {1,0,0,0,0,1,0,0,0,1},
    {1,1,1,1,0,1,0,1,1,1},
    {1,0,0,0,0,1,0,0,0,0},
    {1,0,1,1,1,1,0,1,0,1},
    {1,0,0,0,0,0,0,1,0,1},
    {1,0,1,1,0,1,0,0,0,1},
    {1,1,1,1,1,1,1,1,1,1}
  };
  int l = 1, c = 1, nl, nc, tours = 0;
  char d;
  printf("##############\n# LABYRINTHE #\n##############\n");
  while (1) {
    printf("vers ou? ");
    if (scanf(" %c", &d) != 1) return 1;
    tours++;
    nl = l; nc = c;
    if (d == 'N') nl--;
    if (d == 'S') nl++;
    if (d == 'E') nc++;
    if (d == 'O') nc--;
    if (nl < 0 || nl > 9 || nc < 0 || nc > 9) break;
    if (lab[nl][nc] == 1) {
      printf("bloque\n");
    } else {
      l = nl; c = nc;
      printf("ok\n");
    }
  }
  printf("vous etes sorti au bout de %d tours.\n", tours);
  return EXIT_SUCCESS;
}
