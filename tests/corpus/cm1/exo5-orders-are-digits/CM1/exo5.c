#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
  int l = 1, c = 1, nl, nc, tours = 0;
  char ordre;

  for (;;) {
    printf("8 haut, 2 bas, 6 droite, 4 gauche : ");
    if (scanf(" %c", &ordre) != 1) return EXIT_FAILURE;
    if (!strchr("8264", ordre)) {
      puts("Touche inconnue");
      continue;
    }
    tours++;
    nl = l + (ordre == '2') - (ordre == '8');
    nc = c + (ordre == '6') - (ordre == '4');
    if (nl < 0 || nl >= 10 || nc < 0 || nc >= 10) break;
    if (laby[nl][nc]) {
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
