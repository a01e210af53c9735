/* Notes failed allocations, which would otherwise pass for a segmentation fault. */
#include "page.h"

#include <stddef.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

/* A sanitizer brings its own allocator, which this library comes before and must not hide. */
__attribute__((weak)) void *__interceptor_malloc(size_t);
__attribute__((weak)) void *__interceptor_calloc(size_t, size_t);
__attribute__((weak)) void *__interceptor_realloc(void *, size_t);

static void *noted(void *block, size_t size) {
    if (!block && size) COUNT(failed_allocations);
    return block;
}

void *malloc(size_t size) {
    if (__interceptor_malloc) return __interceptor_malloc(size);
    return noted(__libc_malloc(size), size);
}

void *calloc(size_t count, size_t size) {
    if (__interceptor_calloc) return __interceptor_calloc(count, size);
    return noted(__libc_calloc(count, size), count && size);
}

void *realloc(void *block, size_t size) {
    if (__interceptor_realloc) return __interceptor_realloc(block, size);
    return noted(__libc_realloc(block, size), size);
}
