/* A clock that starts at a date drawn from the seed. It adds up four things: the lines typed, the time that
 * a lone thread has skipped, the time that the grader has let pass, and the drift of readings by several tasks.
 * Timers ignore the drift, which depends on who ran first. */
#include "page.h"

#include <sys/auxv.h>
#include <sys/time.h>
#include <sys/times.h>

/* Past this many readings, a thread is taken to be waiting for the clock in a loop. */
#define FEW_READINGS 256
#define MILLISECOND 1000003

PER_THREAD unsigned readings_in_a_row;
/* As of this thread's last reading, from which it works out its deadlines. Plus one, so that 0 is "none". */
static PER_THREAD uint64_t drift_seen;

int64_t nanos_of(const struct timespec *time) {
    return (time->tv_sec > 4000000000 ? 4000000000 : time->tv_sec) * SECOND + time->tv_nsec;
}

struct timespec timespec_of(int64_t nanos) { return (struct timespec){nanos / SECOND, nanos % SECOND}; }

void skip_time(int64_t nanos) {
    if (nanos > 0) __atomic_fetch_add(&page->elapsed, nanos < LONGEST ? nanos : LONGEST, __ATOMIC_RELAXED);
}

static int64_t tick(uint64_t reading) { return 20 + (int64_t)(derive(FIRST_TICK + reading) % 2000); }

/* A loop that waits for the clock must let the sleepers that it overtakes wake first. */
static int64_t tick_among_others(uint64_t reading) {
    unsigned count = ++readings_in_a_row;
    if (count < FEW_READINGS) return tick(reading);
    /* A child that was just started may not have begun its sleep yet. */
    int is_first = count == FEW_READINGS && is_students_executable();
    if (!is_first && !has_sleeper()) return MILLISECOND;
    if (is_first || count % 100 == 0) {
        int error = errno;
        sleep_for(is_first ? 1 : 100 * MILLISECOND);
        readings_in_a_row = count;
        errno = error;
    }
    return 1000;
}

/* Typing takes a person time: a program that reseeds every turn must see that. As in src/run/seed.rs. */
#define TYPING 2300000017u

int64_t start_date(void) {
    uint64_t nanos = derive(START_NANOS) % 1000000 + derive(START_NANOS) % SECOND;
    return (int64_t)((1700000000u + derive(START_SECONDS) % 100000000u) * SECOND + nanos);
}

static uint64_t time_without_drift(clockid_t id) {
    uint64_t now = page->elapsed + (uint64_t)page->schedule.now;
    if (id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID) return now + derive(START_NANOS) % 1000000;
    return (uint64_t)start_date() + now + page->lines_typed * TYPING;
}

int64_t time_since_start(void) { return (int64_t)(time_without_drift(CLOCK_REALTIME) + page->schedule.drift) - start_date(); }

/* Each reading moves the clock, soon by a millisecond, so that a busy wait ends. */
uint64_t clock_nanos(clockid_t id) {
    uint64_t reading = COUNT(clock_reads);
    if (page->schedule.is_in_use)
        __atomic_fetch_add(&page->schedule.drift, tick_among_others(reading), __ATOMIC_RELAXED);
    else
        skip_time(reading < FEW_READINGS ? tick(reading) : MILLISECOND);
    drift_seen = page->schedule.drift + 1;
    return time_without_drift(id) + drift_seen - 1;
}

int64_t nanos_until(clockid_t id, const struct timespec *date) {
    return nanos_of(date) - (int64_t)(time_without_drift(id) + (drift_seen ? drift_seen - 1 : page->schedule.drift));
}

int clock_gettime(clockid_t id, struct timespec *out) {
    *out = timespec_of((int64_t)clock_nanos(id));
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

/* The processor times that it fills in are the real ones. */
clock_t times(struct tms *out) {
    if (raw(SYS_times, (long)out, 0, 0, 0, 0, 0) == -1) return -1;
    return (clock_t)(clock_nanos(CLOCK_MONOTONIC) / (SECOND / getauxval(AT_CLKTCK)));
}
