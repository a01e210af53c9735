/* Tells the grader what an exit status does not: how the first process ended, and whether a child crashed. */
#include "page.h"

#include <fcntl.h>
#include <signal.h>
#include <unwind.h>

/* ---- The first process. A program calls `exit`, while after a crash its runtime's `main` returns. ---- */

/* What a harness passes to `exit` after a crash, as in src/lang/java/assets/Start.java. Its low byte is the status. */
#define CRASH_STATUS 0x6ba2e001

PER_THREAD int is_first_thread;

static int is_first_process(void) { return (uint64_t)raw(SYS_getpid, 0, 0, 0, 0, 0, 0) == page->root_pid; }

void note_exit(int status) {
    if (status != CRASH_STATUS && is_first_process()) page->surroundings.has_called_exit = 1;
}

_Unwind_Reason_Code _Unwind_RaiseException(struct _Unwind_Exception *exception) {
    if (is_first_thread && !page->surroundings.has_unwound && is_first_process()) page->surroundings.has_unwound = 1;
    __typeof__(&_Unwind_RaiseException) raise = NEXT(_Unwind_RaiseException);
    Dl_info caller;
    /* A library that was loaded apart from the program brings its own unwinder. */
    if (!raise && dladdr(__builtin_return_address(0), &caller))
        raise = dlsym(dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD), "_Unwind_RaiseException");
    return raise && raise != _Unwind_RaiseException ? raise(exception) : _URC_FATAL_PHASE1_ERROR;
}

/* ---- Children, whose parent seldom says how they ended, and whose streams may lead anywhere ---- */

__attribute__((weak)) void __sanitizer_set_report_fd(void *fd);
int __sigaction(int, const struct sigaction *, struct sigaction *);

static void note_fault(int signal, siginfo_t *info, void *context) {
    (void)context;
    /* One that a process sent is no crash. */
    if (info->si_code > 0) __sync_bool_compare_and_swap(&page->surroundings.child_signal, 0, signal);
    raw(SYS_tgkill, raw(SYS_getpid, 0, 0, 0, 0, 0, 0), raw(SYS_gettid, 0, 0, 0, 0, 0, 0), signal, 0, 0, 0);
}

static void divert_reports(void) {
    __sanitizer_set_report_fd((void *)PAGE_FD);
    /* gcc keeps the checks of indexes in a library apart, which has its own copy of that function. */
    Dl_info library;
    void *check = dlsym(RTLD_DEFAULT, "__ubsan_handle_out_of_bounds_abort");
    void *handle = check && dladdr(check, &library) ? dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : 0;
    void (*set_report_fd)(void *) = handle ? dlsym(handle, "__sanitizer_set_report_fd") : 0;
    if (!set_report_fd || set_report_fd == __sanitizer_set_report_fd) return;
    /* At its first report, it has the other library close its descriptor. */
    long copy = raw(SYS_fcntl, PAGE_FD, F_DUPFD_CLOEXEC, MAX_OPEN_FILES / 2, 0, 0, 0);
    if (copy >= 0) set_report_fd((void *)copy);
}

void watch_child(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE};
    static char spare_stack[1 << 16];
    if (!is_page_shared() || !is_students_executable()) return;
    int error = errno;
    if (__sanitizer_set_report_fd) divert_reports();
    stack_t stack;
    if (raw(SYS_sigaltstack, 0, (long)&stack, 0, 0, 0, 0) == 0 && stack.ss_flags & SS_DISABLE)
        raw(SYS_sigaltstack, (long)&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, 0, 0, 0, 0, 0);
    struct sigaction old, ours = {.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (__sigaction(faults[i], 0, &old) == 0 && old.sa_handler == SIG_DFL) __sigaction(faults[i], &ours, 0);
    errno = error;
}
