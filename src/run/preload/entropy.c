/* Random bytes and draws, from the seed. */
#include "page.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    (void)flags;
    for (size_t done = 0; done < length; done += 8) {
        uint64_t word = derive(FIRST_DRAW + COUNT(draws));
        memcpy((char *)buffer + done, &word, length - done < 8 ? length - done : 8);
    }
    return (ssize_t)length;
}

int getentropy(void *buffer, size_t length) { return getrandom(buffer, length, 0) < 0 ? -1 : 0; }

/* Not one of the kernel's: see src/lang/c/mender/switched.rs. */
#define ASK_VARIANT -0xba2e

long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (number == ASK_VARIANT) return (long)variant_choice();
    if (number == SYS_getrandom) return getrandom((void *)a[0], (size_t)a[1], 0);
    if (number == SYS_futex && ((int)a[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET && a[3]) return timed_futex(a);
    return raw(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

static int is_random_device(const char *path) {
    return path && (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random"));
}

/* A file in memory would escape the memory limit, so the stand-in is a nameless file on disk. */
static int open_seeded_file(void) {
    char name[] = ".entropy-XXXXXX", block[4096];
    int fd = mkstemp(name);
    if (fd < 0) return -1;
    unlink(name);
    for (off_t at = 0; at < 256 * 1024; at += sizeof block) {
        getrandom(block, sizeof block, 0);
        if (pwrite(fd, block, sizeof block, at) < 0) break;
    }
    return fd;
}

static int open_file(const char *path, int flags, ...) {
    va_list list;
    va_start(list, flags);
    long mode = va_arg(list, int);
    va_end(list);
    if (is_random_device(path)) return open_seeded_file();
    return (int)raw(SYS_openat, AT_FDCWD, (long)path, flags, mode, 0, 0);
}
int open(const char *, int, ...) __attribute__((alias("open_file")));
int open64(const char *, int, ...) __attribute__((alias("open_file")));

void *_IO_fopen(const char *, const char *);
void *fdopen(int, const char *);

void *fopen(const char *path, const char *mode) {
    return is_random_device(path) ? fdopen(open_seeded_file(), "r") : _IO_fopen(path, mode);
}
void *fopen64(const char *, const char *) __attribute__((alias("fopen")));

/* glibc's rand() is random() under another name. */
int rand(void) {
    uint64_t call = COUNT(rand_calls);
    int drawn = (int)random();
    return call < page->pinned_count && call < MAX_PINNED ? (int)page->pinned[call] : drawn;
}

void srand(unsigned seed) {
    COUNT(srand_calls);
    srandom(seed);
}
