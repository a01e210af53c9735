/* What a recorded source calls. It includes no header, which would come before the source's own macros. */

/* A type is described by its kind and its size. An array's or a pointer's item follows, or a struct's fields. */
enum {
    BAREME_OTHER, BAREME_SIGNED, BAREME_UNSIGNED, BAREME_CHAR, BAREME_BOOL, BAREME_REAL,
    BAREME_ARRAY, BAREME_POINTER, BAREME_STRUCT
};
#define BAREME_KIND(value) __extension__ _Generic((value), char: BAREME_CHAR, _Bool: BAREME_BOOL, \
    signed char: BAREME_SIGNED, short: BAREME_SIGNED, int: BAREME_SIGNED, long: BAREME_SIGNED, long long: BAREME_SIGNED, \
    unsigned char: BAREME_UNSIGNED, unsigned short: BAREME_UNSIGNED, unsigned: BAREME_UNSIGNED, \
    unsigned long: BAREME_UNSIGNED, unsigned long long: BAREME_UNSIGNED, \
    float: BAREME_REAL, double: BAREME_REAL, long double: BAREME_REAL, default: BAREME_OTHER)

struct bareme_field {
    const char *name;
    unsigned long offset;
    const long *type;
};

struct bareme_variable {
    const char *name;
    const volatile void *address;
    const long *type;
};

/* The variables end with one that has no name. */
void bareme_step(int file, int line, const char *function, const struct bareme_variable *variables);
/* These note the size of each block, so that a pointer can be shown with what it points to. */
void *bareme_malloc(__SIZE_TYPE__ size);
void *bareme_calloc(__SIZE_TYPE__ count, __SIZE_TYPE__ size);
void *bareme_realloc(void *block, __SIZE_TYPE__ size);
void bareme_free(void *block);
