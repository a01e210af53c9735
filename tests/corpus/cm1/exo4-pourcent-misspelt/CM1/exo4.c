#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int ok = 0;
    int tot = 0;
    double p;
    while (tot < 216) {
        int force = tot % 6 + tot / 6 % 6 + tot / 36 + 3;
        ok += force >= 15;
        tot = tot + 1;
    }
    p = (double) ok / tot;
    printf("il y a %f pourcent de chance d'avoir 15 ou plus\n", p*100);
    return 0;
}
