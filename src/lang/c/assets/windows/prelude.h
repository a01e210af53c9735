/* Stands in for Visual Studio's bounds-checked functions in a rescue build. */
#pragma GCC system_header
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define printf_s printf
#define strcpy_s(to, size, from) strcpy(to, from)
#define strcat_s(to, size, from) strcat(to, from)

/* As scanf, but each %c, %s and %[ is followed by the size of its buffer. */
__attribute__((unused)) static int scanf_s(const char *format, ...) {
    void *targets[8] = {0};
    const char *at = format;
    int count = 0;
    va_list arguments;
    va_start(arguments, format);
    while (count < 8 && (at = strchr(at, '%')) != NULL && *++at != '\0') {
        if (*at == '%' || *at == '*') {
            at++;
            continue;
        }
        targets[count++] = va_arg(arguments, void *);
        at += strspn(at, "0123456789hlLjzt");
        if (*at == 'c' || *at == 's' || *at == '[') (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
    return scanf(format, targets[0], targets[1], targets[2], targets[3], targets[4], targets[5], targets[6], targets[7]);
}
