#pragma warning(disable:4996)
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int jeu(int nbEssais, int n, int x); // prend en argument le nombre d'essais restants (nbEssais), le nombre à deviner (n) et le nombre entré par l'utilisateur (x) et retourne le nombre d'essais restants actualisés.
int main() {
int n; // le nombre à deviner.
int x; // le nombre entré par l'utilisateur (un essai)
int nbEssais = 10;
//Initialise la séquence de nombres pseudo-aléatoires
srand((unsigned int)time(NULL));
n = rand() % 1000 + 1;
printf("Deviner le nombre entre 1 et 1000 (0 pour abandonner) :\n");
do {
scanf("%d", &x);
nbEssais = jeu(nbEssais, n, x);
} while (nbEssais > 0 && x != n && x != 0);
if (x != n) {
printf("\nC'est perdu, le nombre a devine etait : %d !\n", n);
}
return 0;
}

int jeu(int nbEssais, int n, int x) {
    if (x == 0) { printf("Abandon !\n"); return -1; }
    if (x < 1 || x > 1000) { printf("Essai non pris en compte !\n"); return nbEssais; }
    if (x == n) { printf("C'est gagne !\n"); return nbEssais; }
    nbEssais--;
    printf("C'est %s ! Il te reste %d essais...\n", x < n ? "plus" : "moins", nbEssais);
    return nbEssais;
}
