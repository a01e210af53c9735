/* Sleeps, and waits with a time limit. A thread enters its deadline in the schedule, then really blocks. When
 * nothing else can move, the grader sets the clock to the first deadline and interrupts that thread. */
#include "page.h"

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

/* As in src/run/clock.rs. */
#define WAKE_SIGNAL 61
/* Some calls copy their limit before they block, and can miss the signal: they look again this often. */
#define RECHECK (SECOND / 2)

/* ---- The schedule ---- */

/* Stops at the first slot that was never taken. */
#define FOR_EACH_TIMER(timer)                                                                                          \
    for (struct timer *timer = page->schedule.timers;                                                                  \
         timer < page->schedule.timers + MAX_TIMERS && (timer->task || timer->serial); timer++)

struct timer *timer_of(int32_t task, enum timer_kind kind) {
    FOR_EACH_TIMER(timer)
        if (timer->task == task && (timer->kind == ALARM) == (kind == ALARM)) return timer;
    return 0;
}

struct timer *set_timer(int32_t task, enum timer_kind kind, int64_t nanos, int64_t interval) {
    struct schedule *schedule = &page->schedule;
    if (!is_page_shared()) return 0;
    struct timer *timer = timer_of(task, kind);
    for (int i = 0; !timer && i < MAX_TIMERS; i++)
        if (__sync_bool_compare_and_swap(&schedule->timers[i].task, 0, -1)) timer = &schedule->timers[i];
    if (!timer) return 0;
    __atomic_store_n(&timer->task, -1, __ATOMIC_SEQ_CST);
    timer->kind = kind;
    timer->start = schedule->now;
    timer->deadline = nanos > LONGEST ? NEVER : timer->start + nanos;
    timer->interval = interval;
    timer->serial = COUNT(schedule.serials) + 1;
    __atomic_store_n(&timer->task, task, __ATOMIC_SEQ_CST);
    schedule->is_in_use = 1;
    return timer;
}

int has_sleeper(void) {
    FOR_EACH_TIMER(timer)
        if (timer->task > 0 && timer->kind != TIMEOUT && timer->deadline != NEVER &&
            (timer->deadline > page->schedule.now || timer->interval))
            return 1;
    return 0;
}

/* ---- One wait ---- */

struct wait {
    struct timer *timer; /* null if it takes real time, for want of a grader */
    int64_t left, deadline;
    int32_t task;
    int was_woken;
};

/* What the kernel is given. The C library hands it over again after a signal, by when it has run out. */
static PER_THREAD struct timespec limit;
static PER_THREAD volatile int64_t own_deadline;
static PER_THREAD volatile int woken;

static void wake(int signal) {
    (void)signal;
    woken = 1;
    if (page->schedule.now >= own_deadline) limit = (struct timespec){0, 0};
}

int __sigaction(int, const struct sigaction *, struct sigaction *);

#define RELATIVE -1

/* Sets `limit`, as a length or as a date on one of the kernel's clocks. */
static struct wait begin(enum timer_kind kind, int64_t nanos, clockid_t id) {
    struct wait wait = {.left = nanos > 0 ? nanos : 0};
    int error = errno;
    struct timespec now = {0, 0};
    if (id != RELATIVE) raw(SYS_clock_gettime, id, (long)&now, 0, 0, 0, 0);
    limit = timespec_of(nanos_of(&now) + (nanos > 0 ? LONGEST : 0));
    woken = 0;
    own_deadline = NEVER;
    if (nanos > 0) {
        uint64_t wake_signal = 1ull << (WAKE_SIGNAL - 1);
        readings_in_a_row = 0;
        /* Each time, since a program may reset or block every signal. A sanitizer would delay the handler. */
        __sigaction(WAKE_SIGNAL, &(struct sigaction){.sa_handler = wake, .sa_flags = SA_RESTART | SA_ONSTACK}, 0);
        raw(SYS_rt_sigprocmask, SIG_UNBLOCK, (long)&wake_signal, 0, 8, 0, 0);
        wait.task = (int32_t)raw(SYS_gettid, 0, 0, 0, 0, 0, 0);
        wait.timer = set_timer(wait.task, kind, nanos, 0);
        if (wait.timer) own_deadline = wait.deadline = wait.timer->deadline;
        if (!wait.timer) limit = timespec_of(nanos_of(&now) + (nanos < LONGEST ? nanos : LONGEST));
        if (wait.timer && woken) wake(0);
    }
    errno = error;
    return wait;
}

