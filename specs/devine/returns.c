/* Calls jeu once and shows what it returns. The guess is typed, as in the given main. */
#include <stdio.h>
#include <stdlib.h>

int jeu(int nbEssais, int n, int x);

int main(int count, char **arguments) {
    int left, secret, guess, result;
    if (count != 3 || scanf("%d", &guess) != 1) return EXIT_FAILURE;
    left = atoi(arguments[1]);
    secret = atoi(arguments[2]);
    result = jeu(left, secret, guess);
    printf("\njeu(%d, %d, %d) = %d\n", left, secret, guess, result);
    return EXIT_SUCCESS;
}
