/* Turns a program that has just been loaded into a template, from which each run is forked before any of
 * its own code. Its other half is src/run/sandbox/template.rs. */
#include "page.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ioctl.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define GIVE(action) BPF_STMT(BPF_RET | BPF_K, action)
#define UNLESS(value, skipped) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped)
#define ONLY(value) UNLESS(value, 1), GIVE(SECCOMP_RET_ALLOW)
#define ALLOW(name) ONLY(SYS_##name)

/* Calls that leave nothing behind for the next run, and that cannot tell a fork from a fresh start. Any
 * other ends the run, which the grader then starts afresh. The sandbox's own filter holds as well. */
static const struct sock_filter self_contained[] = {
    LOAD(nr),
    ALLOW(lseek), ALLOW(fstat), ALLOW(newfstatat),
    ALLOW(brk), ALLOW(mmap), ALLOW(munmap), ALLOW(mremap), ALLOW(mprotect), ALLOW(madvise),
    ALLOW(getrandom), ALLOW(getpid), ALLOW(sched_yield), ALLOW(sigaltstack), ALLOW(exit_group),
    ALLOW(clone), /* It waits for the grader, who lets only the template's through. */
    UNLESS(SYS_read, 4), LOAD(args[0]), ONLY(0), GIVE(SECCOMP_RET_TRAP),
    UNLESS(SYS_write, 6), LOAD(args[0]), ONLY(1), ONLY(2), GIVE(SECCOMP_RET_TRAP),
    UNLESS(SYS_ioctl, 5), LOAD(args[0]), UNLESS(0, 3), LOAD(args[1]), ONLY(TCGETS),
    GIVE(SECCOMP_RET_TRAP),
};

void fork_runs(int page_fd) {
    static const struct sock_fprog filter = {sizeof self_contained / sizeof *self_contained, (void *)self_contained};
    if (!page->is_template) return;
    /* Its position would carry over from run to run. */
    raw(SYS_close, page_fd, 0, 0, 0, 0, 0);
    if (raw(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, (long)&filter, 0, 0, 0) < 0) raw(SYS_exit_group, 1, 0, 0, 0, 0, 0);
    /* The child is the grader's, which waits for it as for any other. */
    long child;
    do child = raw(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0, 0);
    while (child > 0);
    /* This call tells the grader who the child is, and holds it until its run is ready. */
    if (child < 0 || raw(SYS_getrandom, 0, 0, 0, 0, 0, 0) < 0) raw(SYS_exit_group, 1, 0, 0, 0, 0, 0);
}
