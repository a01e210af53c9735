/* Stands before the allocator. It notes failed allocations, which would otherwise pass for a segmentation
 * fault; it can fill new blocks, so that reading one before setting it fails everywhere alike; and it
 * tells blocks.c of those that the program itself asks for. */
#include "blocks.h"

#include <malloc.h>
#include <regex.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* As the address sanitizer fills them. Filling the whole of a vast block would make it count as used. */
#define FILL 0xbe
#define MOST_FILLED ((size_t)16 << 20)

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), __libc_free(void *);

/* A sanitizer brings its own allocator, which this library comes before and must not hide. */
__attribute__((weak)) void *__interceptor_malloc(size_t);
__attribute__((weak)) void *__interceptor_calloc(size_t, size_t);
__attribute__((weak)) void *__interceptor_realloc(void *, size_t);
__attribute__((weak)) void __interceptor_free(void *);

static void *noted(void *block, size_t size) {
    if (!block && size) COUNT(failed_allocations);
    return block;
}

static void *filled(char *block, size_t from, size_t size) {
    if (block && page->heap.fills && size > from) memset(block + from, FILL, size - from < MOST_FILLED ? size - from : MOST_FILLED);
    return block;
}

void *malloc(size_t size) {
    if (__interceptor_malloc) return __interceptor_malloc(size);
    return watch(filled(noted(__libc_malloc(size), size), 0, size), size, MALLOC, CALLER);
}

void *calloc(size_t count, size_t size) {
    if (__interceptor_calloc) return __interceptor_calloc(count, size);
    return watch(noted(__libc_calloc(count, size), count && size), count * size, MALLOC, CALLER);
}

void *realloc(void *block, size_t size) {
    if (__interceptor_realloc) return __interceptor_realloc(block, size);
    size_t kept = block && page->heap.fills ? malloc_usable_size(block) : 0;
    /* First, since another thread may get its address as soon as it moves. */
    forget_block(block);
    void *moved = noted(__libc_realloc(block, size), size);
    if (moved || !size) watch(moved, size, MALLOC, CALLER);
    else watch(block, malloc_usable_size(block), MALLOC, CALLER);
    return filled(moved, kept, size);
}

void free(void *block) {
    if (__interceptor_free) return __interceptor_free(block);
    forget_block(block);
    __libc_free(block);
}

/* ---- Blocks that a library allocates, and that the program then owns ---- */

#define OWNED(block, size) watch(block, size, MALLOC, CALLER)
/* Text leads to no other block, so its size matters only to a pointer into it. */
#define OWNED_TEXT(text) ({ char *owned = text; (char *)OWNED(owned, owned ? strlen(owned) : 0); })

char *strdup(const char *text) { return OWNED_TEXT(NEXT(strdup)(text)); }

char *strndup(const char *text, size_t most) { return OWNED_TEXT(NEXT(strndup)(text, most)); }

wchar_t *wcsdup(const wchar_t *text) { return OWNED(NEXT(wcsdup)(text), 0); }

#define READS_LINE(delimiter)                                                                                          \
    ssize_t length = NEXT(getdelim)(line, size, delimiter, file);                                                      \
    if (line && size) forget_block(*line), OWNED(*line, *size);                                                        \
    return length

ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *file) { READS_LINE(delimiter); }

/* Optimised code calls this for `getline`. */
ssize_t __getdelim(char **line, size_t *size, int delimiter, FILE *file) { READS_LINE(delimiter); }

ssize_t getline(char **line, size_t *size, FILE *file) { READS_LINE('\n'); }

#define FORMATS(arguments)                                                                                             \
    int length = NEXT(vasprintf)(text, format, arguments);                                                             \
    if (length >= 0) OWNED(*text, (size_t)length)

int vasprintf(char **text, const char *format, va_list arguments) {
    FORMATS(arguments);
    return length;
}

int asprintf(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    FORMATS(arguments);
    va_end(arguments);
    return length;
}

/* What `_FORTIFY_SOURCE` makes of them. */
int __vasprintf_chk(char **text, __attribute__((unused)) int level, const char *format, va_list arguments) {
    FORMATS(arguments);
    return length;
}

int __asprintf_chk(char **text, __attribute__((unused)) int level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    FORMATS(arguments);
    va_end(arguments);
    return length;
}

