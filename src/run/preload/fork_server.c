/* Lets an interpreter load its harness once, and go on from there in a new process for each run. Until it is
 * confined, that process runs only this file. Its other half is src/run/sandbox/fork_server.rs. */
#include "page.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/mman.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* For headers from before Linux 5.13. The numbers are the same on every processor. */
#ifndef SYS_landlock_restrict_self
#define SYS_landlock_restrict_self 446
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SECCOMP_FILTER_FLAG_NEW_LISTENER
#define SECCOMP_FILTER_FLAG_NEW_LISTENER 8
#endif

/* A name for `confstr` that the C library does not have. A harness asks for it once it has loaded. */
#define READY_FOR_RUN 0xba2e
#define MAX_FILTER 1024
#define CALL(name, a, b, c) raw(SYS_##name, (long)(a), (long)(b), (long)(c), 0, 0, 0)

/* The descriptors of a run, after its three standard ones. */
enum { PAGE = 3, FOLDER, RULESET, DESCRIPTORS };
enum { LINK = 3 };

struct order {
    uint64_t cpu_seconds, filter_length;
    struct sock_filter filter[MAX_FILTER];
};

pid_t __fork(void);

/* A step that fails ends the process, so that nothing ever runs half confined. */
static long must(long result) {
    if (result < 0) CALL(exit_group, 1, 0, 0);
    return result;
}

/* Returns the length of a message, which must come with `count` descriptors. */
static long receive(int socket, void *data, size_t room, int *descriptors, size_t count) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(DESCRIPTORS * sizeof(int))];
    struct iovec part = {data, room};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    long length = must(CALL(recvmsg, socket, &message, 0));
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (!length || !header || header->cmsg_len != CMSG_LEN(count * sizeof(int))) must(-1);
    memcpy(descriptors, CMSG_DATA(header), count * sizeof(int));
    return length;
}

/* Returns in a grandchild, once the grader has adopted it: the grader then waits for it as for any run. */
static int fork_for_grader(void) {
    pid_t child = (pid_t)must(__fork());
    if (child) return raw(SYS_wait4, child, 0, 0, 0, 0, 0), 0;
    struct pollfd parent = {(int)must(CALL(pidfd_open, CALL(getpid, 0, 0, 0), 0, 0)), POLLIN, 0};
    if (must(__fork())) CALL(exit_group, 0, 0, 0);
    must(CALL(ppoll, &parent, 1, 0));
    return 1;
}

/* The steps of `become_program`, in src/run/sandbox/spawn.rs, that the server has not been through. */
static void become_run(void) {
    struct order order;
    int descriptors[DESCRIPTORS], pid = (int)must(CALL(setsid, 0, 0, 0));
    must(CALL(prctl, PR_SET_PDEATHSIG, SIGKILL, 0));
    must(CALL(write, LINK, &pid, sizeof pid));
    size_t length = (size_t)receive(LINK, &order, sizeof order, descriptors, DESCRIPTORS);
    if (length != offsetof(struct order, filter) + order.filter_length * sizeof *order.filter) must(-1);
    must(CALL(fchdir, descriptors[FOLDER], 0, 0));
    uint64_t loaded = page->loaded, elapsed = page->elapsed, clock_reads = page->clock_reads, draws = page->draws;
    must(raw(SYS_mmap, (long)page, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptors[PAGE], 0));
    struct rlimit cpu = {order.cpu_seconds, order.cpu_seconds};
    must(CALL(prlimit64, 0, RLIMIT_CPU, &cpu));
    must(CALL(landlock_restrict_self, descriptors[RULESET], 0, 0));
    for (int at = 0; at < 3; at++) must(CALL(dup3, descriptors[at], at, 0));
    must(CALL(dup3, descriptors[PAGE], PAGE_FD, 0));
    must(CALL(close_range, LINK + 1, PAGE_FD - 1, 0));
    must(CALL(close_range, PAGE_FD + 1, ~0u, 0));
    struct sock_fprog filter = {(unsigned short)order.filter_length, order.filter};
    int listener = (int)must(CALL(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter));
    /* The grader takes its own copy of the listener, and then says so. */
    must(CALL(write, LINK, &listener, sizeof listener));
    char go;
    must(CALL(read, LINK, &go, 1) - 1);
    must(CALL(close, listener, 0, 0));
    must(CALL(close, LINK, 0, 0));
    /* The clock and the draws go on from where loading left them, as in a fresh start. */
    page->loaded = loaded, page->elapsed = elapsed, page->clock_reads = clock_reads, page->draws = draws;
    page->root_pid = (uint64_t)pid;
}

/* Returns once in each run. The server itself ends when the grader closes its socket. */
static void serve(void) {
    /* A thread or a timer would be missing from the forks, and an open file shared between them. */
    if (page->schedule.is_in_use) must(-1);
    for (int descriptor = LINK; descriptor < PAGE_FD; descriptor++)
        if (CALL(fcntl, descriptor, F_GETFD, 0) >= 0) must(-1);
    must(CALL(write, 1, "", 1));
    for (;;) {
        char byte;
        int link;
        receive(0, &byte, 1, &link, 1);
        if (link != LINK) must(-1);
        if (fork_for_grader()) break;
        CALL(close, LINK, 0, 0);
    }
    become_run();
}

size_t confstr(int name, char *buffer, size_t size) {
    if (name != READY_FOR_RUN) return NEXT(confstr)(name, buffer, size);
    struct stat input;
    /* A run that is started afresh has a pipe there, and simply goes on. */
    if (CALL(fstat, 0, &input, 0) == 0 && S_ISSOCK(input.st_mode)) serve();
    errno = 0;
    return 0;
}
