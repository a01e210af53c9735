/* Stands before the allocator. It notes failed allocations, which would otherwise pass for a segmentation
 * fault; it can fill new blocks, so that reading one before setting it fails everywhere alike; and it
 * tells blocks.c of those that the program itself asks for. */
#include "page.h"

#include <malloc.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* As the address sanitizer fills them. Filling the whole of a vast block would make it count as used. */
#define FILL 0xbe
#define MOST_FILLED ((size_t)16 << 20)
#define CALLER __builtin_return_address(0), __builtin_frame_address(0)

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
    return watch_block(filled(noted(__libc_malloc(size), size), 0, size), CALLER);
}

void *calloc(size_t count, size_t size) {
    if (__interceptor_calloc) return __interceptor_calloc(count, size);
    return watch_block(noted(__libc_calloc(count, size), count && size), CALLER);
}

void *realloc(void *block, size_t size) {
    if (__interceptor_realloc) return __interceptor_realloc(block, size);
    size_t kept = block && page->heap.fills ? malloc_usable_size(block) : 0;
    /* First, since another thread may get its address as soon as it moves. */
    forget_block(block);
    void *moved = noted(__libc_realloc(block, size), size);
    watch_block(moved || !size ? moved : block, CALLER);
    return filled(moved, kept, size);
}

void free(void *block) {
    if (__interceptor_free) return __interceptor_free(block);
    forget_block(block);
    __libc_free(block);
}

/* ---- Blocks that a library allocates, and that the program then owns ---- */

char *strdup(const char *text) { return watch_block(NEXT(strdup)(text), CALLER); }

char *strndup(const char *text, size_t most) { return watch_block(NEXT(strndup)(text, most), CALLER); }

ssize_t getline(char **line, size_t *size, FILE *file) {
    ssize_t length = NEXT(getline)(line, size, file);
    forget_block(*line);
    watch_block(*line, CALLER);
    return length;
}

/* C++'s `new` and `new[]`. A library that was loaded apart from the program cannot be found from here. */
void *_Znwm(size_t size) { return watch_block(NEXT(_Znwm) ? NEXT(_Znwm)(size) : malloc(size), CALLER); }

void *_Znam(size_t size) { return watch_block(NEXT(_Znam) ? NEXT(_Znam)(size) : malloc(size), CALLER); }
