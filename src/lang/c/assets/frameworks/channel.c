/* It calls the kernel directly, since a student may well have written `strcmp` or `read`. */
#include "channel.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum { MAX_FIELD = 2000, SANITIZER_SLOWDOWN = 3 };

extern void __asan_init(void) __attribute__((weak));

static char request[1 << 20], event[8 * MAX_FIELD];
static const char *mode;
static long channel, owner, micros, length;

static const char *after(const char *text) {
    while (*text++) continue;
    return text;
}

/* Before any constructor of the student's. */
__attribute__((constructor(101))) static void read_request(void) {
    syscall(SYS_read, syscall(SYS_openat, AT_FDCWD, ".bareme-request", O_RDONLY | O_CLOEXEC), request, sizeof request - 4);
    syscall(SYS_unlinkat, AT_FDCWD, ".bareme-request", 0);
    channel = syscall(SYS_openat, AT_FDCWD, ".bareme-report", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    owner = syscall(SYS_getpid);
    for (const char *digit = after(request); *digit; digit++) micros = 10 * micros + *digit - '0';
    if (__asan_init) micros *= SANITIZER_SLOWDOWN;
    mode = after(after(request));
}

int bareme_is_listing(void) { return *mode == 'l'; }

const char *bareme_wanted(const char *previous) {
    const char *next = after(previous ? previous : mode);
    return *next ? next : 0;
}

int bareme_is_wanted(const char *name) {
    for (const char *wanted = bareme_wanted(0); wanted; wanted = bareme_wanted(wanted)) {
        int at = 0;
        while (name[at] && name[at] == wanted[at]) at++;
        if (name[at] == wanted[at]) return 1;
    }
    return 0;
}

void bareme_field(const char *text) {
    if (length) event[length++] = '\x1f';
    for (int at = 0; text && text[at] && at < MAX_FIELD; at++) event[length++] = text[at] == '\x1f' ? ' ' : text[at];
}

void bareme_begin(const char *name) {
    length = 0;
    bareme_field(request);
    bareme_field(name);
}

/* A child that a test forks has no say. */
void bareme_send(void) {
    event[length++] = 0;
    if (syscall(SYS_getpid) == owner) syscall(SYS_write, channel, event, length);
}

void bareme_tell(const char *name, const char *text) {
    bareme_begin(name);
    bareme_field(text);
    bareme_send();
}

void bareme_problem(const char *kind) {
    bareme_begin("problem");
    bareme_field(kind);
    bareme_field("");
    bareme_field("");
}

static void allow(long time) {
    struct itimerval timer = {{0, 0}, {time / 1000000, time % 1000000}};
    syscall(SYS_setitimer, ITIMER_PROF, &timer, 0);
}

void bareme_start(const char *name) {
    bareme_tell("start", name);
    allow(micros);
}

void bareme_end(void) {
    allow(0);
    bareme_tell("end", "");
}

void bareme_leave(void) {
    bareme_send();
    for (;;) syscall(SYS_exit_group, 0);
}

void bareme_missing(const char *name) {
    bareme_problem("missing");
    bareme_field(name);
    bareme_leave();
}

/* Unity calls them, and a file of tests may have neither. */
__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}
