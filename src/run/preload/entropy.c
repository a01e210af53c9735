/* Random bytes and draws, from the seed. */
#include "page.h"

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

/* Not one of the kernel's: see src/lang/c/repairer/switched.rs. */
#define ASK_VARIANT -0xba2e

long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (number == ASK_VARIANT) return (long)variant_choice();
    if (number == SYS_getrandom) return getrandom((void *)a[0], (size_t)a[1], 0);
    int command = (int)a[1] & FUTEX_CMD_MASK;
    if (number == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) && a[3]) return timed_futex(a);
    long result = raw(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    if (number == SYS_statx && result == 0) show_statx_dates((struct statx *)a[4]);
    return result;
}

int is_random_device(const char *path) {
    return path && (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random"));
}

/* A file in memory would escape the memory limit, so the stand-in is a nameless file on disk. */
int open_seeded_file(void) {
    char block[4096];
    int fd = open_nameless_file();
    for (off_t at = 0; fd >= 0 && at < 256 * 1024; at += sizeof block) {
        getrandom(block, sizeof block, 0);
        if (pwrite(fd, block, sizeof block, at) < 0) break;
    }
    return fd;
}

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
