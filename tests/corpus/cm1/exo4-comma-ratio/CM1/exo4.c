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
    printf("La probabilité vaut 0,%04d. Bonne chance aventurier !\n", (int)(p*10000));
    return 0;
}