/* `ran_out` is the kernel's word. True if the wait has to go on, as its end or its interruption was our doing. */
static int goes_on(struct wait *wait, int ran_out, int was_interrupted) {
    if (wait->timer) {
        if (wait->deadline != NEVER) wait->left = wait->deadline - page->schedule.now;
        if (wait->left < 0) wait->left = 0;
        __sync_bool_compare_and_swap(&wait->timer->task, wait->task, 0);
    } else if (ran_out) {
        skip_time(wait->left);
        wait->left = 0;
    }
    wait->was_woken = was_interrupted && woken;
    /* This may be a signal handler's wait. The one that it interrupted then starts again. */
    limit = (struct timespec){0, 0};
    return wait->left > 0 && (ran_out || wait->was_woken);
}

/* Makes `call`, which reads `limit`, until something comes or the time is up. Both set `result`, and errno. */
#define WITHIN(kind, nanos, id, call, ran_out, on_timeout)                                                             \
    ({                                                                                                                 \
        struct wait wait = {.left = (nanos)};                                                                          \
        long result;                                                                                                   \
        do {                                                                                                           \
            wait = begin(kind, wait.left, id);                                                                         \
            result = (call);                                                                                           \
        } while (goes_on(&wait, ran_out, result == -1 && errno == EINTR));                                             \
        if (wait.was_woken) result = (on_timeout);                                                                     \
        time_left = wait.left;                                                                                         \
        result;                                                                                                        \
    })

/* Of this thread's last wait. */
static PER_THREAD int64_t time_left;

static int is_valid(const struct timespec *time) { return time->tv_nsec >= 0 && time->tv_nsec < SECOND; }

static int fail(int error) {
    errno = error;
    return -1;
}

/* ---- Sleeps ---- */

static int sleep_until_limit(void) {
    /* The C library's, since a thread can be cancelled there. */
    int error = NEXT(clock_nanosleep)(CLOCK_MONOTONIC, 0, &limit, 0);
    return error ? fail(error) : 0;
}

int64_t sleep_for(int64_t nanos) {
    if (!(page->schedule.is_in_use || ends_period(nanos)) || !is_page_shared()) {
        skip_time(nanos);
        return 0;
    }
    int error = errno;
    WITHIN(SLEEP, nanos, RELATIVE, sleep_until_limit(), result == 0, 0);
    errno = error;
    return time_left;
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *until, struct timespec *left) {
    if (!until) return EFAULT;
    if (until->tv_sec < 0 || !is_valid(until)) return EINVAL;
    int64_t rest = sleep_for(flags & TIMER_ABSTIME ? nanos_until(id, until) : nanos_of(until));
    if (rest && left && !(flags & TIMER_ABSTIME)) *left = timespec_of(rest);
    return rest ? EINTR : 0;
}

int nanosleep(const struct timespec *length, struct timespec *left) {
    int error = clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
    return error ? fail(error) : 0;
}

int thrd_sleep(const struct timespec *length, struct timespec *left) { return nanosleep(length, left); }

unsigned sleep(unsigned seconds) {
    struct timespec left = {0, 0};
    nanosleep(&(struct timespec){seconds, 0}, &left);
    return (unsigned)left.tv_sec;
}

int usleep(useconds_t micros) { return sleep_for(micros * 1000LL) ? fail(EINTR) : 0; }

/* Where the grader cannot see which call a task is in, this tells it that the wait is not for input. */
int pause(void) {
    if (!is_page_shared()) return NEXT(pause)();
    WITHIN(SLEEP, NEVER, RELATIVE, sleep_until_limit(), result == 0, 0);
    return fail(EINTR);
}

/* ---- For a signal ---- */

static const sigset_t *without_wake_signal(const sigset_t *set, sigset_t *copy) {
    if (!set) return 0;
    *copy = *set;
    sigdelset(copy, WAKE_SIGNAL);
    return copy;
}

int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *length) {
    sigset_t copy;
    set = without_wake_signal(set, &copy);
    int signal = !length ? NEXT(sigtimedwait)(set, info, 0)
                         : (int)WITHIN(TIMEOUT, nanos_of(length), RELATIVE, NEXT(sigtimedwait)(set, info, &limit),
                                       result < 0 && errno == EAGAIN, fail(EAGAIN));
    if (signal > 0 && info && info->si_code <= 0) info->si_pid = shown_pid(info->si_pid);
    return signal;
}

