/* Runs the one test of a plain file that is asked for. */
#include "asserts.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_TESTS = 10000 };

static struct {
    const char *name;
    void (*run)(void);
} tests[MAX_TESTS];
static int count;

void bareme_register(const char *name, void (*test)(void)) {
    if (count == MAX_TESTS) return;
    tests[count].name = name;
    tests[count++].run = test;
}

void bareme_show(int type, ...) {
    char text[400];
    const char *string;
    va_list value;
    va_start(value, type);
    switch (type) {
    case 'c': {
        int code = va_arg(value, int);
        snprintf(text, sizeof text, code >= ' ' && code <= '~' ? "'%c'" : "%d", code);
        break;
    }
    case 'u': snprintf(text, sizeof text, "%u", va_arg(value, unsigned)); break;
    case 'l': snprintf(text, sizeof text, "%lld", va_arg(value, long long)); break;
    case 'L': snprintf(text, sizeof text, "%llu", va_arg(value, unsigned long long)); break;
    case 'f': snprintf(text, sizeof text, "%.9g", va_arg(value, double)); break;
    case 'd': snprintf(text, sizeof text, "%.17g", va_arg(value, double)); break;
    case 'D': snprintf(text, sizeof text, "%.21Lg", va_arg(value, long double)); break;
    case 'p': snprintf(text, sizeof text, "%s", va_arg(value, void *) ? "<pointer>" : "NULL"); break;
    case 's':
        string = va_arg(value, const char *);
        snprintf(text, sizeof text, string ? "\"%.390s\"" : "NULL", string);
        break;
    default: snprintf(text, sizeof text, "%d", va_arg(value, int));
    }
    va_end(value);
    bareme_field(text);
}

void bareme_same_strings(const char *text, const char *left, const char *right) {
    int at = 0;
    while (left && right && left[at] && left[at] == right[at]) at++;
    if (left && right && left[at] == right[at]) return;
    bareme_problem("comparison");
    bareme_field(text);
    bareme_show('s', left);
    bareme_show('s', right);
    bareme_leave();
}

int __wrap_main(void) {
    for (int at = 0; at < count; at++) {
        if (bareme_is_listing()) {
            bareme_tell("test", tests[at].name);
        } else if (bareme_is_wanted(tests[at].name)) {
            bareme_start(tests[at].name);
            bareme_set_up();
            tests[at].run();
            bareme_tear_down();
            bareme_end();
        }
    }
    bareme_tell("listed", "");
    return 0;
}
