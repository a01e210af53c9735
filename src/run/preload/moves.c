/* The first version of Landlock (Linux 5.13 to 5.18) refuses every rename from one folder to another,
 * as if they were on two disks. A file is then copied, as `mv` would. This is also a library by itself,
 * for compilers on those kernels: rustc makes such a rename for each library that it builds. */
#ifdef STANDS_ALONE
#include "raw.h"
#define PLACED(path) (path)
#define before_change() (void)0
#else
#include "page.h"
#endif

#include <fcntl.h>
#include <sys/stat.h>

static int copy(long source, int folder, const char *name, mode_t mode) {
    raw(SYS_unlinkat, folder, (long)name, 0, 0, 0, 0);
    long target = raw(SYS_openat, folder, (long)name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & 0777, 0, 0);
    if (target < 0) return -1;
    char block[8192];
    long count;
    do count = raw(SYS_read, source, (long)block, sizeof block, 0, 0, 0);
    while (count > 0 && raw(SYS_write, target, (long)block, count, 0, 0, 0) == count);
    raw(SYS_close, target, 0, 0, 0, 0, 0);
    return count == 0 ? 0 : -1;
}

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
    before_change();
    from = PLACED(from);
    to = PLACED(to);
    if (raw(SYS_renameat, from_folder, (long)from, to_folder, (long)to, 0, 0) == 0) return 0;
    if (errno != EXDEV) return -1;
    struct stat file;
    int moved = 0;
    long source = raw(SYS_openat, from_folder, (long)from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0, 0, 0);
    if (source >= 0 && raw(SYS_fstat, source, (long)&file, 0, 0, 0, 0) == 0 && S_ISREG(file.st_mode)) {
        moved = copy(source, to_folder, to, file.st_mode) == 0 && raw(SYS_unlinkat, from_folder, (long)from, 0, 0, 0, 0) == 0;
        if (!moved) raw(SYS_unlinkat, to_folder, (long)to, 0, 0, 0, 0);
    }
    if (source >= 0) raw(SYS_close, source, 0, 0, 0, 0, 0);
    if (moved) return 0;
    errno = EXDEV;
    return -1;
}

int rename(const char *from, const char *to) { return renameat(AT_FDCWD, from, AT_FDCWD, to); }