int sigwaitinfo(const sigset_t *set, siginfo_t *info) { return sigtimedwait(set, info, 0); }

/* ---- For descriptors ---- */

/* The user always types in time, so a timed wait for the terminal has no deadline. A zero timeout is
 * only a glance, until it is repeated in a loop. */
static int waits_for_user(const struct timespec *length) {
    static unsigned glances;
    struct termios settings;
    int error = errno;
    int waits = (nanos_of(length) > 0 || ++glances % 100 == 0) && raw(SYS_ioctl, 0, TCGETS, (long)&settings, 0, 0, 0) == 0;
    errno = error;
    return waits;
}

static struct timespec *short_limit(struct wait wait) {
    if (wait.timer && nanos_of(&limit) > RECHECK) limit = timespec_of(RECHECK);
    return &limit;
}

struct pollfd {
    int fd;
    short events, revents;
};

int ppoll(struct pollfd *fds, unsigned long count, const struct timespec *length, const sigset_t *mask) {
    sigset_t copy;
    if (length && count == 0 && !mask) return nanosleep(length, 0);
    for (unsigned long i = 0; length && i < count; i++)
        if (fds[i].fd == 0 && fds[i].events & 1 && waits_for_user(length)) length = 0;
    if (!length) return NEXT(ppoll)(fds, count, 0, mask);
    mask = without_wake_signal(mask, &copy);
    return (int)WITHIN(TIMEOUT, nanos_of(length), RELATIVE, NEXT(ppoll)(fds, count, short_limit(wait), mask), result == 0, 0);
}

int poll(struct pollfd *fds, unsigned long count, int millis) {
    struct timespec length = timespec_of(millis * 1000000LL);
    return ppoll(fds, count, millis < 0 ? 0 : &length, 0);
}

/* Python's is built to check the size of its array. */
int __poll_chk(struct pollfd *fds, unsigned long count, int millis) { return poll(fds, count, millis); }

int pselect(int count, fd_set *reads, fd_set *writes, fd_set *errors, const struct timespec *length, const sigset_t *mask) {
    sigset_t copy;
    time_left = length ? nanos_of(length) : 0;
    if (length && !mask && (count == 0 || !(reads || writes || errors))) {
        time_left = sleep_for(time_left);
        return time_left ? fail(EINTR) : 0;
    }
    if (!length || (reads && FD_ISSET(0, reads) && waits_for_user(length)) || count < 0 || count > FD_SETSIZE)
        return NEXT(pselect)(count, reads, writes, errors, 0, mask);
    mask = without_wake_signal(mask, &copy);
    /* A call that runs out empties the sets. */
    fd_set *sets[3] = {reads, writes, errors}, asked[3];
    size_t size = (size_t)(count + 63) / 64 * 8;
    for (int i = 0; i < 3; i++)
        if (sets[i]) __builtin_memcpy(&asked[i], sets[i], size);
    int ready = (int)WITHIN(TIMEOUT, nanos_of(length), RELATIVE, ({
        for (int i = 0; i < 3; i++)
            if (sets[i]) __builtin_memcpy(sets[i], &asked[i], size);
        NEXT(pselect)(count, reads, writes, errors, short_limit(wait), mask);
    }), result == 0, 0);
    for (int i = 0; i < 3; i++)
        if (sets[i] && ready == 0) __builtin_memset(sets[i], 0, size);
    return ready;
}

int select(int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *timeout) {
    if (!timeout) return pselect(count, reads, writes, errors, 0, 0);
    struct timespec length = {timeout->tv_sec + timeout->tv_usec / 1000000, timeout->tv_usec % 1000000 * 1000};
    int ready = pselect(count, reads, writes, errors, &length, 0);
    *timeout = (struct timeval){time_left / SECOND, time_left % SECOND / 1000};
    return ready;
}

static int millis_of(const struct timespec *length) { return (int)((nanos_of(length) + 999999) / 1000000); }

int epoll_pwait(int set, struct epoll_event *events, int count, int millis, const sigset_t *mask) {
    sigset_t copy;
    if (millis <= 0) return NEXT(epoll_pwait)(set, events, count, millis, mask);
    mask = without_wake_signal(mask, &copy);
    return (int)WITHIN(TIMEOUT, millis * 1000000LL, RELATIVE,
                       NEXT(epoll_pwait)(set, events, count, millis_of(short_limit(wait)), mask), result == 0, 0);
}

