#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int ok = 10 + 6 + 3 + 1, tot = 6*6*6;
  double p;
	p = (double) ok / tot;
	printf("La force atteint 15 dans %.2f %% des cas\n", p*100);
	return 0;
}
