#include <stdio.h>
#include <stdlib.h>

int lancer(int des, int somme);

int faces(int f, int des, int somme) {
  return f > 6 ? 0 : lancer(des - 1, somme + f) + faces(f + 1, des, somme);
}

int lancer(int des, int somme) {
  return des == 0 ? somme >= 15 : faces(1, des, somme);
}

int main(void) {
  printf("%g\n", lancer(3, 0) / 216.0);
  return EXIT_SUCCESS;
}
