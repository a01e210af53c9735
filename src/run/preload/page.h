/* The library that is preloaded into every graded program makes clocks, entropy and process ids a
 * function of the seed, and tells the grader what it saw. Its other half is src/run/seed.rs. */
#pragma once
#include "raw.h"

#include <dlfcn.h>
#include <stdint.h>
#include <time.h>

#define MAX_PINNED 500
#define SECOND 1000000000LL
#define COUNT(field) __atomic_fetch_add(&page->field, 1, __ATOMIC_RELAXED)
#define INTERNAL __attribute__((visibility("hidden")))

/* The C library's own version of a function, or null if it has none. */
#define NEXT(function)                                                                                                 \
    ({                                                                                                                 \
        static void *found;                                                                                            \
        if (!found) found = dlsym(RTLD_NEXT, #function);                                                               \
        (__typeof__(&function))found;                                                                                  \
    })

#define SITES 64
#define SITE_DEPTH 6

/* A place in the program that allocates: how many of its blocks are not freed, and the calls that lead there. */
struct site {
    uint32_t blocks, calls[SITE_DEPTH];
};

/* Its other half is src/run/heap.rs. */
struct heap {
    uint32_t fills, is_watched; /* written by the grader */
    struct site sites[SITES];
};

/* Which of its changes runs, in a program that holds several. */
struct variant {
    uint32_t slot;
    uint8_t filling[8];
};

/* Shared with the grader and with the program's children, so that all see one clock. */
struct page {
    uint64_t loaded, failed_allocations, rand_calls, srand_calls;  /* read by the grader */
    uint64_t lines_typed, seed, pinned_count, asleep, is_template; /* written by the grader */
    struct variant variant;                                        /* likewise */
    uint64_t root_pid, elapsed, clock_reads, draws;
    uint32_t pinned[MAX_PINNED];
    struct heap heap;
};
_Static_assert(sizeof(struct page) <= 4096, "it must fit the smallest page");

INTERNAL extern struct page *page;

/* A well-mixed function of the seed, one for each value of `stream`. */
static inline uint64_t derive(uint64_t stream) {
    uint64_t x = page->seed * 0x9e3779b97f4a7c15u + (stream + 1) * 0xd1b54a32d192ed03u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

enum { START_SECONDS, START_NANOS, PID, HEAP, FIRST_TICK, STACK = 1 << 19, FIRST_DRAW = 1 << 20 };

/* In a template, returns once in each of its forks. */
INTERNAL void fork_runs(int page_fd);
/* Where a program that holds several changes can read which one to run. */
INTERNAL void *variant_choice(void);
/* What to call as the program's `main`. */
INTERNAL void *main_or_sweep(void *main);
/* Reads the program's clock, and moves it on. */
INTERNAL uint64_t clock_nanos(clockid_t id);
INTERNAL void advance(int64_t seconds, int64_t nanos);
INTERNAL long timed_futex(const long arguments[6]);
/* Only the first process is watched, since its children share the page. */
INTERNAL void start_watching_blocks(void), stop_watching_blocks(void);
/* Returns the block. */
INTERNAL void *watch_block(void *block, void *caller, void *frame);
INTERNAL void forget_block(void *block);
