#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void){ char *t[7]={"   .-\"-."," _/.-.-.\\_","( ( o o ) )"," |/  \"  \\|","  \\ .-. /","  /`\"\"\"`\\"," /       \\"}; int i; for(i=0;i<7;i++){char*s=malloc(strlen(t[i])); strcpy(s,t[i]); puts(s);free(s);} return 0;}
