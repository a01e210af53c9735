/* Calls jeu with the three arguments of the command line, and shows what it returns. */
#include <stdio.h>
#include <stdlib.h>

int jeu(int nbEssais, int n, int x);

int main(int count, char **arguments) {
    int left, secret, guess, result;
    if (count != 4) return EXIT_FAILURE;
    left = atoi(arguments[1]);
    secret = atoi(arguments[2]);
    guess = atoi(arguments[3]);
    result = jeu(left, secret, guess);
    printf("\njeu(%d, %d, %d) = %d\n", left, secret, guess, result);
    return EXIT_SUCCESS;
}
