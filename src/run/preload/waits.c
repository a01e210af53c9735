/* Waits with a time limit. Their deadlines are on the program's clock, which the kernel does not know. */
#include "page.h"

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>

/* ---- For input ---- */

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

/* ---- For another thread or an event ----
 *
 * These take real time, since what they wait for may be on its way. They take it in slices, and move
 * the program's clock on after each: much faster while the grader finds the whole program asleep. */

#define SLICE (SECOND / 10)
#define HASTE 50

/* In nanoseconds on the program's clock. */
struct slice {
    int64_t start, length, deadline;
};

static int64_t nanos_of(const struct timespec *time) {
    return (time->tv_sec > 4000000000 ? 4000000000 : time->tv_sec) * SECOND + time->tv_nsec;
}

static struct slice slice_until(int64_t deadline) {
    int64_t now = (int64_t)clock_nanos(CLOCK_MONOTONIC), left = deadline - now;
    return (struct slice){now, left < 0 ? 0 : left < SLICE ? left : SLICE, deadline};
}

/* When a slice that begins now ends, on one of the kernel's clocks. */
static struct timespec real_end(struct slice slice, clockid_t id) {
    struct timespec now = {0, 0};
    raw(SYS_clock_gettime, id, (long)&now, 0, 0, 0, 0);
    int64_t end = nanos_of(&now) + slice.length;
    return (struct timespec){end / SECOND, end % SECOND};
}

/* Counts a slice in which nothing came. True if that was the last. */
static int runs_out(struct slice slice) {
    int64_t end = slice.start + slice.length * (page->asleep ? HASTE : 1);
    if (end > slice.deadline) end = slice.deadline;
    int64_t behind = end - (int64_t)clock_nanos(CLOCK_MONOTONIC);
    advance(behind / SECOND, behind % SECOND);
    return end == slice.deadline;
}

/* Between slices it wakes for nothing, as a condition may: waiting again here could miss a signal. */
int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t id, const struct timespec *until) {
    struct slice slice = slice_until(nanos_of(until));
    __typeof__(&pthread_cond_clockwait) wait = NEXT(pthread_cond_clockwait);
    (void)id;
    if (wait) {
        struct timespec end = real_end(slice, CLOCK_MONOTONIC);
        int error = wait(condition, lock, CLOCK_MONOTONIC, &end);
        if (error != ETIMEDOUT) return error;
    } else { /* before glibc 2.30 */
        slice.length = SLICE / 10;
        pthread_mutex_unlock(lock);
        raw(SYS_nanosleep, (long)&(struct timespec){0, slice.length}, 0, 0, 0, 0, 0);
        pthread_mutex_lock(lock);
    }
    return runs_out(slice) ? ETIMEDOUT : 0;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *lock, const struct timespec *until) {
    return pthread_cond_clockwait(condition, lock, CLOCK_REALTIME, until);
}

int pthread_mutex_timedlock(pthread_mutex_t *lock, const struct timespec *until) {
    for (;;) {
        struct slice slice = slice_until(nanos_of(until));
        struct timespec end = real_end(slice, CLOCK_REALTIME);
        int error = NEXT(pthread_mutex_timedlock)(lock, &end);
        if (error != ETIMEDOUT || runs_out(slice)) return error;
    }
}

int pthread_mutex_clocklock(pthread_mutex_t *lock, clockid_t id, const struct timespec *until) {
    (void)id;
    return pthread_mutex_timedlock(lock, until);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *until) {
    for (;;) {
        struct slice slice = slice_until(nanos_of(until));
        struct timespec end = real_end(slice, CLOCK_REALTIME);
        int result = NEXT(sem_timedwait)(semaphore, &end);
        if (result == 0 || errno != ETIMEDOUT || runs_out(slice)) return result;
    }
}

int sem_clockwait(sem_t *semaphore, clockid_t id, const struct timespec *until) {
    (void)id;
    return sem_timedwait(semaphore, until);
}

/* A `FUTEX_WAIT_BITSET` with a deadline, on which Rust builds its timed waits. */
long timed_futex(const long arguments[6]) {
    for (;;) {
        struct slice slice = slice_until(nanos_of((const struct timespec *)arguments[3]));
        struct timespec end = real_end(slice, arguments[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC);
        long result = raw(SYS_futex, arguments[0], arguments[1], arguments[2], (long)&end, arguments[4], arguments[5]);
        if (result >= 0 || errno != ETIMEDOUT || runs_out(slice)) return result;
    }
}

int epoll_pwait(int set, struct epoll_event *events, int count, int millis, const sigset_t *mask) {
    if (millis <= 0) return (int)raw(SYS_epoll_pwait, set, (long)events, count, millis, (long)mask, 8);
    int64_t deadline = (int64_t)clock_nanos(CLOCK_MONOTONIC) + millis * 1000000LL;
    for (;;) {
        struct slice slice = slice_until(deadline);
        long ready = raw(SYS_epoll_pwait, set, (long)events, count, (slice.length + 999999) / 1000000, (long)mask, 8);
        if (ready != 0 || runs_out(slice)) return (int)ready;
    }
}

int epoll_wait(int set, struct epoll_event *events, int count, int millis) {
    return epoll_pwait(set, events, count, millis, 0);
}
