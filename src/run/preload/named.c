/* Named semaphores and shared memory: files in the run's own /dev/shm, as the C library would make them. */
#include "page.h"

#include <fcntl.h>
#include <limits.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_PATH (NAME_MAX + 16)

static int path_of(const char *kind, const char *name, char path[MAX_PATH]) {
    name += strspn(name, "/");
    int error = !*name || strchr(name, '/') ? EINVAL : strlen(kind) + strlen(name) > NAME_MAX ? ENAMETOOLONG : 0;
    if (error)
        errno = error;
    else
        strcat(strcat(strcpy(path, "/dev/shm/"), kind), name);
    return error ? -1 : 0;
}

int shm_open(const char *name, int flags, mode_t mode) {
    char path[MAX_PATH];
    return path_of("", name, path) < 0 ? -1 : open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode);
}

int shm_unlink(const char *name) {
    char path[MAX_PATH];
    return path_of("", name, path) < 0 ? -1 : unlink(path);
}

int sem_unlink(const char *name) {
    char path[MAX_PATH];
    return path_of("sem.", name, path) < 0 ? -1 : unlink(path);
}

/* It gets its name once it has its value, so that nobody opens half of one. */
static int create_semaphore(const char *path, mode_t mode, unsigned value) {
    static unsigned made;
    char draft[64] = "/dev/shm/.draft-", *end = draft + strlen(draft);
    uint64_t unique = (uint64_t)raw(SYS_gettid, 0, 0, 0, 0, 0, 0) << 32 | made++;
    for (; unique; unique /= 26) *end++ = (char)('a' + unique % 26);
    sem_t semaphore;
    memset(&semaphore, 0, sizeof semaphore);
    int fd = sem_init(&semaphore, 1, value) < 0 ? -1 : open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0) return -1;
    int is_made = raw(SYS_write, fd, (long)&semaphore, sizeof semaphore, 0, 0, 0) > 0 && link(draft, path) == 0;
    int error = errno;
    unlink(draft);
    if (!is_made) close(fd);
    errno = error;
    return is_made ? fd : -1;
}

sem_t *sem_open(const char *name, int flags, ...) {
    char path[MAX_PATH];
    if (path_of("sem.", name, path) < 0) return SEM_FAILED;
    int fd = -1;
    if (flags & O_CREAT) {
        va_list list;
        va_start(list, flags);
        mode_t mode = va_arg(list, mode_t);
        fd = create_semaphore(path, mode, va_arg(list, unsigned));
        va_end(list);
        if (fd < 0 && (errno != EEXIST || flags & O_EXCL)) return SEM_FAILED;
    }
    if (fd < 0 && (fd = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC)) < 0) return SEM_FAILED;
    long mapped = raw(SYS_mmap, 0, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return mapped == -1 ? SEM_FAILED : (sem_t *)mapped;
}

int sem_close(sem_t *semaphore) { return (int)raw(SYS_munmap, (long)semaphore, sizeof *semaphore, 0, 0, 0, 0); }
