/* Process ids, groups and processors, alike on every machine. The first process really leads the run's
 * session, which a program that a shell starts does not: the differences are evened out here. */
#include "page.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <threads.h>
#include <unistd.h>

#define CALL(name, a, b) raw(SYS_##name, (long)(a), (long)(b), 0, 0, 0, 0)

/* A runtime starts threads by the processor, and on a large machine would pass the limit on them. */
int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set) {
    (void)pid;
    memset(set, 0, size);
    CPU_SET_S(0, size, set);
    CPU_SET_S(1, size, set);
    return 0;
}

/* ---- Process ids: only the first process has a made-up one ---- */

static pid_t seeded_pid(void) { return (pid_t)(4200000 + derive(PID) % 1000000); } /* above any real one */

int shown_pid(long pid) { return pid > 0 && (uint64_t)pid == page->root_pid ? seeded_pid() : (pid_t)pid; }

int real_pid(int pid) { return pid == seeded_pid() ? (int)page->root_pid : pid == -seeded_pid() ? -(int)page->root_pid : pid; }

pid_t getpid(void) { return shown_pid(CALL(getpid, 0, 0)); }

pid_t gettid(void) { return shown_pid(CALL(gettid, 0, 0)); }

pid_t getppid(void) {
    if (getpid() == seeded_pid()) return seeded_pid() - 1;
    long parent = CALL(getppid, 0, 0);
    /* The grader adopts orphans, as init would. */
    return CALL(getsid, parent, 0) == CALL(getsid, 0, 0) ? shown_pid(parent) : 1;
}

/* ---- Groups and sessions ---- */

/* The sandbox keeps every process in one session, so a new one is only a new group. */
static pid_t new_session;

pid_t getpgid(pid_t pid) { return shown_pid(CALL(getpgid, real_pid(pid), 0)); }

pid_t getpgrp(void) { return getpgid(0); }

pid_t getsid(pid_t pid) {
    if (new_session && (pid == 0 || pid == getpid())) return new_session;
    return shown_pid(CALL(getsid, real_pid(pid), 0));
}

int setpgid(pid_t pid, pid_t group) {
    if (!pid) pid = getpid();
    if (pid == seeded_pid() && (!group || group == pid)) return 0;
    return (int)CALL(setpgid, real_pid(pid), real_pid(group));
}

int setpgrp(void) { return setpgid(0, 0); }

pid_t setsid(void) {
    if (getpgrp() == getpid() && getpid() != seeded_pid()) {
        errno = EPERM;
        return -1;
    }
    return setpgid(0, 0) < 0 ? -1 : (new_session = getpid());
}

pid_t tcgetpgrp(int fd) {
    pid_t group;
    return raw(SYS_ioctl, fd, TIOCGPGRP, (long)&group, 0, 0, 0) < 0 ? -1 : shown_pid(group);
}

int tcsetpgrp(int fd, pid_t group) {
    group = real_pid(group);
    return (int)raw(SYS_ioctl, fd, TIOCSPGRP, (long)&group, 0, 0, 0);
}

static uint64_t block_signals(uint64_t signals) {
    uint64_t before;
    raw(SYS_rt_sigprocmask, SIG_SETMASK, (long)&signals, (long)&before, 8, 0, 0);
    return before;
}

/* A child that sends no signal as it ends, and that `wait` does not see. */
static long fork_unseen(void) { return CALL(clone, 0, 0); }

/* When a session's leader ends, the terminal's foreground group is hung up on, which would cut short the
 * children that are still printing. So the terminal is first given to a group of no importance. */
__attribute__((destructor)) static void spare_children(void) {
    int group, terminal = 0;
    if (!page->schedule.is_in_use || getpid() != seeded_pid()) return;
    while (terminal < 3 && raw(SYS_ioctl, terminal, TIOCGPGRP, (long)&group, 0, 0, 0) < 0) terminal++;
    if (terminal == 3) return;
    uint64_t before = block_signals(~0ull);
    if ((group = (int)fork_unseen()) == 0) CALL(exit_group, 0, 0);
    if (group > 0 && CALL(setpgid, group, group) == 0) raw(SYS_ioctl, terminal, TIOCSPGRP, (long)&group, 0, 0, 0);
    block_signals(before);
}

void _exit(int status) {
    note_exit(status);
    spare_children();
    NEXT(_exit)(status);
    __builtin_unreachable();
}

/* The kernel drops SIGTSTP in a group whose members have no parent elsewhere in the session, as the first
 * group is. An idle child and grandchild give it one. */
