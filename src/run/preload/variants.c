/* Serves a program that holds many edits of itself (src/lang/c/mender/switched.rs): tells it which one to run,
 * or sweeps through thousands of them in one process. The other half of a sweep is src/run/sweep.rs.
 *
 * A sweep only puts back the program's own variables between two calls of `main`, so what it reports is a
 * lead, and never a verdict. */
#include "page.h"

#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Conditions that a run may test before it is taken never to end. This counts work, so that results repeat. */
#define MOST_TURNS 2000000
#define SPARE_TURNS 3000
#define TURNS_TO_START 200
#define MOST_REQUESTED (4 << 20)
#define REPORT_BLOCK (64 << 10)
#define END_OF_TURN '\1'

enum ending { EXITED, WAITING, DIED };

static struct choice {
    int64_t turns_left;
    struct variant variant;
} choice;

/* The variants follow, then each input after its length. */
static struct request {
    uint32_t is_terminal, most_output, work, variants, inputs;
} *request;

/* The output follows. */
static struct report {
    uint32_t ending, work, length;
} report;

static struct {
    int (*main)(int, char **, char **);
    sigjmp_buf back;
    struct page page;
    char *variables, *saved, *reports, *first_input, *input;
    size_t size, reported;
    uint32_t inputs_left, unread;
    int is_watching_exit, has_wall;
} *sweep;

void *variant_choice(void) {
    choice = (struct choice){MOST_TURNS, page->variant};
    return &choice;
}

static void *room(size_t size) {
    long mapped = raw(SYS_mmap, 0, (long)size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == -1) raw(SYS_exit_group, 1, 0, 0, 0, 0, 0);
    return (void *)mapped;
}

/* The program stops at its next condition, outside the C library. */
static void end_as(enum ending ending) {
    if (report.ending == EXITED) report.ending = ending;
    report.work -= (uint32_t)choice.turns_left;
    choice.turns_left = 0;
}

static ssize_t keep_output(void *cookie, const char *bytes, size_t count) {
    (void)cookie;
    if (report.length + count > request->most_output) end_as(DIED);
    if (report.ending == EXITED) {
        memcpy(sweep->reports + sweep->reported + sizeof report + report.length, bytes, count);
        report.length += (uint32_t)count;
    }
    return (ssize_t)count;
}

static ssize_t give_input(void *cookie, char *bytes, size_t count) {
    if (!sweep->unread) {
        if (request->is_terminal) fflush(stdout);
        if (!sweep->inputs_left) {
            if (request->is_terminal) end_as(WAITING);
            return 0;
        }
        if (request->is_terminal) keep_output(cookie, &(char){END_OF_TURN}, 1);
        sweep->inputs_left--;
        memcpy(&sweep->unread, sweep->input, sizeof sweep->unread);
        sweep->input += sizeof sweep->unread;
    }
    if (count > sweep->unread) count = sweep->unread;
    memcpy(bytes, sweep->input, count);
    sweep->input += count;
    sweep->unread -= (uint32_t)count;
    return (ssize_t)count;
}

static void on_crash(int signal) {
    (void)signal;
    end_as(DIED);
    siglongjmp(sweep->back, 1);
}

static void on_leaving(int status, void *unused) {
    (void)status, (void)unused;
    sweep->is_watching_exit = 0;
    siglongjmp(sweep->back, 1);
}

static void catch_crashes(void) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_NODEFER};
    sigaltstack(&(stack_t){.ss_sp = room(REPORT_BLOCK), .ss_size = REPORT_BLOCK}, 0);
    for (size_t at = 0; at < sizeof crashes / sizeof *crashes; at++) sigaction(crashes[at], &action, 0);
}

static FILE *stream(const char *mode, cookie_io_functions_t functions) {
    /* A short buffer shows a flood early. */
    enum { BUFFER = 128 };
    FILE *opened = fopencookie(0, mode, functions);
    __fsetlocking(opened, FSETLOCKING_BYCALLER);
    setvbuf(opened, room(BUFFER), _IOFBF, BUFFER);
    return opened;
}