void *reallocarray(void *block, size_t count, size_t size) { return OWNED(NEXT(reallocarray)(block, count, size), count * size); }

void *aligned_alloc(size_t alignment, size_t size) { return OWNED(NEXT(aligned_alloc)(alignment, size), size); }

int posix_memalign(void **block, size_t alignment, size_t size) {
    int error = NEXT(posix_memalign)(block, alignment, size);
    if (!error) OWNED(*block, size);
    return error;
}

FILE *fdopen(int descriptor, const char *mode) { return OPENED(NEXT(fdopen)(descriptor, mode)); }

/* One block stands for all those that `regfree` would free. */
int regcomp(regex_t *compiled, const char *pattern, int flags) {
    int error = NEXT(regcomp)(compiled, pattern, flags);
    if (!error) OWNED(*(void **)compiled, 0);
    return error;
}

/* Watches the strings that `%ms`, `%m[` and `%mc` have allocated, among the `count` values that were read. */
static void watch_scanned(const char *format, va_list targets, int count, void *caller, void *frame) {
    while (count > 0 && (format = strchr(format, '%'))) {
        size_t length = strspn(++format, "*'0123456789mhlLqjzt");
        int is_skipped = memchr(format, '*', length) != NULL, allocates = memchr(format, 'm', length) != NULL;
        char conversion = format[length];
        /* Numbered arguments come in any order. */
        if (!conversion || conversion == '$') return;
        format += length + 1;
        if (conversion == '[') {
            format += *format == '^';
            /* The first character of a set may be a bracket. */
            if (!*format || !(format = strchr(format + 1, ']'))) return;
        }
        if (is_skipped || conversion == '%') continue;
        char **target = va_arg(targets, char **);
        if (allocates) watch(*target, conversion == 'c' ? 1 : strlen(*target), MALLOC, caller, frame);
        count -= conversion != 'n';
    }
}

/* Each standard has its own names for these functions, and the headers choose among them. */
#define SCANS(name, ...)                                                                                               \
    va_list targets, again;                                                                                            \
    va_start(targets, format);                                                                                         \
    va_copy(again, targets);                                                                                           \
    static int (*scan)();                                                                                              \
    if (!scan) scan = dlsym(RTLD_NEXT, name);                                                                          \
    int count = scan(__VA_ARGS__, targets);                                                                            \
    if (count > 0 && strchr(format, 'm')) watch_scanned(format, again, count, CALLER);                                 \
    va_end(again);                                                                                                     \
    va_end(targets);                                                                                                   \
    return count
#define SCANF_OF(standard, prefix)                                                                                     \
    int scanf_of_##standard(const char *format, ...) __asm__(prefix "scanf");                                          \
    int fscanf_of_##standard(FILE *file, const char *format, ...) __asm__(prefix "fscanf");                            \
    int sscanf_of_##standard(const char *text, const char *format, ...) __asm__(prefix "sscanf");                      \
    int scanf_of_##standard(const char *format, ...) { SCANS(prefix "vscanf", format); }                               \
    int fscanf_of_##standard(FILE *file, const char *format, ...) { SCANS(prefix "vfscanf", file, format); }           \
    int sscanf_of_##standard(const char *text, const char *format, ...) { SCANS(prefix "vsscanf", text, format); }
SCANF_OF(c89, "")
SCANF_OF(c99, "__isoc99_")
SCANF_OF(c23, "__isoc23_")

/* C++'s `new` and `new[]`, then those that return null. A library that was loaded apart from the program cannot be found from here. */
void *_Znwm(size_t size) { return watch(NEXT(_Znwm) ? NEXT(_Znwm)(size) : malloc(size), size, NEW, CALLER); }

void *_Znam(size_t size) { return watch(NEXT(_Znam) ? NEXT(_Znam)(size) : malloc(size), size, NEW, CALLER); }

#define NEW_OR_NULL(name)                                                                                              \
    void *name(size_t size, void *tag) { return watch(NEXT(name) ? NEXT(name)(size, tag) : malloc(size), size, NEW, CALLER); }
NEW_OR_NULL(_ZnwmRKSt9nothrow_t)
NEW_OR_NULL(_ZnamRKSt9nothrow_t)

void exit(int status) {
    note_exit(status);
    keep_objects_on_stack(__builtin_return_address(0), __builtin_frame_address(0));
    NEXT(exit)(status);
    __builtin_unreachable();
}
