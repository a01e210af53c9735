#include <stdio.h>
#include <stdlib.h>

const char *genre(int c) {
    const char *v = "aeiouy";
    int i;
    if (c < 97 && c > 122) return "autre";
    for (i = 0; i < 6; i++)
        if (v[i] == c) return "voyelle";
    return "minuscule";
}

int main(void) {
    fputs("Touche ? ", stdout);
    puts(genre(getchar()));
    return EXIT_SUCCESS;
}
