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

int jeu(int reste, int secret, int choix)
{
	if (choix >= 1 && choix <= 1000) {
		reste -= 1;
		if (choix != secret) {
			if (secret - choix > 0) printf("C'est plus ! ");
			else printf("C'est moins ! ");
			printf("Il te reste %i essais...\n", reste);
		}
		else puts("C'est gagne !");
	}
	else if (!choix) puts("Abandon !");
	else puts("Essai non pris en compte !");
	return reste;
}
