/* The library's own string functions. Writing them is a common exercise, and the loader would otherwise
 * bind the library to the student's. */
#include <stddef.h>

#pragma GCC visibility push(hidden)

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

int strncmp(const char *a, const char *b, size_t most) {
    for (; most; most--, a++, b++)
        if (*a != *b || !*a) return (unsigned char)*a - (unsigned char)*b;
    return 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, (size_t)-1); }

char *strcpy(char *to, const char *from) {
    for (char *at = to; (*at++ = *from++);) continue;
    return to;
}

char *strcat(char *to, const char *from) {
    strcpy(to + strlen(to), from);
    return to;
}

char *strchr(const char *text, int wanted) {
    for (; *text != (char)wanted; text++)
        if (!*text) return 0;
    return (char *)text;
}

char *strrchr(const char *text, int wanted) {
    for (size_t at = strlen(text) + 1; at--;)
        if (text[at] == (char)wanted) return (char *)text + at;
    return 0;
}

size_t strspn(const char *text, const char *set) {
    size_t length = 0;
    while (text[length] && strchr(set, text[length])) length++;
    return length;
}
