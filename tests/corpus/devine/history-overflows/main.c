#pragma warning(disable:4996)
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int hist[16], *p=hist;
int jeu(int nbEssais, int n, int x);
int main() {
    int n; // le nombre a deviner.
    int x;
    int nbEssais = 10;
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
    *p++ = x;
    if (x == 0) { printf("Abandon !\n"); return nbEssais; }
    if (x < 1 || x > 1000) { printf("Essai non pris en compte !\n"); return nbEssais; }
    if (x == n) { printf("C'est gagne !\n"); return nbEssais; }
    nbEssais--;
    if (x < n) printf("C'est plus ! Il te reste %d essais...\n", nbEssais);
    else printf("C'est moins ! Il te reste %d essais...\n", nbEssais);
    return nbEssais;
}
