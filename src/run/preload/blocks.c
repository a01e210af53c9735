/* Keeps, in the page, how many blocks are still allocated from each place in the program. The grader reads
 * that once the run is over, however it ended. Blocks that the C library takes for itself are not counted. */
#include "page.h"

#include <elf.h>
#include <linux/mman.h>
#include <malloc.h>
#include <string.h>
#include <sys/auxv.h>

/* The table then takes 4 MiB of the program's memory. Further blocks go uncounted. */
#define MOST_SLOTS ((size_t)1 << 19)
#define FIRST_SLOTS 256
#define MAIN_STACK ((uintptr_t)8 << 20)
/* A slot holds a block's address, and in its top byte the block's site. */
#define SITE_SHIFT 56
#define ADDRESS(slot) ((slot) & (((uintptr_t)1 << SITE_SHIFT) - 1))

extern void *__libc_stack_end __attribute__((weak));

static uintptr_t first_table[FIRST_SLOTS], *table = first_table;
static size_t slots = FIRST_SLOTS, used;
static uintptr_t base, code_start, code_end, data_start, data_end;
static char lock;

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

static size_t home_of(uintptr_t address) { return (address >> 4) * 0x9e3779b97f4a7c15u >> 32 & (slots - 1); }

/* Where the block is, or else the free slot where it would go. */
static size_t slot_of(uintptr_t address) {
    size_t at = home_of(address);
    while (table[at] && ADDRESS(table[at]) != address) at = (at + 1) & (slots - 1);
    return at;
}

static uintptr_t *new_words(size_t count) {
    int kept = errno;
    long mapped = raw(SYS_mmap, 0, (long)(count * sizeof *table), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = kept;
    return mapped == -1 ? NULL : (uintptr_t *)mapped;
}

static int has_room(void) {
    if (used < slots / 2) return 1;
    uintptr_t *old = table, *larger = slots < MOST_SLOTS ? new_words(2 * slots) : NULL;
    if (!larger) return 0;
    size_t old_slots = slots;
    table = larger;
    slots *= 2;
    for (size_t i = 0; i < old_slots; i++)
        if (old[i]) table[slot_of(ADDRESS(old[i]))] = old[i];
    if (old != first_table) raw(SYS_munmap, (long)old, (long)(old_slots * sizeof *old), 0, 0, 0, 0);
    return 1;
}

/* The site of these calls. Once all are taken, one with the same first call will do, or else the last. */
static size_t site_of(const uint32_t calls[SITE_DEPTH]) {
    size_t spare = SITES, alike = SITES - 1;
    for (size_t i = 0; i < SITES; i++) {
        struct site *site = &page->heap.sites[i];
        if (site->calls[0] == calls[0] && !memcmp(site->calls, calls, sizeof site->calls)) return i;
        if (site->calls[0] == calls[0]) alike = i;
        if (!site->blocks && spare == SITES) spare = i;
        if (!site->calls[0]) break;
    }
    if (spare == SITES) return alike;
    memcpy(page->heap.sites[spare].calls, calls, sizeof page->heap.sites[spare].calls);
    return spare;
}

void *watch_block(void *block, void *caller, void *frame) {
    if (!block || !is_own_code((uintptr_t)caller)) return block;
    /* One byte back from where each call returns, which is within its line. */
    uint32_t calls[SITE_DEPTH] = {(uint32_t)((uintptr_t)caller - base - 1)};
    /* Optimised code may keep anything in its frame pointer, so only the main stack is read. */
    uintptr_t *at = frame, top = &__libc_stack_end ? (uintptr_t)__libc_stack_end : 0;
    for (size_t depth = 1; depth < SITE_DEPTH && top - (uintptr_t)at < MAIN_STACK; depth++) {
        if (at[0] <= (uintptr_t)at || at[0] > top - 16 || at[0] % 8) break;
        at = (uintptr_t *)at[0];
        if (!is_own_code(at[1])) break;
        calls[depth] = (uint32_t)(at[1] - base - 1);
    }
    take_lock();
    if (has_room() && !table[slot_of((uintptr_t)block)]) {
        size_t site = site_of(calls);
        table[slot_of((uintptr_t)block)] = (uintptr_t)block | site << SITE_SHIFT;
        page->heap.sites[site].blocks++;
        used++;
    }
    release_lock();
    return block;
}

/* Returns whether it was there. */
static int remove_block(uintptr_t address) {
    size_t hole = slot_of(address);
    if (!table[hole]) return 0;
    page->heap.sites[table[hole] >> SITE_SHIFT].blocks--;
    used--;
    /* Each later entry moves up, unless that would put it before its home. */
    for (size_t at = (hole + 1) & (slots - 1); table[at]; at = (at + 1) & (slots - 1)) {
        if (((at - home_of(ADDRESS(table[at]))) & (slots - 1)) < ((at - hole) & (slots - 1))) continue;
        table[hole] = table[at];
        hole = at;
    }
    table[hole] = 0;
    return 1;
}

void forget_block(void *block) {
    if (!block || !code_end) return;
    take_lock();
    remove_block((uintptr_t)block);
    release_lock();
}

static size_t scan(uintptr_t start, uintptr_t end, uintptr_t *found, size_t count) {
    for (uintptr_t at = (start + 7) & ~(uintptr_t)7; at + 8 <= end && used; at += 8) {
        uintptr_t word = *(uintptr_t *)at;
        if (word && remove_block(word)) found[count++] = word;
    }
    return count;
}

/* Forgets the blocks that the caller's frame and the program's variables still lead to. A function test
 * calls this as it ends: what it built and left standing is not lost. */
void bareme_keep_reachable(void *frame) {
    if (!code_end || !used) return;
    take_lock();
    uintptr_t *found = new_words(used);
    if (found) {
        size_t count = scan((uintptr_t)__builtin_frame_address(0), (uintptr_t)frame, found, 0);
#ifdef __aarch64__
        /* There, a function's variables lie above its frame record, up to its caller's. */
        count = scan((uintptr_t)frame, *(uintptr_t *)frame, found, count);
#endif
        count = scan(data_start, data_end, found, count);
        while (count) {
            uintptr_t block = found[--count];
            count = scan(block, block + malloc_usable_size((void *)block), found, count);
        }
    }
    release_lock();
}
