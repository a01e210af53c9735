/* Comes before a student's C or C++ in a build for function tests. It includes nothing of the C library,
 * whose names the student may have taken. Its other half is src/judge/functions/answer.rs. */
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C" {
#endif
long bareme_syscall(long, ...) __asm__("syscall");
/* In the preloaded library: what this frame can still reach is no leak. */
void bareme_keep_reachable(void *frame) __attribute__((weak));
#ifdef __cplusplus
}
#endif

#define BAREME_HERE (-100L)
#define BAREME_MAX_TEXT 65536

static long bareme_channel;

/* Opens the channel, and returns the number of the case to run. */
static long bareme_start(void) {
    char digits[16] = {0};
    long number = 0, at, file = bareme_syscall(SYS_openat, BAREME_HERE, ".bareme-case", 0L);
    bareme_syscall(SYS_read, file, digits, sizeof digits - 1);
    bareme_syscall(SYS_close, file);
    for (at = 0; digits[at]; at++) number = 10 * number + digits[at] - '0';
    bareme_channel = bareme_syscall(SYS_openat, BAREME_HERE, ".bareme-answer", 0101L, 0600L);
    return number;
}

static void bareme_put(const char *text) {
    unsigned long length = 0;
    while (text[length]) length++;
    bareme_syscall(SYS_write, bareme_channel, text, length);
}

static void bareme_put_quoted(const char *text, unsigned long length, char quote) {
    char piece[256];
    unsigned long at, filled = 0;
    piece[filled++] = quote;
    for (at = 0; at < length && at < BAREME_MAX_TEXT; at++) {
        unsigned char byte = (unsigned char)text[at];
        if (byte == '\n' || byte == '\t' || byte == '\\' || byte == quote) {
            piece[filled++] = '\\';
            piece[filled++] = byte == '\n' ? 'n' : byte == '\t' ? 't' : (char)byte;
        } else if (byte < ' ' || byte == 127 || (quote == '\'' && byte > 127)) {
            filled += (unsigned long)__builtin_snprintf(piece + filled, 5, "\\%03o", byte);
        } else {
            piece[filled++] = (char)byte;
        }
        if (filled > sizeof piece - 8) {
            piece[filled] = 0;
            bareme_put(piece);
            filled = 0;
        }
    }
    piece[filled++] = quote;
    piece[filled] = 0;
    bareme_put(piece);
}

static void bareme_put_bool(int value) { bareme_put(value ? "true" : "false"); }

static void bareme_put_char(char value) { bareme_put_quoted(&value, 1, '\''); }

static void bareme_put_signed(long long value) {
    char text[32];
    __builtin_snprintf(text, sizeof text, "%lld", value);
    bareme_put(text);
}

static void bareme_put_unsigned(unsigned long long value) {
    char text[32];
    __builtin_snprintf(text, sizeof text, "%llu", value);
    bareme_put(text);
}

/* With the fewest digits that give the same number back. */
static void bareme_put_real(double value, int is_float) {
    char text[40];
    int digits, is_whole = 1;
    for (digits = 6; digits <= 17; digits++) {
        double again = 0;
        __builtin_snprintf(text, sizeof text, "%.*g", digits, value);
        __builtin_sscanf(text, "%lf", &again);
        if (is_float ? (float)again == (float)value : again == value) break;
    }
    for (digits = 0; text[digits]; digits++) {
        if (text[digits] == ',') text[digits] = '.';
        if (text[digits] != '-' && (text[digits] < '0' || text[digits] > '9')) is_whole = 0;
    }
    bareme_put(text);
    if (is_whole) bareme_put(".0");
}

static void bareme_put_pointer(const volatile void *pointer) {
    char text[32];
    __builtin_snprintf(text, sizeof text, "@%p", (const void *)pointer);
    bareme_put(pointer ? text : "NULL");
}

static void bareme_put_string(const char *text) {
    unsigned long length = 0;
    while (text && length < BAREME_MAX_TEXT && text[length]) length++;
    if (text) bareme_put_quoted(text, length, '"');
    else bareme_put("NULL");
}

static void bareme_put_assertion(const char *expression) {
    bareme_put("assertion ");
    bareme_put(expression);
    bareme_put("\n");
}

static void bareme_stop(void) { bareme_syscall(SYS_exit_group, 0L); }

static int bareme_same_strings(const char *one, const char *other) {
    while (one && other && *one && *one == *other) one++, other++;
    return one && other && *one == *other;
}

#define BAREME_TELL(tag, value) (bareme_put(tag " "), BAREME_SHOW(value), bareme_put("\n"))
#define BAREME_FAIL(expression, left, right) \
    (bareme_put_assertion(expression), BAREME_TELL("left", left), BAREME_TELL("right", right), bareme_stop())
#define BAREME_ASSERT(...) ((__VA_ARGS__) ? (void)0 : (bareme_put_assertion(#__VA_ARGS__), bareme_stop()))

static void bareme_compare_strings(const char *expression, const char *left, const char *right) {
    if (bareme_same_strings(left, right)) return;
    bareme_put_assertion(expression);
    bareme_put("left ");
    bareme_put_string(left);
    bareme_put("\nright ");
    bareme_put_string(right);
    bareme_put("\n");
    bareme_stop();
}
