#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ctype.h>
int main(void){
  char c; char v[6]={'a','e','i','o','u','y'};
  printf("Entrez un caractère : ");
  scanf("%c", &c);
  if (c>='a' && c<='z') { if (strchr(v,c)) puts("voyelle"); else puts("minuscule"); } else puts("autre");
  return 0;
}
