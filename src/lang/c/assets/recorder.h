/* What a recorded source calls. It includes no header, which would come before the source's own macros. */

/* A type is described by its kind and its size. An array's or a pointer's item follows, or a struct's fields. */
enum {
    BAREME_STEP_OTHER, BAREME_STEP_SIGNED, BAREME_STEP_UNSIGNED, BAREME_STEP_CHAR, BAREME_STEP_BOOL, BAREME_STEP_REAL,
    BAREME_STEP_ARRAY, BAREME_STEP_POINTER, BAREME_STEP_STRUCT
};
#define BAREME_STEP_KIND(value) __extension__ _Generic((value), char: BAREME_STEP_CHAR, _Bool: BAREME_STEP_BOOL, \
    signed char: BAREME_STEP_SIGNED, short: BAREME_STEP_SIGNED, int: BAREME_STEP_SIGNED, long: BAREME_STEP_SIGNED, long long: BAREME_STEP_SIGNED, \
    unsigned char: BAREME_STEP_UNSIGNED, unsigned short: BAREME_STEP_UNSIGNED, unsigned: BAREME_STEP_UNSIGNED, \
    unsigned long: BAREME_STEP_UNSIGNED, unsigned long long: BAREME_STEP_UNSIGNED, \
    float: BAREME_STEP_REAL, double: BAREME_STEP_REAL, long double: BAREME_STEP_REAL, default: BAREME_STEP_OTHER)

struct bareme_field {
    const char *name;
    unsigned long offset;
    const long *type;
};

struct bareme_watched {
    const char *name;
    const volatile void *address;
    const long *type;
};

/* The variables end with one that has no name. */
void bareme_step(int file, int line, const char *function, const struct bareme_watched *variables);
/* These note the size of each block, so that a pointer can be shown with what it points to. */
void *bareme_malloc(__SIZE_TYPE__ size);
void *bareme_calloc(__SIZE_TYPE__ count, __SIZE_TYPE__ size);
void *bareme_realloc(void *block, __SIZE_TYPE__ size);
void bareme_free(void *block);
