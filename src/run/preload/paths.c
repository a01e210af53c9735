/* Gives the run a /tmp of its own, by rewriting the paths that the C library is given: containers allow no
 * mount. A program that goes round this finds the real /tmp closed.
 *
 * Few headers are included, so that the arguments which are only passed on can all be plain words. */
#include "blocks.h"

#include <linux/fcntl.h>
#include <string.h>
#include <sys/auxv.h>

#define PATH_MAX 4096
enum { W_OK = 2, R_OK = 4 };

const char *own_path(int index) {
    const char *path = page->surroundings.paths;
    while (index-- && *path) path += strlen(path) + 1;
    return path;
}

/* What follows `folder` in a path that lies in it, or null. */
static const char *within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return length && !strncmp(path, folder, length) && (path[length] == '/' || !path[length]) ? path + length : 0;
}

int is_students_executable(void) {
    const char *path = (const char *)getauxval(AT_EXECFN);
    return path && (*path != '/' || within(path, own_path(SCRATCH_PATH)));
}

void note_refusal(long call) { __sync_bool_compare_and_swap(&page->surroundings.refused_call, 0, call + 1); }

/* ---- From the program's paths to the real ones, and back ---- */

/* What follows a shared folder in a path, unless it is one that the run needs as it really is. */
static const char *in_shared(const char *path, const char *folder) {
    const char *rest = within(path, folder);
    for (const char *kept = own_path(KEPT_PATHS); rest && *kept; kept += strlen(kept) + 1)
        if (within(path, kept)) return 0;
    return rest;
}

static const char *in_tmp(const char *path) { return in_shared(path, "/tmp") ?: in_shared(path, "/var/tmp"); }

/* The first process knows itself by a made-up id. */
static const char *in_own_proc(const char *path) {
    long pid = 0;
    if (strncmp(path, "/proc/", 6)) return 0;
    for (path += 6; *path >= '0' && *path <= '9' && pid < 100000000; path++) pid = 10 * pid + *path - '0';
    return real_pid((int)pid) != pid ? path : 0;
}

static int is_account_file(const char *path) { return !strcmp(path, "/etc/passwd") || !strcmp(path, "/etc/group"); }

size_t room_to_place(const char *path) {
    if (!path || *path != '/' || !*own_path(TMP_PATH)) return 0;
    int is_moved = in_tmp(path) || in_shared(path, "/dev/shm") || is_account_file(path) || in_own_proc(path);
    return is_moved ? strlen(own_path(TMP_PATH)) + strlen(own_path(LIBRARY_PATH)) + strlen(path) + 16 : 0;
}

char *place(const char *path, char *room) {
    const char *rest;
    if (is_account_file(path)) {
        strcpy(strrchr(strcpy(room, own_path(LIBRARY_PATH)), '/'), strrchr(path, '/'));
        return room;
    }
    if ((rest = in_own_proc(path))) {
        char digits[24] = "", *first = digits + sizeof digits - 1;
        for (uint64_t pid = page->root_pid; pid; pid /= 10) *--first = (char)('0' + pid % 10);
        return strcat(strcat(strcpy(room, "/proc/"), first), rest);
    }
    strcpy(room, own_path(TMP_PATH));
    if ((rest = within(path, "/dev/shm"))) {
        int error = errno;
        raw(SYS_mkdirat, AT_FDCWD, (long)strcat(room, "/.shm"), 0777, 0, 0, 0);
        errno = error;
        return strcat(room, rest);
    }
    return strcat(room, in_tmp(path));
}

/* Rewrites a real path that is `length` long, and returns its new length. */
static long unplace(char *path, long length) {
    long prefix = (long)strlen(own_path(TMP_PATH));
    if (!prefix || length < prefix || strncmp(path, own_path(TMP_PATH), (size_t)prefix)) return length;
    strcpy(path, "/tmp");
    for (long at = prefix; at < length; at++) path[at - prefix + 4] = path[at];
    return length - prefix + 4;
}

static char *unplaced(char *path) {
    if (path) path[unplace(path, (long)strlen(path))] = 0;
    return path;
}

/* ---- Functions that only take paths ---- */

static long missing(void) {
    errno = ENOSYS;
    return -1;
}

