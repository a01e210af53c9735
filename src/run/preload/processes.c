/* Process ids, processors and commands, alike on every machine. */
#include "page.h"

#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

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
    if (child == 0) stop_watching_blocks();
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
