/* The machine's accounts are closed to a run. It sees two: its own, `student`, and `root`. */
#include "page.h"

#include <grp.h>
#include <pwd.h>
#include <string.h>

#define STUDENT "student"
#define NOBODY ((uid_t)-1)

static uid_t own_user(void) { return (uid_t)raw(SYS_getuid, 0, 0, 0, 0, 0, 0); }

static gid_t own_group(void) { return (gid_t)raw(SYS_getgid, 0, 0, 0, 0, 0, 0); }

static uid_t id_of(const char *name, uid_t own) { return !strcmp(name, STUDENT) ? own : !strcmp(name, "root") ? 0 : NOBODY; }

/* The strings last for ever, so the caller's buffer is not needed. */
static struct passwd *user(uid_t id, int is_own, struct passwd *entry) {
    if (!is_own && id != 0) return 0;
    char *name = is_own ? STUDENT : "root", *home = is_own ? (char *)own_path(HOME_PATH) : "/root";
    *entry = (struct passwd){name, "x", id, is_own ? own_group() : 0, name, home, "/bin/sh"};
    return entry;
}

static struct group *group(gid_t id, int is_own, struct group *entry) {
    static char *members[] = {0};
    if (!is_own && id != 0) return 0;
    *entry = (struct group){is_own ? STUDENT : "root", "x", id, members};
    return entry;
}

#define LOOKUP(function, type, key_type, found)                                                                        \
    struct type *function(key_type key) {                                                                              \
        static struct type last;                                                                                       \
        struct type *entry = &last;                                                                                    \
        return found;                                                                                                  \
    }                                                                                                                  \
    int function##_r(key_type key, struct type *entry, char *buffer, size_t size, struct type **result) {              \
        (void)buffer, (void)size;                                                                                      \
        *result = found;                                                                                               \
        return 0;                                                                                                      \
    }
LOOKUP(getpwuid, passwd, uid_t, user(key, key == own_user(), entry))
LOOKUP(getpwnam, passwd, const char *, user(id_of(key, own_user()), !strcmp(key, STUDENT), entry))
LOOKUP(getgrgid, group, gid_t, group(key, key == own_group(), entry))
LOOKUP(getgrnam, group, const char *, group(id_of(key, own_group()), !strcmp(key, STUDENT), entry))

static int users_listed;

struct passwd *getpwent(void) { return users_listed < 2 ? getpwnam(users_listed++ ? STUDENT : "root") : 0; }

void setpwent(void) { users_listed = 0; }

void endpwent(void) { users_listed = 0; }

char *getlogin(void) { return STUDENT; }

int getlogin_r(char *name, size_t size) {
    if (size < sizeof STUDENT) return ERANGE;
    memcpy(name, STUDENT, sizeof STUDENT);
    return 0;
}
