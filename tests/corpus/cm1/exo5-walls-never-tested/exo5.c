#include <stdio.h>
#include <stdlib.h>

int laby[10][10] = {
  {1,1,1,1,1,1,1,1,1,1},
  {1,0,0,0,0,1,0,0,0,1},
  {1,0,1,1,0,1,0,1,0,1},
  {1,0,1,0,0,0,0,1,0,1},
  {1,0,1,0,1,1,1,1,0,1},
  {1,0,0,0,1,0,0,0,0,1},
  {1,1,1,0,1,0,1,1,1,1},
  {1,0,0,0,1,0,0,0,0,0},
  {1,0,1,0,0,0,1,1,0,1},
  {1,1,1,1,1,1,1,1,1,1}
};

int main(void) {
  int l = 4, c = 3, nl, nc, tours = 0;
  char ordre;

  for (;;) {
    printf("Vers où ? ");
    if (scanf(" %c", &ordre) != 1) return EXIT_FAILURE;
    tours++;
    nl = l + (ordre == 'S') - (ordre == 'N');
    nc = c + (ordre == 'E') - (ordre == 'O');
    if (nl < 0 || nl >= 10 || nc < 0 || nc >= 10) break;
    if (laby[nl][nc] == 2) {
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
