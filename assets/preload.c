/* Preloaded into every graded program: makes clocks, entropy and process ids a function of
 * the seed, and tells the grader what it saw. Its other half is src/run/seed.rs. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/mman.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE_FD 63
#define MAX_PINNED 500
#define SECOND 1000000000LL
#define COUNT(field) __atomic_fetch_add(&page->field, 1, __ATOMIC_RELAXED)

/* Shared with the grader and with the program's children, so that all see one clock. */
struct page {
    uint64_t loaded, failed_allocations, rand_calls, srand_calls; /* read by the grader */
    uint64_t lines_typed, seed, pinned_count;                     /* written by the grader */
    uint64_t root_pid, elapsed, clock_reads, draws;
    uint64_t pinned[MAX_PINNED];
};

/* Serves a child whose parent closed the descriptor. */
static struct page private_page;
static struct page *page = &private_page;

static long raw(long number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    long result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(number), "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                     x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e,
                     x5 __asm__("x5") = f;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    long result = x0;
#else
#error "bareme runs on x86-64 and AArch64"
#endif
    if (result < 0 && result > -4096) {
        errno = (int)-result;
        return -1;
    }
    return result;
}

/* A well-mixed function of the seed, one for each value of `stream`. */
static uint64_t derive(uint64_t stream) {
    uint64_t x = page->seed * 0x9e3779b97f4a7c15u + (stream + 1) * 0xd1b54a32d192ed03u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

enum { START_SECONDS, START_NANOS, PID, HEAP, FIRST_TICK, FIRST_DRAW = 1 << 20 };

#pragma weak pthread_setattr_default_np
#pragma weak pthread_attr_setstacksize

__attribute__((constructor)) static void start(void) {
    long mapped = raw(SYS_mmap, 0, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, PAGE_FD, 0);
    errno = 0;
    if (mapped == -1) return;
    page = (struct page *)mapped;
    if (COUNT(loaded) == 0) page->root_pid = (uint64_t)raw(SYS_getpid, 0, 0, 0, 0, 0, 0);
    /* Some programs take an address as their seed: it must vary with ours. */
    sbrk((intptr_t)(derive(HEAP) % 1024) * 4096);
    /* At the default 8 MiB each, a few dozen threads would fill the address-space limit. */
    pthread_attr_t small;
    if (pthread_setattr_default_np && pthread_attr_setstacksize && pthread_attr_init(&small) == 0) {
        pthread_attr_setstacksize(&small, 2 << 20);
        pthread_setattr_default_np(&small);
    }
}

/* ---- Clocks ---- */

static void advance(int64_t seconds, int64_t nanos) {
    if (seconds < 0 || nanos < 0) return;
    if (seconds > 1000000) seconds = 1000000;
    __atomic_fetch_add(&page->elapsed, (uint64_t)(seconds * SECOND + nanos), __ATOMIC_RELAXED);
}

/* Each reading moves the clock, soon by a millisecond, so that a busy wait ends. */
static uint64_t running_time(void) {
    uint64_t reads = COUNT(clock_reads);
    advance(0, reads < 256 ? 20 + (int64_t)(derive(FIRST_TICK + reads) % 2000) : 1000003);
    return page->elapsed;
}

static uint64_t clock_nanos(clockid_t id) {
    uint64_t now = running_time() + derive(START_NANOS) % 1000000;
    if (id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID) return now;
    /* Typing takes a person time: a program that reseeds every turn must see that. */
    now += page->lines_typed * 2300000017u + derive(START_NANOS) % SECOND;
    return now + (1700000000u + derive(START_SECONDS) % 100000000u) * SECOND;
}

int clock_gettime(clockid_t id, struct timespec *out) {
    uint64_t now = clock_nanos(id);
    out->tv_sec = (time_t)(now / SECOND);
    out->tv_nsec = (long)(now % SECOND);
    return 0;
}

int timespec_get(struct timespec *out, int base) {
    clock_gettime(CLOCK_REALTIME, out);
    return base;
}

int gettimeofday(struct timeval *out, void *zone) {
    uint64_t now = clock_nanos(CLOCK_REALTIME);
    (void)zone;
    *out = (struct timeval){(time_t)(now / SECOND), (suseconds_t)(now % SECOND / 1000)};
    return 0;
}

time_t time(time_t *out) {
    time_t now = (time_t)(clock_nanos(CLOCK_REALTIME) / SECOND);
    if (out) *out = now;
    return now;
}

clock_t clock(void) { return (clock_t)(clock_nanos(CLOCK_PROCESS_CPUTIME_ID) / 1000); }

int clock_nanosleep(clockid_t id, int flags, const struct timespec *until, struct timespec *left) {
    int64_t wait = (until->tv_sec > 4000000000 ? 4000000000 : until->tv_sec) * SECOND + until->tv_nsec;
    (void)left;
    if (flags & TIMER_ABSTIME) wait -= (int64_t)clock_nanos(id);
    advance(wait / SECOND, wait % SECOND);
    raw(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
    return 0;
}

int nanosleep(const struct timespec *wait, struct timespec *left) {
    return clock_nanosleep(CLOCK_MONOTONIC, 0, wait, left);
}

unsigned sleep(unsigned seconds) { return (unsigned)nanosleep(&(struct timespec){seconds, 0}, 0); }

int usleep(useconds_t micros) { return nanosleep(&(struct timespec){micros / 1000000, micros % 1000000 * 1000L}, 0); }

/* The user always types in time, so a timed wait for input has no deadline. A zero timeout is
 * only a glance, until it is repeated in a loop. */
static int waits_for_good(int timeout_is_zero) {
    static unsigned glances;
    return !timeout_is_zero || ++glances % 100 == 0;
}

struct pollfd {
    int fd;
    short events, revents;
};

int poll(struct pollfd *fds, unsigned long count, int millis) {
    struct timespec wait = {millis / 1000, millis % 1000 * 1000000L};
    int forever = millis < 0;
    if (count == 0 && !forever) return nanosleep(&wait, 0);
    for (unsigned long i = 0; i < count; i++)
        if (fds[i].fd == 0 && fds[i].events & 1 && waits_for_good(millis == 0)) forever = 1;
    return (int)raw(SYS_ppoll, (long)fds, (long)count, forever ? 0 : (long)&wait, 0, 0, 0);
}

int select(int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *timeout) {
    struct timespec wait = {0, 0};
    if (timeout) wait = (struct timespec){timeout->tv_sec + timeout->tv_usec / 1000000, timeout->tv_usec % 1000000 * 1000};
    if (timeout && (count == 0 || !(reads || writes || errors))) return nanosleep(&wait, 0);
    if (timeout && reads && FD_ISSET(0, reads) && waits_for_good(!wait.tv_sec && !wait.tv_nsec)) timeout = 0;
    return (int)raw(SYS_pselect6, count, (long)reads, (long)writes, (long)errors, timeout ? (long)&wait : 0, 0);
}

/* ---- Entropy ---- */

ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    (void)flags;
    for (size_t done = 0; done < length; done += 8) {
        uint64_t word = derive(FIRST_DRAW + COUNT(draws));
        memcpy((char *)buffer + done, &word, length - done < 8 ? length - done : 8);
    }
    return (ssize_t)length;
}

int getentropy(void *buffer, size_t length) { return getrandom(buffer, length, 0) < 0 ? -1 : 0; }

long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_getrandom) return getrandom((void *)a[0], (size_t)a[1], 0);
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