/* The program itself is the first object. */
static int find_variables(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    size_t start = 0, end = 0;
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        size_t last = part->p_vaddr + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) start = part->p_vaddr, end = last;
        if (part->p_type == PT_GNU_RELRO && last > start) start = last;
    }
    sweep->variables = (char *)(program->dlpi_addr + start);
    sweep->size = end > start ? end - start : 0;
    return 1;
}

static void send_reports(void) {
    for (long sent = 0, count = 0; count >= 0 && sent < (long)sweep->reported; sent += count)
        count = raw(SYS_write, 1, (long)sweep->reports + sent, (long)sweep->reported - sent, 0, 0, 0);
    sweep->reported = 0;
}

/* A page that cannot be written stops an overflow on the stack before it reaches the sweep's own frames. */
__attribute__((noinline)) static void call_main(int count, char **words) {
    enum { WALL = 64 << 10, GAP = 4 * WALL };
    char *gap = __builtin_alloca(GAP);
    if (!sweep->has_wall) sweep->has_wall = !raw(SYS_mprotect, ((long)gap + WALL) & -WALL, WALL, PROT_NONE, 0, 0, 0);
    sweep->main(count, words, 0);
    __asm__ volatile("" : : "r"(gap));
}

/* Returns the turns that it took. */
static uint32_t run_once(struct variant variant, uint32_t turns, int count, char **words) {
    if (page->rand_calls != sweep->page.rand_calls) srandom(1);
    memcpy(page, &sweep->page, offsetof(struct page, pinned));
    memcpy(sweep->variables, sweep->saved, sweep->size);
    sweep->input = sweep->first_input, sweep->inputs_left = request->inputs, sweep->unread = 0;
    __fpurge(stdin), __fpurge(stdout), clearerr(stdin);
    if (!sweep->is_watching_exit) sweep->is_watching_exit = !on_exit(on_leaving, 0);
    choice = (struct choice){turns, variant};
    report = (struct report){EXITED, turns, 0};
    if (!sigsetjmp(sweep->back, 0)) call_main(count, words);
    if (report.ending == EXITED) fflush(stdout);
    end_as(EXITED);
    return report.work;
}

static int sweep_main(int count, char **words, char **environment) {
    (void)environment;
    request = room(MOST_REQUESTED);
    for (long got = 0, more = 1; more > 0; got += more)
        more = raw(SYS_read, 0, (long)request + got, MOST_REQUESTED - got, 0, 0, 0);
    struct variant *variants = (struct variant *)(request + 1);
    sweep->first_input = (char *)(variants + request->variants);
    sweep->reports = room(REPORT_BLOCK + sizeof report + request->most_output);
    stdin = stream("r", (cookie_io_functions_t){.read = give_input});
    stdout = stream("w", (cookie_io_functions_t){.write = keep_output});
    stderr = request->is_terminal ? stdout : stream("w", (cookie_io_functions_t){0});
    catch_crashes();
    dl_iterate_phdr(find_variables, 0);
    sweep->saved = memcpy(room(sweep->size), sweep->variables, sweep->size);
    sweep->page = *page;

    /* An edit may take a few times the turns of the unedited program, or its share of the work. */
    uint32_t turns = run_once((struct variant){0}, MOST_TURNS / 10, count, words);
    turns = SPARE_TURNS + (report.ending == DIED ? 0 : 4 * turns) + request->work / request->variants / 4;
    for (uint64_t at = 0, work = 0; at < request->variants && work < request->work; at++) {
        run_once(variants[at], turns, count, words);
        report.work += TURNS_TO_START + 2 * report.length + (uint32_t)(sweep->size / 64);
        work += report.work;
        memcpy(sweep->reports + sweep->reported, &report, sizeof report);
        sweep->reported += sizeof report + report.length;
        if (sweep->reported >= REPORT_BLOCK) send_reports();
    }
    send_reports();
    return (int)raw(SYS_exit_group, 0, 0, 0, 0, 0, 0);
}

void *main_or_sweep(void *main) {
    if (page->variant.slot != UINT32_MAX) return main;
    sweep = room(sizeof *sweep);
    sweep->main = main;
    return sweep_main;
}
