/* A clock that starts at a date drawn from the seed, and sleeps that only move it on. */
#include "page.h"

#include <sys/select.h>
#include <unistd.h>

void advance(int64_t seconds, int64_t nanos) {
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

uint64_t clock_nanos(clockid_t id) {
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
