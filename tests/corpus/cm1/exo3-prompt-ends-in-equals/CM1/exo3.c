#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char c;
  printf("c = ");
  scanf("%c", &c);
  if (c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y') {
    printf("voyelle\n");
  } else if (c >= 'a' && c <= 'z') {
    printf("minuscule\n");
  } else {
    printf("autre\n");
  }
  return 0;
}
