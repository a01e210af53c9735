/* Keeps the blocks that the program has allocated and not freed, each with the calls that led there, and
 * lists them in the page as the program exits. Those that the C library takes for itself do not count.
 * Its other half is src/run/heap.rs. */
#include "blocks.h"

#include <elf.h>
#include <linux/mman.h>
#include <malloc.h>
#include <string.h>
#include <sys/auxv.h>

/* The table then takes 8 MiB of the program's memory. Further blocks go uncounted. */
#define MOST_SLOTS ((size_t)1 << 19)
#define FIRST_SLOTS 256
#define MAIN_STACK ((uintptr_t)8 << 20)
#define MOST_ORIGINS 1024
/* A `make_shared` goes through a dozen of the library's functions before it allocates. */
#define MOST_CALLS 32
#define MOST_REPEATS 4
#define LIST_WORDS (sizeof page->heap.blocks / sizeof *page->heap.blocks)
#define IS_STREAM ((uint32_t)1 << 31)

/* As in src/lang/c/calls/assets/channel.h. */
enum { KEEP = 0x62610001, KEEP_STATIC, SIZE_OF };

struct block {
    uintptr_t address;
    uint32_t size;
    uint16_t origin;
    uint8_t kind;
    /* The program can still reach it, at a point where that makes it no leak. */
    uint8_t is_kept;
};

/* The calls that lead to an allocation, from the innermost. The first origin has none, and serves once all are taken. */
struct origin {
    uint32_t depth, calls[MOST_CALLS];
};

extern void *__libc_stack_end __attribute__((weak));

static struct block first_table[FIRST_SLOTS], *table = first_table;
static size_t slots = FIRST_SLOTS, used;
static struct origin origins[MOST_ORIGINS];
static size_t origin_count = 1;
static uint16_t origin_by_hash[2 * MOST_ORIGINS];
static uintptr_t base, code_start, code_end, data_start, data_end;
static char lock;
/* The blocks' addresses in order, then as much room for those still to be scanned. Null once a block is added. */
static uintptr_t *sorted;
static size_t sorted_count;

static uintptr_t stack_top(void) { return &__libc_stack_end ? (uintptr_t)__libc_stack_end : 0; }

void start_watching_blocks(void) {
    const Elf64_Phdr *headers = (const Elf64_Phdr *)getauxval(AT_PHDR);
    for (size_t i = 0; i < getauxval(AT_PHNUM); i++) {
        const Elf64_Phdr *part = &headers[i];
        if (part->p_type == PT_PHDR) base = (uintptr_t)headers - part->p_vaddr;
        if (part->p_type != PT_LOAD) continue;
        uintptr_t start = base + part->p_vaddr, end = start + part->p_memsz;
        if (part->p_flags & PF_X) code_start = start, code_end = end;
        if (part->p_flags & PF_W) data_start = start, data_end = end;
    }
}

void stop_watching_blocks(void) { code_start = code_end = 0; }

static int is_own_code(uintptr_t address) { return address >= code_start && address < code_end; }

static void take_lock(void) {
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) raw(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
}

static void release_lock(void) { __atomic_clear(&lock, __ATOMIC_RELEASE); }

