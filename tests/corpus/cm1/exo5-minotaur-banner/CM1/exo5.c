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
  printf("Le Minotaure rôde. Trouvez la sortie !\n");
  while (1) {
    printf("Où allez-vous, Thésée ? ");
    if (scanf(" %c", &d) != 1) return 1;
    tours++;
    nl = l; nc = c;
    if (d == 'N') nl--;
    if (d == 'S') nl++;
    if (d == 'E') nc++;
    if (d == 'O') nc--;
    if (nl < 0 || nl > 9 || nc < 0 || nc > 9) break;
    if (lab[nl][nc] == 1) {
      printf("Bloqué\n");
    } else {
      l = nl; c = nc;
      printf("OK\n");
    }
  }
  printf("Vous êtes sorti au bout de %d tours.\n", tours);
  return EXIT_SUCCESS;
}