typedef const char *path_t;
#define WRAP(name, parameters, ...) \
    long name parameters { return NEXT(name) ? NEXT(name)(__VA_ARGS__) : missing(); }
#define FIRST(name) WRAP(name, (path_t a, long b, long c, long d), PLACED(a), b, c, d)
#define SECOND_OF(name) WRAP(name, (long a, path_t b, long c, long d, long e), a, PLACED(b), c, d, e)
#define THIRD(name) WRAP(name, (long a, long b, path_t c, long d, long e), a, b, PLACED(c), d, e)
#define AND_64(wrap, name) wrap(name) wrap(name##64)

AND_64(FIRST, statfs) AND_64(FIRST, statvfs) FIRST(access) FIRST(eaccess) FIRST(euidaccess) FIRST(chdir)
FIRST(pathconf) FIRST(ftok) SECOND_OF(faccessat) THIRD(posix_spawn_file_actions_addopen)

/* ---- Functions that make or remove a name, which dates it or its folder ---- */

#define DATING(name, parameters, ...) \
    long name parameters { return before_change(), NEXT(name) ? NEXT(name)(__VA_ARGS__) : missing(); }
#define NAME(name) DATING(name, (path_t a, long b, long c), PLACED(a), b, c)
#define NAME_AT(name) DATING(name, (long a, path_t b, long c, long d), a, PLACED(b), c, d)
#define BOTH(name) DATING(name, (path_t a, path_t b), PLACED(a), PLACED(b))
#define BOTH_AT(name) DATING(name, (long a, path_t b, long c, path_t d, long e), a, PLACED(b), c, PLACED(d), e)

AND_64(NAME, creat) AND_64(NAME, freopen) NAME(mkdir) NAME(rmdir) NAME(unlink) NAME(remove) NAME(mkfifo) NAME(mknod)
NAME_AT(mkdirat) NAME_AT(unlinkat) NAME_AT(mkfifoat) NAME_AT(mknodat)
BOTH(link) BOTH(symlink) BOTH_AT(linkat) BOTH_AT(renameat2)
DATING(symlinkat, (path_t a, long b, path_t c), PLACED(a), b, PLACED(c))

/* ---- Functions that tell a file's dates ---- */

#define TELL(name, show, parameters, ...)                                                                              \
    int name parameters {                                                                                              \
        int result = NEXT(name) ? NEXT(name)(__VA_ARGS__) : (int)missing();                                            \
        if (result == 0) show(file);                                                                                   \
        return result;                                                                                                 \
    }
#define STAT(name) TELL(name, show_dates, (path_t a, void *file), PLACED(a), file)
#define STAT_OPEN(name) TELL(name, show_dates, (long a, void *file), a, file)
#define STAT_AT(name) TELL(name, show_dates, (long a, path_t b, void *file, long d), a, PLACED(b), file, d)

AND_64(STAT, stat) AND_64(STAT, lstat) AND_64(STAT_OPEN, fstat) AND_64(STAT_AT, fstatat)
TELL(statx, show_statx_dates, (long a, path_t b, long c, long d, void *file), a, PLACED(b), c, d, file)

/* Programs built before glibc 2.33 call these, with a version first. */
#define OLD_STAT_OPEN(name) TELL(name, show_dates, (long a, long b, void *file), a, b, file)
#define OLD_STAT_AT(name) TELL(name, show_dates, (long a, long b, path_t c, void *file, long e), a, b, PLACED(c), file, e)
AND_64(STAT_AT, __xstat) AND_64(STAT_AT, __lxstat) AND_64(OLD_STAT_OPEN, __fxstat) AND_64(OLD_STAT_AT, __fxstatat)

/* ---- Modes, owners and dates. The grader sets them, so a signal can interrupt the call. ---- */

#define CHANGE(name, call, parameters, ...)                                                                            \
    int name parameters {                                                                                              \
        int result;                                                                                                    \
        before_change();                                                                                               \
        do result = NEXT(name)(__VA_ARGS__);                                                                           \
        while (result < 0 && errno == EINTR);                                                                          \
        if (result < 0 && errno == EPERM && call != SYS_fchownat) note_refusal(call);                                  \
        return result;                                                                                                 \
    }
