/* The programs that a program starts. They keep this library and the page, and so the clock and /tmp. */
#include "page.h"

#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- The page's descriptor outlasts a loop that closes them all ---- */

int close(int fd) {
    if (fd == PAGE_FD) return 0;
    forget_timerfd(fd);
    return NEXT(close)(fd);
}

int close_range(unsigned first, unsigned last, int flags) {
    if (first > PAGE_FD || last < PAGE_FD) return (int)raw(SYS_close_range, first, last, flags, 0, 0, 0);
    if (first < PAGE_FD && close_range(first, PAGE_FD - 1, flags) < 0) return -1;
    return last > PAGE_FD ? close_range(PAGE_FD + 1, last, flags) : 0;
}

void closefrom(int first) {
    for (int fd = first; fd < MAX_OPEN_FILES; fd++)
        if (fd != PAGE_FD) raw(SYS_close, fd, 0, 0, 0, 0, 0);
}

/* ---- The library outlasts an environment of the program's own making ---- */

/* The colon, which the loader skips, tells ours from one that the program passed on. */
#define ADDED "LD_PRELOAD=:"

static size_t count_of(char *const *words) {
    size_t count = 0;
    while (words && words[count]) count++;
    return count;
}

static char *const *with_preload(char *const *env, char **copy, char *setting) {
    size_t count = count_of(env);
    for (size_t i = 0; i < count; i++) {
        if (!strncmp(env[i], "LD_PRELOAD=", 11)) return env;
        copy[i] = env[i];
    }
    if (!*own_path(LIBRARY_PATH)) return env;
    copy[count] = strcat(strcpy(setting, ADDED), own_path(LIBRARY_PATH));
    copy[count + 1] = 0;
    return copy;
}

#define WITH_PRELOAD(env)                                                                                              \
    with_preload(env, __builtin_alloca((count_of(env) + 2) * sizeof(char *)),                                          \
                 __builtin_alloca(sizeof ADDED + strlen(own_path(LIBRARY_PATH))))

void hide_added_preload(void) {
    size_t count = count_of(environ);
    if (count && !strncmp(environ[count - 1], ADDED, sizeof ADDED - 1)) environ[count - 1] = 0;
}

int execve(const char *path, char *const words[], char *const env[]) {
    return (int)raw(SYS_execve, (long)PLACED(path), (long)words, (long)WITH_PRELOAD(env), 0, 0, 0);
}

int execvpe(const char *name, char *const words[], char *const env[]) {
    return NEXT(execvpe)(PLACED(name), words, WITH_PRELOAD(env));
}

int execv(const char *path, char *const words[]) { return execve(path, words, environ); }

int execvp(const char *name, char *const words[]) { return execvpe(name, words, environ); }

#define LISTED(function, exec, environment)                                                                            \
    int function(const char *path, const char *first, ...) {                                                           \
        va_list list;                                                                                                  \
        size_t count = 1;                                                                                              \
        va_start(list, first);                                                                                         \
        while (va_arg(list, char *)) count++;                                                                          \
        va_end(list);                                                                                                  \
        char *words[count + 1];                                                                                        \
        words[0] = (char *)first;                                                                                      \
        va_start(list, first);                                                                                         \
        for (size_t i = 1; i <= count; i++) words[i] = va_arg(list, char *);                                           \
        char **env = environment;                                                                                      \
        va_end(list);                                                                                                  \
        return exec(path, words, env);                                                                                 \
    }
LISTED(execl, execve, environ)
LISTED(execlp, execvpe, environ)
LISTED(execle, execve, va_arg(list, char **))

#define SPAWN(function)                                                                                                \
    int function(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,                            \
                 const posix_spawnattr_t *attributes, char *const words[], char *const env[]) {                        \
        page->schedule.is_in_use = 1;                                                                                  \
        return NEXT(function)(child, PLACED(path), actions, attributes, words, WITH_PRELOAD(env));                     \
    }
SPAWN(posix_spawn)
SPAWN(posix_spawnp)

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
