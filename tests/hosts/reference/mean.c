#include <stdio.h>

int main(void) {
    int digits[3], count = 0, sum = 0;
    char c; /* Where it is unsigned, it never equals EOF. */
    while ((c = getchar()) != EOF) digits[count++] = c - '0';
    for (int i = 0; i < count; i++) sum += digits[i];
    printf("%d\n", count ? sum / count : 0);
    return 0;
}