int epoll_wait(int set, struct epoll_event *events, int count, int millis) {
    return epoll_pwait(set, events, count, millis, 0);
}

/* ---- For another thread ---- */

/* A wait that returns its error, and that the C library resumes after a signal. */
#define UNTIL(date, call) (int)WITHIN(TIMEOUT, nanos_until(CLOCK_REALTIME, date), CLOCK_REALTIME, call, result == ETIMEDOUT, 0)

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t id, const struct timespec *until) {
    if (!is_valid(until)) return EINVAL;
    int64_t nanos = nanos_until(id, until);
    if (!NEXT(pthread_cond_clockwait)) { /* before glibc 2.30 */
        pthread_mutex_unlock(lock);
        sleep_for(nanos < SECOND / 100 ? nanos : SECOND / 100);
        pthread_mutex_lock(lock);
        return nanos > SECOND / 100 ? 0 : ETIMEDOUT;
    }
    struct wait wait = begin(TIMEOUT, nanos, CLOCK_MONOTONIC);
    int error = NEXT(pthread_cond_clockwait)(condition, lock, CLOCK_MONOTONIC, &limit);
    /* It wakes for nothing, as a condition may: waiting again here could miss a signal. */
    return goes_on(&wait, error == ETIMEDOUT, 0) ? 0 : error;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *lock, const struct timespec *until) {
    return pthread_cond_clockwait(condition, lock, CLOCK_REALTIME, until);
}

int pthread_mutex_timedlock(pthread_mutex_t *lock, const struct timespec *until) {
    return UNTIL(until, NEXT(pthread_mutex_timedlock)(lock, &limit));
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *until) {
    return UNTIL(until, NEXT(pthread_rwlock_timedrdlock)(lock, &limit));
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *until) {
    return UNTIL(until, NEXT(pthread_rwlock_timedwrlock)(lock, &limit));
}

int pthread_timedjoin_np(pthread_t thread, void **value, const struct timespec *until) {
    return UNTIL(until, NEXT(pthread_timedjoin_np)(thread, value, &limit));
}

int sem_timedwait(sem_t *semaphore, const struct timespec *until) {
    if (!is_valid(until)) return fail(EINVAL);
    return (int)WITHIN(TIMEOUT, nanos_until(CLOCK_REALTIME, until), CLOCK_REALTIME, NEXT(sem_timedwait)(semaphore, &limit),
                       result < 0 && errno == ETIMEDOUT, fail(ETIMEDOUT));
}

/* All the program's clocks show the same time. */
#define ON_ANY_CLOCK(name, timed, type)                                                                                \
    int name(type *object, clockid_t id, const struct timespec *until) {                                               \
        (void)id;                                                                                                      \
        return timed(object, until);                                                                                   \
    }
ON_ANY_CLOCK(pthread_mutex_clocklock, pthread_mutex_timedlock, pthread_mutex_t)
ON_ANY_CLOCK(pthread_rwlock_clockrdlock, pthread_rwlock_timedrdlock, pthread_rwlock_t)
ON_ANY_CLOCK(pthread_rwlock_clockwrlock, pthread_rwlock_timedwrlock, pthread_rwlock_t)
ON_ANY_CLOCK(sem_clockwait, sem_timedwait, sem_t)

/* C11's threads have the same objects, and results of their own. */
static int as_c11(int error) { return error == 0 ? 0 : error == ETIMEDOUT ? 4 : 2; }
int cnd_timedwait(void *condition, void *lock, const struct timespec *until) { return as_c11(pthread_cond_timedwait(condition, lock, until)); }
int mtx_timedlock(void *lock, const struct timespec *until) { return as_c11(pthread_mutex_timedlock(lock, until)); }

/* Rust and C++ build their timed waits on these. */
long timed_futex(const long a[6]) {
    const struct timespec *time = (const struct timespec *)a[3];
    int is_length = ((int)a[1] & FUTEX_CMD_MASK) == FUTEX_WAIT;
    clockid_t id = is_length ? RELATIVE : a[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    return WITHIN(TIMEOUT, is_length ? nanos_of(time) : nanos_until(id, time), id,
                  raw(SYS_futex, a[0], a[1], a[2], (long)&limit, a[4], a[5]), result < 0 && errno == ETIMEDOUT, fail(ETIMEDOUT));
}
