/* How the first process ended, which tells a runtime's crash from a program's own exit with the same status:
 * the program calls `exit`, while after a crash the runtime's `main` returns. */
#include "page.h"

#include <unwind.h>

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