#define CHANGE_PATH(name, call) CHANGE(name, call, (path_t a, long b, long c), PLACED(a), b, c)
#define CHANGE_AT(name, call) CHANGE(name, call, (long a, path_t b, long c, long d, long e), a, PLACED(b), c, d, e)
#define CHANGE_OPEN(name, call) CHANGE(name, call, (long a, long b, long c), a, b, c)

CHANGE_PATH(chmod, SYS_fchmodat) CHANGE_AT(fchmodat, SYS_fchmodat) CHANGE_OPEN(fchmod, SYS_fchmodat)
CHANGE_PATH(chown, SYS_fchownat) CHANGE_PATH(lchown, SYS_fchownat) CHANGE_AT(fchownat, SYS_fchownat)
CHANGE_OPEN(fchown, SYS_fchownat)
CHANGE_PATH(utime, SYS_utimensat) CHANGE_PATH(utimes, SYS_utimensat) CHANGE_PATH(lutimes, SYS_utimensat)
CHANGE_AT(utimensat, SYS_utimensat) CHANGE_OPEN(futimens, SYS_utimensat) CHANGE_OPEN(futimes, SYS_utimensat)

/* ---- Opening ---- */

static int is_argument(path_t path) {
    for (char **word = program_arguments; word && *word; word++)
        if (!strcmp(*word, path)) return 1;
    return 0;
}

/* Runtimes and commands look at the machine of their own accord, and do without. In /proc, the path is then a
 * constant of theirs, and not one that a script gave. The library of `ps` and `free` is there to read it. */
static int is_probe(path_t path) {
    Dl_info holder;
    if (is_students_executable() || is_argument(path)) return 0;
    if (!within(path, "/proc")) return within(path, "/sys") || within(path, "/etc") || within(path, "/usr");
    if (!strcmp(path, "/proc") || !dladdr(path, &holder)) return 0;
    const char *name = holder.dli_fname ? strrchr(holder.dli_fname, '/') : 0;
    return !name || strncmp(name, "/libproc", 8);
}

/* Landlock tells nobody what it refuses, but `access` shows that the file's own mode was not the reason. */
static void note_if_refused(int folder, path_t path, int writes) {
    if (errno != EACCES) return;
    if (!is_probe(path)) {
        int is_allowed = raw(SYS_faccessat, folder, (long)path, writes ? W_OK : R_OK, 0, 0, 0) == 0;
        if (is_allowed || (errno == ENOENT && within(path, ".."))) note_refusal(SYS_openat);
    }
    errno = EACCES;
}

int openat(int folder, path_t path, int flags, int mode) {
    if (is_random_device(path)) return open_seeded_file();
    if (flags & (O_ACCMODE | O_CREAT) && !(path && within(path, "/dev"))) before_change();
    int fd = NEXT(openat)(folder, path = PLACED(path), flags, mode);
    if (fd < 0) note_if_refused(folder, path, flags & O_ACCMODE);
    return fd;
}

int open(path_t path, int flags, int mode) { return openat(AT_FDCWD, path, flags, mode); }

/* Fortified programs call the ones that end in 2, when they give no mode. */
#define ALIAS(name, target) __typeof__(target) name __attribute__((alias(#target)));
ALIAS(open64, open) ALIAS(__open_2, open) ALIAS(__open64_2, open)
ALIAS(openat64, openat) ALIAS(__openat_2, openat) ALIAS(__openat64_2, openat)

void *_IO_fopen(path_t, const char *), *fdopen(int, const char *);

void *fopen(path_t path, const char *mode) {
    if (is_random_device(path)) return OPENED(fdopen(open_seeded_file(), "r"));
    if (*mode != 'r' || strchr(mode, '+')) before_change();
    void *file = _IO_fopen(path = PLACED(path), mode);
    if (!file) note_if_refused(AT_FDCWD, path, *mode != 'r');
    return OPENED(file);
}
ALIAS(fopen64, fopen)

void *opendir(path_t path) {
    void *folder = NEXT(opendir)(path = PLACED(path));
    if (!folder) note_if_refused(AT_FDCWD, path, 0);
    return OPENED(folder);
}

