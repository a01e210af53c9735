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

int jouer(int l, int c, int t) {
  char s[16];
  int y = l, x = c;
  printf("Ordre : ");
  if (!fgets(s, sizeof s, stdin)) return 0;
  switch (s[0]) {
  case 'N': y--; break;
  case 'S': y++; break;
  case 'E': x++; break;
  case 'O': x--; break;
  }
  if ((unsigned)x > 9 || (unsigned)y > 9) {
    printf("Vous êtes sorti au bout de %d tours.", t);
    return t;
  }
  puts(laby[y][x] ? "Bloqué" : "OK");
  return laby[y][x] ? jouer(l, c, t + 1) : jouer(y, x, t + 1);
}

int main(void) {
  return jouer(5, 1, 1);
  return EXIT_SUCCESS;
}
