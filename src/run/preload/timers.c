/* Alarms and timers, on the program's clock. */
#include "page.h"

#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

static int64_t time_to_next(int64_t deadline, int64_t interval) {
    int64_t left = deadline - page->schedule.now;
    return left > 0 ? left : interval ? interval + left % interval : 0;
}

/* ---- A process's alarm, which the grader rings. It outlasts an `exec`, as the kernel's does. ---- */

static struct timeval timeval_of(int64_t nanos) { return (struct timeval){nanos / SECOND, nanos % SECOND / 1000}; }

static int64_t nanos_in(struct timeval time) { return nanos_of(&(struct timespec){time.tv_sec, time.tv_usec * 1000}); }

static int32_t own_process(void) { return (int32_t)raw(SYS_getpid, 0, 0, 0, 0, 0, 0); }

int getitimer(__itimer_which_t which, struct itimerval *out) {
    /* A forked run ends on this call, and is started afresh: only then is its clock watched. */
    if (raw(SYS_getitimer, which, (long)out, 0, 0, 0, 0) < 0) return -1;
    struct timer *timer = which == ITIMER_REAL ? timer_of(own_process(), ALARM) : 0;
    if (timer) *out = (struct itimerval){timeval_of(timer->interval), timeval_of(time_to_next(timer->deadline, timer->interval))};
    return 0;
}

int setitimer(__itimer_which_t which, const struct itimerval *wanted, struct itimerval *old) {
    struct itimerval before, next = wanted ? *wanted : (struct itimerval){{0, 0}, {0, 0}};
    if (getitimer(which, &before) < 0) return -1;
    if (old) *old = before;
    int is_valid = (unsigned long)next.it_value.tv_usec < 1000000 && (unsigned long)next.it_interval.tv_usec < 1000000;
    if (which == ITIMER_REAL && is_valid) {
        struct timer *timer = timer_of(own_process(), ALARM);
        if (timer) timer->task = 0;
        int64_t nanos = nanos_in(next.it_value);
        if (nanos > 0 && set_timer(own_process(), ALARM, nanos, nanos_in(next.it_interval))) return 0;
    }
    return (int)raw(SYS_setitimer, which, (long)&next, 0, 0, 0, 0);
}

unsigned alarm(unsigned seconds) {
    struct itimerval old = {{0, 0}, {0, 0}};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {seconds, 0}}, &old);
    return (unsigned)old.it_value.tv_sec + (old.it_value.tv_usec >= (old.it_value.tv_sec ? 500000 : 1));
}

useconds_t ualarm(useconds_t micros, useconds_t interval) {
    struct itimerval old;
    if (setitimer(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, micros}}, &old) < 0) return (useconds_t)-1;
    return (useconds_t)(nanos_in(old.it_value) / 1000);
}

/* ---- POSIX timers and timer descriptors ----
 *
 * The kernel keeps them, since it knows how each reports. A thread waits on the program's clock, then has
 * the kernel's timer expire at once. */

#define MAX_RELAYS 16

static struct relay {
    int32_t process; /* a child inherits the table, but not the threads */
    int is_descriptor;
    long id;
    int64_t deadline, interval; /* no deadline is 0 */
    uint32_t changes;
} relays[MAX_RELAYS];

