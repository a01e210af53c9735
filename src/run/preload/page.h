/* The library that is preloaded into every graded program makes clocks, entropy and process ids a
 * function of the seed, gives the program a user and a /tmp of its own, and tells the grader what it saw.
 * It guards nothing: the sandbox does. Its other half is src/run/seed.rs. */
#pragma once
#include "raw.h"

#include <dlfcn.h>
#include <stdint.h>
#include <time.h>

#define MAX_PINNED 500
#define SECOND 1000000000LL
#define COUNT(field) __atomic_fetch_add(&page->field, 1, __ATOMIC_RELAXED)
#define INTERNAL __attribute__((visibility("hidden")))
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#define PAGE_FD 63
#define THREAD_STACK (2 << 20)
/* As in src/run/mod.rs. */
#define MAX_OPEN_FILES 1024

/* The C library's own version of a function, or null if it has none. */
#define NEXT(function)                                                                                                 \
    ({                                                                                                                 \
        static void *found;                                                                                            \
        if (!found) found = dlsym(RTLD_NEXT, #function);                                                               \
        (__typeof__(&function))found;                                                                                  \
    })

/* Its other half is src/run/heap.rs. */
struct heap {
    uint32_t fills, is_watched; /* written by the grader */
    uint32_t blocks[448];       /* those never freed: see blocks.c */
};

/* Which of its changes runs, in a program that holds several. */
struct variant {
    uint32_t slot;
    uint8_t filling[8];
};

#define MAX_TIMERS 600
#define NEVER INT64_MAX
/* Three years. A longer wait never ends. */
#define LONGEST (100000000 * SECOND)

enum timer_kind { SLEEP, TIMEOUT, ALARM };

/* Something that waits for the clock. Its times are those of `schedule.now`. */
struct timer {
    int32_t task; /* the thread that waits, or the process of an alarm; 0 if free, -1 while being filled */
    uint32_t kind;
    int64_t start, deadline, interval;
    uint64_t serial;
};

/* The timers of all the program's threads and processes. Its other half is src/run/clock.rs. */
struct schedule {
    int64_t now;        /* written by the grader, as it rings timers */
    uint64_t is_in_use; /* if not, the program is a lone thread with no timer, whose sleeps need no grader */
    uint64_t serials, drift;
    struct timer timers[MAX_TIMERS]; /* taken from the first on */
};

#define MAX_PERIODS 250

/* From a real time on, the time that had passed on the run's clock. */
struct period {
    int64_t stamp, clock;
};

/* Its other half is src/run/dates.rs. */
struct dates {
    uint64_t count;
    uint64_t is_watched; /* the program changes files, so the grader is to begin a period at the next jump */
    int64_t latest_shown;
    struct period periods[MAX_PERIODS];
};

/* The run's own corner of the machine. Its other half is src/run/surroundings.rs. */
struct surroundings {
    uint64_t refused_call; /* read by the grader: a system call's number, plus one */
    uint64_t has_called_exit, has_unwound, child_signal, group_signal; /* likewise: see endings.c */
    /* Strings, up to an empty one: the scratch folder, the home, what stands for /tmp, this library, then
     * the entries of the real /tmp that keep their meaning. */
    char paths[4056];
};
enum { SCRATCH_PATH, HOME_PATH, TMP_PATH, LIBRARY_PATH, KEPT_PATHS };

/* Shared with the grader and with the program's children, so that all see one clock. */
struct page {
    uint64_t loaded, failed_allocations, rand_calls, srand_calls;  /* read by the grader */
    uint64_t lines_typed, seed, pinned_count, is_template;         /* written by the grader */
    struct variant variant;                                        /* likewise */
    uint64_t root_pid, elapsed, clock_reads, draws;
    uint32_t pinned[MAX_PINNED];
    struct heap heap;
    _Alignas(4096) struct surroundings surroundings;
    _Alignas(4096) struct dates dates;
    _Alignas(4096) struct schedule schedule;
    /* What sanitizers say in children. They write it through the descriptor, whose position the grader sets. */
    _Alignas(4096) char child_report[2 * 4096];
};
_Static_assert(sizeof(struct page) == 11 * 4096, "src/run/seed.rs has the same layout");

INTERNAL extern struct page *page;
/* Whether the grader sees this process's page. */
INTERNAL int is_page_shared(void);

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
/* These two leave it as it is. */
INTERNAL int64_t start_date(void), time_since_start(void);
INTERNAL int64_t nanos_of(const struct timespec *time);
INTERNAL struct timespec timespec_of(int64_t nanos);
/* How far off a date on the program's clock is. */
INTERNAL int64_t nanos_until(clockid_t id, const struct timespec *date);
INTERNAL void skip_time(int64_t nanos);
/* Returns what was left of the sleep, if a signal cut it short. */
INTERNAL int64_t sleep_for(int64_t nanos);
/* Null if the grader cannot ring it. A task has one alarm and one wait at most, so it replaces the last. */
INTERNAL struct timer *set_timer(int32_t task, enum timer_kind kind, int64_t nanos, int64_t interval);
INTERNAL struct timer *timer_of(int32_t task, enum timer_kind kind);
INTERNAL int has_sleeper(void);
/* How often this thread has read the clock since it last waited. */
INTERNAL extern PER_THREAD unsigned readings_in_a_row;
INTERNAL long timed_futex(const long arguments[6]);
INTERNAL void forget_timerfd(int fd);
/* One of `surroundings.paths`, or an empty string. */
INTERNAL const char *own_path(int index);
/* As opposed to an interpreter or a command of the system. */
INTERNAL int is_students_executable(void);
INTERNAL void note_refusal(long call);
INTERNAL void note_exit(int status);
/* In a new child, has its crash reported to the grader. */
INTERNAL void watch_child(void);
INTERNAL extern PER_THREAD int is_first_thread;
/* Those of `main`. */
INTERNAL extern char **program_arguments;
/* To call before the kernel stamps a file. */
INTERNAL void before_change(void);
/* Whether the grader has to see a sleep of this length, for the dates of files. */
INTERNAL int ends_period(int64_t nanos);
struct stat;
struct statx;
INTERNAL void show_dates(struct stat *file), show_statx_dates(struct statx *file);
/* Calls `ftw` or `nftw`, so that the program's visitor sees those dates too. */
INTERNAL int walk(void *function, const char *path, void *visitor, int descriptors, int flags);
/* The room that `place` needs, or 0 if the path stands for itself. */
INTERNAL size_t room_to_place(const char *path);
INTERNAL char *place(const char *path, char *room);
/* What a path of the program's really is. It lasts until the calling function returns. */
#define PLACED(path)                                                                                                   \
    ({                                                                                                                 \
        size_t room = room_to_place(path);                                                                             \
        room ? place(path, __builtin_alloca(room)) : (path);                                                           \
    })
/* A new nameless file, for reading and writing. */
INTERNAL int open_nameless_file(void);
INTERNAL int is_random_device(const char *path);
INTERNAL int open_seeded_file(void);
/* A process id as the program sees it, and the reverse. A negative one is a group's. */
INTERNAL int shown_pid(long pid), real_pid(int pid);
INTERNAL void hide_added_preload(void);
/* Only the first process is watched, since its children share the page. */
INTERNAL void start_watching_blocks(void), stop_watching_blocks(void);
INTERNAL void forget_block(void *block);
