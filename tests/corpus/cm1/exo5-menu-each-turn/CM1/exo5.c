#include <stdio.h>
#include <stdlib.h>

char plan[10][11] = {
    "##########",
    "#...#....#",
    "#.#.#.##.#",
    "#.#...#..#",
    "#.#####.##",
    "..#...#..#",
    "###.#.##.#",
    "#...#....#",
    "#.########",
    "#.########"
};

int dedans(int y, int x) { return y >= 0 && y < 10 && x >= 0 && x < 10; }

int main()
{
    int y = 3, x = 4, tours = 0;
    char ligne[80];
    do {
        int dy = 0, dx = 0;
        printf("N = nord\nS = sud\nE = est\nO = ouest\nChoix ? ");
        if (fgets(ligne, 80, stdin) == NULL) return 0;
        switch (ligne[0]) {
        case 'N': dy = -1; break;
        case 'S': dy = 1; break;
        case 'E': dx = 1; break;
        case 'O': dx = -1; break;
        }
        tours++;
        if (dedans(y + dy, x + dx) && plan[y + dy][x + dx] == '#')
            puts("Bloqué");
        else {
            y += dy; x += dx;
            if (dedans(y, x)) puts("OK");
        }
    } while (dedans(y, x));
    printf("Vous êtes sorti au bout de %d tours.\n", tours);
    return 0;
}