/* Plain `dlsym` may find the version of before 2003. */
#define CURRENT(function)                                                                                              \
    ({                                                                                                                 \
        static void *found;                                                                                            \
        if (!found) found = dlvsym(RTLD_NEXT, #function, "GLIBC_2.3.3");                                               \
        found ? (__typeof__(&function))found : NEXT(function);                                                         \
    })

static int set_kernels(int is_descriptor, long id, int flags, const struct itimerspec *wanted) {
    if (is_descriptor) return (int)raw(SYS_timerfd_settime, id, flags, (long)wanted, 0, 0, 0);
    return CURRENT(timer_settime)((timer_t)id, flags, wanted, 0);
}

static int get_kernels(int is_descriptor, long id, struct itimerspec *out) {
    if (is_descriptor) return (int)raw(SYS_timerfd_gettime, id, (long)out, 0, 0, 0, 0);
    return CURRENT(timer_gettime)((timer_t)id, out);
}

static void *run_relay(void *argument) {
    struct relay *relay = argument;
    for (;;) {
        uint32_t changes = __atomic_load_n(&relay->changes, __ATOMIC_SEQ_CST);
        int64_t left = relay->deadline ? relay->deadline - page->schedule.now : LONGEST + 1;
        struct timespec length = timespec_of(left);
        if (left > 0) {
            timed_futex((long[6]){(long)&relay->changes, FUTEX_WAIT_PRIVATE, changes, (long)&length});
            continue;
        }
        relay->deadline = relay->interval ? relay->deadline + relay->interval : 0;
        struct itimerspec state = {.it_value = {0, 1}};
        set_kernels(relay->is_descriptor, relay->id, 0, &state);
        /* The clock must not move on before it has expired. */
        while (get_kernels(relay->is_descriptor, relay->id, &state) == 0 && nanos_of(&state.it_value)) continue;
    }
    return 0;
}

static struct relay *relay_of(int is_descriptor, long id) {
    for (struct relay *relay = relays; relay < relays + MAX_RELAYS; relay++)
        if (relay->deadline && relay->id == id && relay->is_descriptor == is_descriptor && relay->process == own_process()) return relay;
    return 0;
}

static struct relay *idle_relay(void) {
    for (struct relay *relay = relays; is_page_shared() && relay < relays + MAX_RELAYS; relay++) {
        if (relay->process == own_process()) {
            if (relay->deadline) continue;
            return relay;
        }
        *relay = (struct relay){.process = own_process()};
        sigset_t all, before;
        pthread_t thread;
        sigfillset(&all);
        sigprocmask(SIG_SETMASK, &all, &before);
        int error = pthread_create(&thread, 0, run_relay, relay);
        sigprocmask(SIG_SETMASK, &before, 0);
        if (error) relay->process = 0;
        return error ? 0 : relay;
    }
    return 0;
}

static void change(struct relay *relay, int64_t deadline, int64_t interval) {
    if (!relay) return;
    relay->interval = interval;
    relay->deadline = deadline;
    __atomic_fetch_add(&relay->changes, 1, __ATOMIC_SEQ_CST);
    raw(SYS_futex, (long)&relay->changes, FUTEX_WAKE_PRIVATE, 1, 0, 0, 0);
}

static int get_time(int is_descriptor, long id, struct itimerspec *out) {
    struct relay *relay = relay_of(is_descriptor, id);
    if (!relay) return get_kernels(is_descriptor, id, out);
    *out = (struct itimerspec){timespec_of(relay->interval), timespec_of(time_to_next(relay->deadline, relay->interval))};
    return 0;
}

static int set_time(int is_descriptor, long id, int flags, const struct itimerspec *wanted, struct itimerspec *old) {
    struct itimerspec next = *wanted;
    if (old && get_time(is_descriptor, id, old) < 0) return -1;
    change(relay_of(is_descriptor, id), 0, 0);
    if (set_kernels(is_descriptor, id, 0, &(struct itimerspec){.it_interval = next.it_interval}) < 0) return -1;
    if (!nanos_of(&next.it_value)) return 0;
    int64_t nanos = flags & TIMER_ABSTIME ? nanos_until(CLOCK_REALTIME, &next.it_value) : nanos_of(&next.it_value);
    next.it_value = timespec_of(nanos = nanos > 0 ? nanos : 1);
    struct relay *relay = idle_relay();
    if (!relay) return set_kernels(is_descriptor, id, 0, &next);
    relay->is_descriptor = is_descriptor;
    relay->id = id;
    change(relay, page->schedule.now + nanos, nanos_of(&next.it_interval));
    return 0;
}

int timer_settime(timer_t id, int flags, const struct itimerspec *wanted, struct itimerspec *old) {
    return set_time(0, (long)id, flags, wanted, old);
}

int timer_gettime(timer_t id, struct itimerspec *out) { return get_time(0, (long)id, out); }

int timer_delete(timer_t id) {
    change(relay_of(0, (long)id), 0, 0);
    return CURRENT(timer_delete)(id);
}

int timerfd_settime(int fd, int flags, const struct itimerspec *wanted, struct itimerspec *old) {
    return set_time(1, fd, flags, wanted, old);
}

int timerfd_gettime(int fd, struct itimerspec *out) { return get_time(1, fd, out); }

void forget_timerfd(int fd) { change(relay_of(1, fd), 0, 0); }