static void *map(size_t size) {
    int kept = errno;
    long mapped = raw(SYS_mmap, 0, (long)size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = kept;
    return mapped == -1 ? NULL : (void *)mapped;
}

static void unmap(void *start, size_t size) { raw(SYS_munmap, (long)start, (long)size, 0, 0, 0, 0); }

/* ---- The table of blocks ---- */

static size_t home_of(uintptr_t address) { return (address >> 4) * 0x9e3779b97f4a7c15u >> 32 & (slots - 1); }

/* Where the block is, or else the free slot where it would go. */
static struct block *slot_of(uintptr_t address) {
    size_t at = home_of(address);
    while (table[at].address && table[at].address != address) at = (at + 1) & (slots - 1);
    return &table[at];
}

static int has_room(void) {
    if (used < slots / 2) return 1;
    struct block *old = table, *larger = slots < MOST_SLOTS ? map(2 * slots * sizeof *table) : NULL;
    if (!larger) return 0;
    size_t old_slots = slots;
    table = larger;
    slots *= 2;
    for (size_t i = 0; i < old_slots; i++)
        if (old[i].address) *slot_of(old[i].address) = old[i];
    if (old != first_table) unmap(old, old_slots * sizeof *old);
    return 1;
}

/* Each call once, so that a recursive function has few origins. */
static void trace(struct origin *origin, uintptr_t caller, uintptr_t *frame) {
    /* One byte back from where each call returns, which is within its line. */
    origin->calls[0] = (uint32_t)(caller - base - 1);
    origin->depth = 1;
    /* Optimised code may keep anything in its frame pointer, so only the main stack is read. */
    uintptr_t top = stack_top(), below = (uintptr_t)__builtin_frame_address(0);
    if (top - below >= MAIN_STACK) return;
    for (int repeats = 0; origin->depth < MOST_CALLS && repeats < MOST_REPEATS; below = (uintptr_t)frame, frame = (uintptr_t *)frame[0]) {
        if ((uintptr_t)frame <= below || (uintptr_t)frame > top - 16 || (uintptr_t)frame % 8 || !is_own_code(frame[1])) break;
        uint32_t call = (uint32_t)(frame[1] - base - 1), at = 0;
        while (at < origin->depth && origin->calls[at] != call) at++;
        if (at < origin->depth) repeats++;
        else origin->calls[origin->depth++] = call;
    }
}

static uint16_t number_of(const struct origin *origin) {
    size_t size = (1 + origin->depth) * sizeof(uint32_t), hash = 0;
    for (uint32_t i = 0; i < origin->depth; i++) hash = (hash + origin->calls[i]) * 0x9e3779b97f4a7c15u;
    for (hash >>= 32;; hash++) {
        uint16_t *known = &origin_by_hash[hash % (2 * MOST_ORIGINS)];
        if (!*known && origin_count < MOST_ORIGINS) memcpy(&origins[*known = (uint16_t)origin_count++], origin, size);
        if (!*known || !memcmp(&origins[*known], origin, size)) return *known;
    }
}

void *watch(void *block, size_t size, enum block_kind kind, void *caller, void *frame) {
    if (!block || !is_own_code((uintptr_t)caller)) return block;
    struct origin origin;
    trace(&origin, (uintptr_t)caller, frame);
    take_lock();
    if (has_room() && !slot_of((uintptr_t)block)->address) {
        *slot_of((uintptr_t)block) = (struct block){(uintptr_t)block, (uint32_t)size, number_of(&origin), (uint8_t)kind, 0};
        page->heap.blocks[0] = (uint32_t)++used;
        if (sorted) unmap(sorted, 2 * sorted_count * sizeof *sorted);
        sorted = NULL;
    }
    release_lock();
    return block;
}

void forget_block(void *block) {
    if (!block || !code_end) return;
    take_lock();
    size_t hole = (size_t)(slot_of((uintptr_t)block) - table);
    if (table[hole].address) {
        page->heap.blocks[0] = (uint32_t)--used;
        /* Each later entry moves up, unless that would put it before its home. */
        for (size_t at = (hole + 1) & (slots - 1); table[at].address; at = (at + 1) & (slots - 1)) {
            if (((at - home_of(table[at].address)) & (slots - 1)) < ((at - hole) & (slots - 1))) continue;
            table[hole] = table[at];
            hole = at;
        }
        table[hole].address = 0;
    }
    release_lock();
}

/* ---- What can still be reached ---- */

/* Shell's sort, since `qsort` allocates. */
static int sort_blocks(void) {
    if (sorted || !(sorted = map(2 * used * sizeof *sorted))) return sorted != NULL;
    sorted_count = 0;
    for (size_t i = 0; i < slots; i++)
        if (table[i].address) sorted[sorted_count++] = table[i].address;
    for (size_t gap = sorted_count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (size_t i = gap; i < sorted_count; i++) {
            uintptr_t address = sorted[i];
            size_t at = i;
            for (; at >= gap && sorted[at - gap] > address; at -= gap) sorted[at] = sorted[at - gap];
            sorted[at] = address;
        }
    }
    return 1;
}

/* A pointer may lead inside its block, or just past its end. */
static struct block *block_around(uintptr_t word) {
    size_t low = 0, high = sorted_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sorted[middle] <= word) low = middle + 1;
        else high = middle;
    }
    struct block *block = low ? slot_of(sorted[low - 1]) : NULL;
    return block && block->address && word - block->address <= block->size ? block : NULL;
}

static void keep_reachable(uintptr_t start, uintptr_t end, int only_objects) {
    if (!code_end) return;
    take_lock();
    size_t waiting = 0;
    while (used && sort_blocks()) {
        for (uintptr_t at = (start + 7) & ~(uintptr_t)7; at + 8 <= end; at += 8) {
            struct block *block = block_around(*(uintptr_t *)at);
            if (!block || block->is_kept || (only_objects && block->kind != NEW)) continue;
            block->is_kept = 1;
            sorted[sorted_count + waiting++] = block->address;
        }
        if (!waiting) break;
        start = sorted[sorted_count + --waiting];
        /* A block that was asked too small may hold its pointers past its end, which is another fault. */
        end = start + (slot_of(start)->size ? malloc_usable_size((void *)start) : 0);
    }
    release_lock();
}

void keep_objects_on_stack(void *caller, void *frame) {
    if (is_own_code((uintptr_t)caller) && stack_top() - (uintptr_t)frame < MAIN_STACK) keep_reachable((uintptr_t)frame, stack_top(), 1);
}

/* The harness of `calls` asks through a function of the C library, which refuses such requests: it then
 * links, and runs, with or without this library. */
int malloc_info(int request, FILE *argument) {
    uintptr_t *words = (uintptr_t *)argument;
    if (request == KEEP) {
        keep_reachable(words[0], words[1], 0);
    } else if (request == KEEP_STATIC) {
        keep_reachable(data_start, data_end, 0);
    } else if (request == SIZE_OF) {
        take_lock();
        words[0] = slot_of(words[0])->address ? slot_of(words[0])->size : 0;
        release_lock();
    } else {
        return NEXT(malloc_info)(request, argument);
    }
    return 0;
}

/* ---- The list ---- */

/* It runs after the program's own destructors. The first word, which is kept up to date for `_exit`, counts
 * the blocks. Then come, for each origin, its count, its depth and its calls. */
__attribute__((destructor)) static void list_blocks(void) {
    static uint32_t counts[MOST_ORIGINS];
    if (!code_end || !used) return;
    take_lock();
    uint32_t *words = page->heap.blocks, at = 1;
    words[0] = 0;
    for (size_t i = 0; i < slots; i++) {
        if (!table[i].address || table[i].is_kept) continue;
        counts[table[i].origin] = (counts[table[i].origin] + 1) | (table[i].kind == STREAM ? IS_STREAM : 0);
        words[0]++;
    }
    for (size_t i = 0; i < origin_count; i++) {
        if (!counts[i] || at + 2 + origins[i].depth > LIST_WORDS) continue;
        words[at] = counts[i];
        memcpy(&words[at + 1], &origins[i], (1 + origins[i].depth) * sizeof *words);
        at += 2 + origins[i].depth;
    }
    stop_watching_blocks();
    release_lock();
}
