/* What happens before a program's own code. */
#include "page.h"

#include <linux/mman.h>
#include <pthread.h>
#include <unistd.h>

/* Serves a child whose parent closed the descriptor. */
static struct page private_page;
struct page *page = &private_page;

int is_page_shared(void) { return page != &private_page; }

#pragma weak pthread_setattr_default_np
#pragma weak pthread_attr_setstacksize

__attribute__((constructor)) static void start(void) {
    long mapped = raw(SYS_mmap, 0, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, PAGE_FD, 0);
    errno = 0;
    hide_added_preload();
    if (mapped == -1) return;
    page = (struct page *)mapped;
    is_first_thread = 1;
    fork_runs(PAGE_FD);
    if (COUNT(loaded) == 0) {
        page->root_pid = (uint64_t)raw(SYS_getpid, 0, 0, 0, 0, 0, 0);
        if (page->heap.is_watched) start_watching_blocks();
    } else {
        page->schedule.is_in_use = 1;
        /* An `exec` from a signal handler leaves a wait behind. */
        struct timer *stale = timer_of((int32_t)raw(SYS_getpid, 0, 0, 0, 0, 0, 0), SLEEP);
        if (stale) stale->task = 0;
    }
    /* Some programs take an address as their seed: it must vary with ours. */
    sbrk((intptr_t)(derive(HEAP) % 1024) * 4096);
    /* Each thread raises the limit on the address space by its stack, so that is kept small. */
    pthread_attr_t small;
    if (pthread_setattr_default_np && pthread_attr_setstacksize && pthread_attr_init(&small) == 0) {
        pthread_attr_setstacksize(&small, THREAD_STACK);
        pthread_setattr_default_np(&small);
    }
}

char **program_arguments;

int __libc_start_main(void *main, int count, char **words, void *init, void *fini, void *loader_fini, void *stack_end) {
    program_arguments = words;
    if ((uint64_t)raw(SYS_getpid, 0, 0, 0, 0, 0, 0) != page->root_pid) watch_child();
    /* The stack moves with the seed as the heap does. */
    void *gap = __builtin_alloca(16 * (derive(STACK) % 2048));
    int status = NEXT(__libc_start_main)(main_or_sweep(main), count, words, init, fini, loader_fini, stack_end);
    __asm__ volatile("" : : "r"(gap));
    return status;
}
