/* Shows the dates of the run's files on the run's clock. The kernel stamps a file with the real time, so the
 * page keeps a list of periods: from this real time on, the clock stood at that. Its other half is src/run/dates.rs. */
#include "page.h"

#include <ftw.h>
#include <sys/stat.h>

/* The files of one period keep their order within this much of the clock. */
#define WINDOW (SECOND / 1000)
/* Of the stamp that the grader puts on the files that it gives. No tick of the kernel falls on it. */
#define GIVEN_AGE (SECOND + 1)

static int64_t real_time(clockid_t id) {
    struct timespec now = {0, 0};
    raw(SYS_clock_gettime, id, (long)&now, 0, 0, 0, 0);
    return nanos_of(&now);
}

static uint64_t period_count(void) { return page->dates.count < MAX_PERIODS ? page->dates.count : MAX_PERIODS; }

int ends_period(int64_t nanos) { return page->dates.is_watched && nanos >= WINDOW; }

/* The grader begins a period when the clock jumps. Readings move it too, which is made up for here. */
void before_change(void) {
    struct dates *dates = &page->dates;
    uint64_t count = period_count();
    if (!count) return;
    dates->is_watched = count < MAX_PERIODS;
    struct period last = dates->periods[count - 1];
    int64_t now = time_since_start(), start = start_date();
    int is_same_second = (start + now) / SECOND == (start + last.clock) / SECOND;
    if (count > 1 && now - last.clock < (is_same_second ? 5 * WINDOW : WINDOW)) return;
    /* No later stamp is below the coarse clock. A date that the program has seen must not change. */
    int64_t stamp = real_time(CLOCK_REALTIME_COARSE);
    if (stamp <= dates->latest_shown) stamp = dates->latest_shown + 1;
    if (stamp < last.stamp || count == 1) stamp = last.stamp;
    uint64_t at = count < MAX_PERIODS ? count : count - 1;
    dates->periods[at] = (struct period){stamp, now};
    __sync_bool_compare_and_swap(&dates->count, count, at + 1);
}

/* A date that is not of this run, as the system's files have or a program sets, stands as it is. */
static struct timespec shown(struct timespec date) {
    struct dates *dates = &page->dates;
    uint64_t count = period_count();
    if (!count || date.tv_sec < 0) return date;
    int64_t stamp = nanos_of(&date), origin = dates->periods[0].stamp;
    if (stamp == origin - GIVEN_AGE) return timespec_of(start_date() - SECOND);
    if (stamp < origin || stamp > real_time(CLOCK_REALTIME)) return date;
    while (count > 1 && dates->periods[count - 1].stamp > stamp) count--;
    if (count == 1) return timespec_of(start_date());
    if (stamp > dates->latest_shown) dates->latest_shown = stamp;
    struct period period = dates->periods[count - 1];
    /* No file is from the future. */
    int64_t ahead = period.clock + WINDOW - time_since_start(), late = stamp - period.stamp;
    if (ahead > 0) __atomic_fetch_add(&page->schedule.drift, ahead, __ATOMIC_RELAXED);
    return timespec_of(start_date() + period.clock + late * WINDOW / (late + SECOND));
}

/* The stamp of a pipe or a terminal moves with the traffic on it, and so must not move the clock. */
static int is_stream(unsigned mode) { return S_ISCHR(mode) || S_ISFIFO(mode) || S_ISSOCK(mode); }

void show_dates(struct stat *file) {
    if (is_stream(file->st_mode)) return;
    file->st_atim = shown(file->st_atim);
    file->st_mtim = shown(file->st_mtim);
    file->st_ctim = shown(file->st_ctim);
}

void show_statx_dates(struct statx *file) {
    struct statx_timestamp *all[] = {&file->stx_atime, &file->stx_btime, &file->stx_ctime, &file->stx_mtime};
    for (int i = 0; i < 4 && !is_stream(file->stx_mode); i++) {
        struct timespec date = shown((struct timespec){all[i]->tv_sec, all[i]->tv_nsec});
        all[i]->tv_sec = date.tv_sec;
        all[i]->tv_nsec = (uint32_t)date.tv_nsec;
    }
}

/* ---- Walks, whose calls of `stat` stay inside the C library ---- */

typedef int (*visitor)(const char *, const struct stat *, int, struct FTW *);
static PER_THREAD visitor programs_visitor;

static int visit(const char *path, const struct stat *file, int kind, struct FTW *position) {
    struct stat copy = *file;
    if (kind != FTW_NS) show_dates(&copy);
    return programs_visitor(path, &copy, kind, position);
}

int walk(void *function, const char *path, void *programs, int descriptors, int flags) {
    visitor outer = programs_visitor;
    programs_visitor = (visitor)programs;
    int result = ((int (*)(const char *, visitor, int, int))function)(path, visit, descriptors, flags);
    programs_visitor = outer;
    return result;
}