/* These open folders inside the C library, where a refusal is not seen. */
static path_t listed(path_t path) {
    if (!path || !within(path, "/proc") || within(path, "/proc/self")) return path;
    long fd = raw(SYS_openat, AT_FDCWD, (long)"/proc", O_DIRECTORY | O_CLOEXEC, 0, 0, 0);
    if (fd < 0) note_refusal(SYS_openat);
    else raw(SYS_close, fd, 0, 0, 0, 0, 0);
    return path;
}

#define LIST(name) WRAP(name, (path_t a, long b, long c, long d), listed(PLACED(a)), b, c, d)
#define WALK(name) \
    int name(path_t a, void *b, int c, int d) { return walk(NEXT(name), listed(PLACED(a)), b, c, d); }
AND_64(LIST, scandir) AND_64(LIST, glob) AND_64(WALK, ftw) AND_64(WALK, nftw)

/* Landlock sees the system call of this name only from Linux 6.2. */
int truncate(path_t path, long length) {
    int fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC, 0);
    if (fd < 0) return -1;
    long result = raw(SYS_ftruncate, fd, length, 0, 0, 0, 0);
    raw(SYS_close, fd, 0, 0, 0, 0, 0);
    return (int)result;
}
ALIAS(truncate64, truncate)

/* ---- Functions that give paths back ---- */

/* Without a buffer, the path comes in a block that the program owns. */
#define IN_BUFFER(path) (buffer ? (path) : (char *)watch(path, 0, MALLOC, CALLER))

char *getcwd(char *buffer, size_t size) { return IN_BUFFER(unplaced(NEXT(getcwd)(buffer, size))); }

char *__getcwd_chk(char *buffer, size_t size) { return getcwd(buffer, size); }

long readlinkat(int folder, path_t path, char *buffer, size_t size) {
    return unplace(buffer, NEXT(readlinkat)(folder, PLACED(path), buffer, size));
}

long readlink(path_t path, char *buffer, size_t size) { return readlinkat(AT_FDCWD, path, buffer, size); }

char *__realpath_chk(path_t path, char *buffer, size_t size) { return unplaced(NEXT(__realpath_chk)(PLACED(path), buffer, size)); }

char *realpath(path_t path, char *buffer) { return IN_BUFFER(__realpath_chk(path, buffer, PATH_MAX)); }

/* ---- Temporary files ---- */

/* Copies the name that was drawn back into the program's pattern. */
static void keep_name(char *pattern, const char *placed) {
    if (placed != pattern) strcpy(strrchr(pattern, '/'), strrchr(placed, '/'));
}

int mkostemps(char *pattern, int suffix, int flags) {
    char *placed = PLACED(pattern);
    before_change();
    int fd = NEXT(mkostemps)(placed, suffix, flags);
    if (fd >= 0) keep_name(pattern, placed);
    return fd;
}

int mkstemps(char *pattern, int suffix) { return mkostemps(pattern, suffix, 0); }
int mkostemp(char *pattern, int flags) { return mkostemps(pattern, 0, flags); }
int mkstemp(char *pattern) { return mkostemps(pattern, 0, 0); }
ALIAS(mkostemps64, mkostemps) ALIAS(mkstemps64, mkstemps) ALIAS(mkostemp64, mkostemp) ALIAS(mkstemp64, mkstemp)

char *mkdtemp(char *pattern) {
    char *placed = PLACED(pattern);
    before_change();
    if (!NEXT(mkdtemp)(placed)) return 0;
    keep_name(pattern, placed);
    return pattern;
}

int open_nameless_file(void) {
    char name[] = "/tmp/.nameless-XXXXXX";
    char *pattern = *own_path(TMP_PATH) ? name : name + 5;
    pattern = PLACED(pattern);
    int fd = NEXT(mkostemps)(pattern, 0, 0);
    if (fd >= 0) raw(SYS_unlinkat, AT_FDCWD, (long)pattern, 0, 0, 0, 0);
    return fd;
}

void *tmpfile(void) {
    before_change();
    return OPENED(fdopen(open_nameless_file(), "w+"));
}
ALIAS(tmpfile64, tmpfile)
