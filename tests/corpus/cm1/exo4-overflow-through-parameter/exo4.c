#include <stdio.h>
int h[18];
void f(int*t,int s){t[s]++;}
int g(int*t){return t[15]+t[16]+t[17]+t[18];}
int main(void){int a,b,c;for(a=1;a<7;a++)for(b=1;b<7;b++)for(c=1;c<7;c++)f(h,a+b+c);printf("%f\n",g(h)/216.);return 0;}
