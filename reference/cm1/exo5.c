#include <stdio.h>
#include <stdlib.h>

#define TAILLE 10
#define PLEINE '#'

static const char grille[TAILLE][TAILLE + 1] = {
  "##########",
  "#.#......#",
  "#...####.#",
  "#####....#",
  "#.....####",
  "#.###....#",
  "#...####.#",
  "###....#.#",
  "....##...#",
  "##########"
};

int main(void) {
  int ligne = 1, colonne = 1;
  int tours = 0;
  char ordre;

  printf("Vers où ? ");
  /* L'espace avant %c saute le retour à la ligne du tour précédent. */
  while (scanf(" %c", &ordre) == 1) {
    int l = ligne + (ordre == 'S') - (ordre == 'N');
    int c = colonne + (ordre == 'E') - (ordre == 'O');

    tours++;
    /* Le cadre d'abord : au-delà, la grille n'existe pas. */
    if (l < 0 || l >= TAILLE || c < 0 || c >= TAILLE) {
      printf("Vous êtes sorti au bout de %d tours.\n", tours);
      return EXIT_SUCCESS;
    }
    if (grille[l][c] == PLEINE) {
      puts("Bloqué");
    } else {
      ligne = l;
      colonne = c;
      puts("OK");
    }
    printf("Vers où ? ");
  }
  return EXIT_FAILURE;
}
