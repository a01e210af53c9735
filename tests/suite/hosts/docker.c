/* Runs a command with the system calls refused that Docker refuses to a container by default. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define GIVE(action) BPF_STMT(BPF_RET | BPF_K, action)
#define UNLESS(name, skipped) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, skipped)
#define REFUSE(name) UNLESS(name, 1), GIVE(SECCOMP_RET_ERRNO | EPERM)
#define REFUSE_FLAGS(name, flags) \
    UNLESS(name, 4), LOAD(16), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, flags, 0, 1), \
    GIVE(SECCOMP_RET_ERRNO | EPERM), GIVE(SECCOMP_RET_ALLOW)

int main(int count, char **words) {
    struct sock_filter rules[] = {
        LOAD(0),
        REFUSE(unshare), REFUSE(setns), REFUSE(mount), REFUSE(umount2), REFUSE(pivot_root), REFUSE(open_tree),
        REFUSE(move_mount), REFUSE(fsopen), REFUSE(fsmount), REFUSE(open_by_handle_at), REFUSE(fanotify_init),
        REFUSE(pidfd_getfd), REFUSE(kcmp), REFUSE(process_madvise), REFUSE(userfaultfd), REFUSE(bpf),
        REFUSE(perf_event_open), REFUSE(io_uring_setup), REFUSE(keyctl), REFUSE(add_key), REFUSE(mbind),
        REFUSE(get_mempolicy), REFUSE(set_mempolicy), REFUSE(move_pages), REFUSE(clock_settime),
        UNLESS(clone3, 1), GIVE(SECCOMP_RET_ERRNO | ENOSYS),
        REFUSE_FLAGS(clone, CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET),
        /* All ones only asks what the setting is. */
        UNLESS(personality, 5), LOAD(16), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0xffffffff, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, ~(PER_LINUX32 | UNAME26), 0, 1),
        GIVE(SECCOMP_RET_ERRNO | EPERM), GIVE(SECCOMP_RET_ALLOW),
#ifdef STRICTER
        REFUSE(close_range),
#endif
        GIVE(SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    if (count < 2 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) return 125;
    execvp(words[1], words + 1);
    return 127;
}
