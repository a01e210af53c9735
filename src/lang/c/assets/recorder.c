/* Prints each step of the student's program among its output, as `lang/recorder.rs` describes. It is built
 * with the student's flags, so it keeps to C89. It reads memory only inside blocks that it knows of. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "recorder.h"

#define MAX_STEPS 5000
#define MAX_BYTES (2L << 20)
#define MAX_ITEMS 20
#define MAX_VALUE 160
#define MAX_POINTERS 4
#define MAX_BLOCKS 512

/* String literals lie between these, which the linker defines. */
extern char __etext, _edata;

static struct block {
    const char *start;
    size_t size;
} blocks[MAX_BLOCKS];
static size_t next_block;

static char step[8192];
static size_t length, value_start;
static long steps, bytes;

static void forget(const char *start, size_t size) {
    size_t i;
    for (i = 0; i < MAX_BLOCKS; i++)
        if (blocks[i].start < start + size && start < blocks[i].start + blocks[i].size) blocks[i].size = 0;
}

static void *note(const void *start, size_t size) {
    size_t i;
    for (i = 0; i < MAX_BLOCKS; i++)
        if (blocks[i].start == start && blocks[i].size == size) return (void *)start;
    if (start) {
        forget(start, size);
        blocks[next_block].start = start;
        blocks[next_block].size = size;
        next_block = (next_block + 1) % MAX_BLOCKS;
    }
    return (void *)start;
}

/* How many bytes can be read from here on. */
static size_t room_at(const char *address) {
    size_t i;
    for (i = 0; i < MAX_BLOCKS; i++)
        if (blocks[i].start <= address && address < blocks[i].start + blocks[i].size)
            return blocks[i].start + blocks[i].size - address;
    return 0;
}

void *bareme_malloc(size_t size) { return note(malloc(size), size); }

void *bareme_calloc(size_t count, size_t size) { return note(calloc(count, size), count * size); }

void *bareme_realloc(void *block, size_t size) {
    forget(block, 1);
    return note(realloc(block, size), size);
}

void bareme_free(void *block) {
    forget(block, 1);
    free(block);
}

static void put(const char *format, ...) {
    char piece[128];
    size_t size;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    size = strlen(piece);
    if (length + size + 1 < sizeof step) {
        memcpy(step + length, piece, size);
        length += size;
    }
}

static int is_full(void) { return length - value_start > MAX_VALUE; }

/* Whether it still holds what gcc or clang fills a variable with, or the grader a new block. */
static int is_unset(const char *address, size_t size) {
    size_t i;
    unsigned char first = *address;
    for (i = 1; i < size; i++)
        if (address[i] != *address) return 0;
    return first == 0xfe || first == 0xaa || first == 0xbe;
}

static void put_char(char c, char quote) {
    if (c == '\n') put("\\n");
    else if (c == '\t') put("\\t");
    else if (c == '\\' || c == quote) put("\\%c", c);
    else if ((unsigned char)c < ' ' || c == 0x7f) put("\\%o", c);
    else put("%c", c);
}

/* Text, if it ends within its array and none of it is unset. */
static int put_text(const char *text, size_t room) {
    const char *end = memchr(text, 0, room), *at;
    if (!end) return 0;
    for (at = text; at < end; at++)
        if ((unsigned char)*at == 0xfe || (at == text && is_unset(at, 1))) return 0;
    put("\"");
    for (at = text; at < end && !is_full(); at++) put_char(*at, '"');
    put(at < end ? "\342\200\246" : "\"");
    return 1;
}