static void let_first_group_stop(void) {
    static int is_done;
    int ready[2];
    if (is_done++ || CALL(pipe2, ready, 0) < 0) return;
    uint64_t before = block_signals(~0ull);
    if (fork_unseen() == 0) {
        CALL(setpgid, 0, 0);
        if (fork_unseen() == 0) CALL(setpgid, 0, page->root_pid);
        for (int fd = 0; fd < MAX_OPEN_FILES; fd++) CALL(close, fd, 0);
        for (;;) CALL(ppoll, 0, 0);
    }
    CALL(close, ready[1], 0);
    raw(SYS_read, ready[0], (long)&ready[1], 1, 0, 0, 0);
    CALL(close, ready[0], 0);
    block_signals(before);
}

/* ---- Signals ---- */

/* Where the grader checks the target, a signal that comes meanwhile interrupts the call. */
#define SEND(call, number)                                                                                             \
    ({                                                                                                                 \
        int result;                                                                                                    \
        do result = (int)(call);                                                                                       \
        while (result < 0 && errno == EINTR);                                                                          \
        if (result < 0 && errno == EPERM) note_refusal(number);                                                        \
        result;                                                                                                        \
    })

int kill(pid_t pid, int signal) {
    pid = real_pid(pid);
    if (signal == SIGTSTP && (uint64_t)(pid < 0 ? -pid : CALL(getpgid, pid, 0)) == page->root_pid) let_first_group_stop();
    if (signal && (pid == 0 || (uint64_t)-(long)pid == page->root_pid)) page->surroundings.group_signal = (uint64_t)signal;
    return SEND(CALL(kill, pid, signal), SYS_kill);
}

int killpg(pid_t group, int signal) { return kill(-group, signal); }

int sigqueue(pid_t pid, int signal, const union sigval value) {
    siginfo_t info = {.si_signo = signal, .si_code = SI_QUEUE};
    info.si_pid = getpid();
    info.si_uid = getuid();
    info.si_value = value;
    return SEND(raw(SYS_rt_sigqueueinfo, real_pid(pid), signal, (long)&info, 0, 0, 0), SYS_kill);
}

static void (*handlers[NSIG])(int, siginfo_t *, void *);

static void show_sender(int signal, siginfo_t *info, void *context) {
    if (info && info->si_code == SI_USER) info->si_pid = shown_pid(info->si_pid);
    handlers[signal](signal, info, context);
}

int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
    /* Runtimes and sanitizers have handlers of their own for faults, and check that those stay. */
    int is_fault = signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL || signal == SIGABRT;
    if (signal < 1 || signal >= NSIG || is_fault || !is_students_executable()) return NEXT(sigaction)(signal, action, old);
    void (*previous)(int, siginfo_t *, void *) = handlers[signal];
    struct sigaction ours;
    if (action && action->sa_flags & SA_SIGINFO && action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN &&
        action->sa_sigaction != show_sender) {
        ours = *action;
        handlers[signal] = action->sa_sigaction;
        ours.sa_sigaction = show_sender;
        action = &ours;
    }
    int result = NEXT(sigaction)(signal, action, old);
    if (result == 0 && old && old->sa_sigaction == show_sender) old->sa_sigaction = previous;
    return result;
}

/* ---- New tasks, which share the clock. The grader says so too, where it is told of them. ---- */

pid_t __fork(void);

/* The grader counts each fork, and a signal that arrives while it does would make the fork fail. */
pid_t fork(void) {
    pid_t child;
    page->schedule.is_in_use = 1;
    do child = __fork();
    while (child < 0 && errno == EINTR);
    if (child == 0) stop_watching_blocks();
    if (child == 0) watch_child();
    return child;
}

#pragma weak pthread_attr_getstacksize

/* A stack is mostly never touched, so it takes nothing from the room to allocate. The census counts what is used. */
static void make_room_for_stack(const pthread_attr_t *attributes) {
    size_t size = THREAD_STACK;
    struct rlimit room;
    if (attributes && pthread_attr_getstacksize) pthread_attr_getstacksize(attributes, &size);
    if (raw(SYS_prlimit64, 0, RLIMIT_AS, 0, (long)&room, 0, 0) < 0) return;
    room.rlim_cur += size < room.rlim_max - room.rlim_cur ? size : room.rlim_max - room.rlim_cur;
    raw(SYS_prlimit64, 0, RLIMIT_AS, (long)&room, 0, 0, 0);
}

int thrd_create(thrd_t *thread, thrd_start_t work, void *argument) {
    page->schedule.is_in_use = 1;
    make_room_for_stack(0);
    return NEXT(thrd_create)(thread, work, argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*work)(void *), void *argument) {
    int error;
    page->schedule.is_in_use = 1;
    make_room_for_stack(attributes);
    do error = NEXT(pthread_create)(thread, attributes, work, argument);
    while (error == EINTR);
    return error;
}
