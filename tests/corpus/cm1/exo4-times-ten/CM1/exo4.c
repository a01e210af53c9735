#include <stdio.h>
#include <stdlib.h>

int main()
{
	int sommes[19] = {0}, i, j, k, ok = 0, tot = 0;
	float p;
	for (i = 1; i < 7; i++) for (j = 1; j < 7; j++) for (k = 1; k < 7; k++) sommes[i+j+k]++;
	for (i = 3; i < 19; i++) {
		tot += sommes[i];
		if (i >= 15) ok += sommes[i];
	}
	p = (double) ok / tot;
	printf("On obtient 15 ou plus dans %.2f %% des cas.\n", p*10);
	return 0;
}