static void put_number(const char *address, long kind, size_t size) {
    union {
        long whole;
        float single;
        double real;
        long double extended;
    } value;
    int spare = 8 * (int)(sizeof(long) - size);
    memset(&value, 0, sizeof value);
    memcpy(&value, address, size);
    if (kind == BAREME_STEP_REAL && size == sizeof(float)) put("%.7g", value.single);
    else if (kind == BAREME_STEP_REAL && size == sizeof(double)) put("%.15g", value.real);
    else if (kind == BAREME_STEP_REAL) put("%.15Lg", value.extended);
    else if (kind == BAREME_STEP_BOOL) put(value.whole ? "true" : "false");
    else if (kind == BAREME_STEP_UNSIGNED) put("%lu", (unsigned long)value.whole);
    else if (kind == BAREME_STEP_SIGNED) put("%ld", (long)((unsigned long)value.whole << spare) >> spare);
    else if (*address < 0) put("%d", *address);
    else {
        put("'");
        put_char(*address, '\'');
        put("'");
    }
}

static void put_value(const char *address, const long *type, int pointers);

static void put_items(const char *first, size_t room, const long *item, int pointers) {
    size_t i, count = item[1] ? room / item[1] : 0;
    if (item[0] == BAREME_STEP_CHAR && put_text(first, room)) return;
    put("[");
    for (i = 0; i < count && i < MAX_ITEMS && !is_full(); i++) {
        if (i) put(", ");
        put_value(first + i * item[1], item, pointers);
    }
    put(i < count ? ", \342\200\246]" : "]");
}

static void put_pointer(const char *target, const long *item, int pointers) {
    size_t room = room_at(target);
    if (!target) {
        put("NULL");
        return;
    }
    put("\342\206\222 ");
    if (!room && item[0] == BAREME_STEP_CHAR && &__etext <= target && target < &_edata) room = strlen(target) + 1;
    if (!pointers || item[0] == BAREME_STEP_OTHER || room < (size_t)item[1]) put("\342\200\246");
    else if (room < 2 * (size_t)item[1]) put_value(target, item, pointers - 1);
    else put_items(target, room, item, pointers - 1);
}

static void put_fields(const char *address, const struct bareme_field *first, int pointers) {
    const struct bareme_field *field;
    put("{");
    for (field = first; field->name && !is_full(); field++) {
        put(field == first ? "%s = " : ", %s = ", field->name);
        put_value(address + field->offset, field->type, pointers);
    }
    put(field->name ? ", \342\200\246}" : "}");
}

static void put_value(const char *address, const long *type, int pointers) {
    size_t size = type[1];
    const char *target;
    /* A small integer may well have been given such a value. */
    int is_small = size <= 2 && (type[0] == BAREME_STEP_SIGNED || type[0] == BAREME_STEP_UNSIGNED);
    if (type[0] == BAREME_STEP_ARRAY) put_items(address, size, type + 2, pointers);
    else if (type[0] == BAREME_STEP_STRUCT) put_fields(address, (const struct bareme_field *)type[2], pointers);
    else if (type[0] == BAREME_STEP_OTHER) put("\342\200\246");
    else if (!is_small && is_unset(address, size)) put("?");
    else if (type[0] != BAREME_STEP_POINTER) put_number(address, type[0], size);
    else {
        memcpy(&target, address, sizeof target);
        put_pointer(target, type + 2, pointers);
    }
}

void bareme_step(int file, int line, const char *function, const struct bareme_watched *variables) {
    const struct bareme_watched *one;
    int saved_errno = errno, is_cut = ++steps > MAX_STEPS || bytes > MAX_BYTES;
    length = 0;
    put(is_cut ? "\001cut" : "\001s\003%d\003%d\003%s", file, line, function);
    /* All of them first, since a pointer may point to a later one. */
    for (one = variables; one->name; one++) note((const void *)one->address, one->type[1]);
    for (one = variables; one->name && !is_cut && length + 8 * MAX_VALUE < sizeof step; one++) {
        put("\003%s\003", one->name);
        value_start = length;
        put_value((const char *)one->address, one->type, MAX_POINTERS);
    }
    step[length++] = '\002';
    bytes += length;
    fwrite(step, 1, length, stdout);
    fflush(stdout);
    if (is_cut) _exit(0);
    errno = saved_errno;
}