/* ---- Process ids: only the first process has a made-up one ---- */

static pid_t seeded_pid(void) { return (pid_t)(4200000 + derive(PID) % 1000000); } /* above any real one */

static pid_t disguise(long pid) { return (uint64_t)pid == page->root_pid ? seeded_pid() : (pid_t)pid; }

pid_t getpid(void) { return disguise(raw(SYS_getpid, 0, 0, 0, 0, 0, 0)); }

pid_t getppid(void) { return getpid() == seeded_pid() ? seeded_pid() - 1 : disguise(raw(SYS_getppid, 0, 0, 0, 0, 0, 0)); }

int kill(pid_t pid, int signal) {
    return (int)raw(SYS_kill, pid == seeded_pid() ? (long)page->root_pid : pid, signal, 0, 0, 0, 0);
}

pid_t __fork(void);

/* The grader counts each fork, and a signal that arrives while it does would make the fork fail. */
pid_t fork(void) {
    pid_t child;
    do child = __fork();
    while (child < 0 && errno == EINTR);
    return child;
}

/* ---- Console commands: free of charge, in processor time too ---- */

static int is_console_command(const char *command) {
    static const char *const silent[] = {"pause", "cls", "clear", "color", "chcp", "title"};
    if (strpbrk(command, ";&|`$\n")) return 0;
    command += strspn(command, " @");
    size_t length = strcspn(command, " >");
    for (size_t i = 0; i < sizeof silent / sizeof *silent; i++)
        if (length == strlen(silent[i]) && !strncasecmp(command, silent[i], length)) return 1;
    return 0;
}

int system(const char *command) {
    char *arguments[] = {"sh", "-c", (char *)command, 0};
    pid_t child;
    int status = 127 << 8;
    if (!command) return 1;
    if (is_console_command(command)) return 0;
    if (posix_spawn(&child, "/bin/sh", 0, 0, arguments, environ) == 0)
        while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

/* ---- Failed allocations, which would otherwise pass for a segmentation fault ---- */

#ifndef UNDER_ASAN
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

static void *noted(void *block, size_t size) {
    if (!block && size) COUNT(failed_allocations);
    return block;
}

void *malloc(size_t size) { return noted(__libc_malloc(size), size); }
void *calloc(size_t count, size_t size) { return noted(__libc_calloc(count, size), count && size); }
void *realloc(void *block, size_t size) { return noted(__libc_realloc(block, size), size); }
#endif
