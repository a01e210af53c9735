/* Writes on the channel that src/lang/calls/mod.rs describes, for C and C++. It follows the student's code,
 * and so includes no header and declares no name but its own. The macros are expanded among the student's
 * macros, and so use no word that a student might redefine, such as `int`. */
#ifdef __cplusplus
extern "C" {
#endif
long bareme_syscall(long, ...) __asm__("syscall");
int bareme_snprintf(char *, unsigned long, const char *, ...) __asm__("snprintf");
int bareme_sscanf(const char *, const char *, ...) __asm__("sscanf");
int bareme_fflush(void *) __asm__("fflush");
/* The preloaded library answers these requests, which the C library's own function refuses: see run/preload/blocks.c. */
int bareme_ask_heap(int request, unsigned long *words) __asm__("malloc_info");
#ifdef __cplusplus
}
#endif

enum { BAREME_KEEP = 0x62610001, BAREME_KEEP_STATIC, BAREME_SIZE_OF };
#ifdef __aarch64__
enum { BAREME_READ = 63, BAREME_WRITE = 64, BAREME_CLOSE = 57, BAREME_OPENAT = 56, BAREME_EXIT = 94 };
#else
enum { BAREME_READ = 0, BAREME_WRITE = 1, BAREME_CLOSE = 3, BAREME_OPENAT = 257, BAREME_EXIT = 231 };
#endif
enum { BAREME_MAX_VALUE = 4 << 20, BAREME_MAX_STACK = 6 << 20, BAREME_MAX_VARIABLES = 256, BAREME_BUCKETS = 4096 };

typedef long bareme_long;

/* How the case wants its value shown. `lengths` are those of the lists expected, or -1. */
static struct bareme_manner {
    long lengths[6];
    int watches_output, chars_are_items, prefers_text, shows_addresses;
} bareme_manner;

static long bareme_channel;
static char bareme_buffer[4096];
static unsigned long bareme_buffered, bareme_line_length, bareme_stack_start;
static int bareme_has_single;

/* Opens the channel, and returns the number of the case to run. */
static long bareme_start(void) {
    char digits[16] = {0};
    long number = 0, at, file = bareme_syscall(BAREME_OPENAT, -100L, ".bareme-case", 0L);
    bareme_syscall(BAREME_READ, file, digits, sizeof digits - 1);
    bareme_syscall(BAREME_CLOSE, file);
    for (at = 0; digits[at]; at++) number = 10 * number + digits[at] - '0';
    bareme_channel = bareme_syscall(BAREME_OPENAT, -100L, ".bareme-answer", 0101L, 0600L);
    bareme_stack_start = (unsigned long)__builtin_frame_address(0);
    return number;
}

static void bareme_flush(void) {
    bareme_syscall(BAREME_WRITE, bareme_channel, bareme_buffer, bareme_buffered);
    bareme_buffered = 0;
}

/* The line that is left unfinished says that the value is too large. */
static void bareme_give_up(void) {
    bareme_flush();
    bareme_syscall(BAREME_EXIT, 0L);
}

static void bareme_put_byte(int byte) {
    bareme_buffer[bareme_buffered++] = (char)byte;
    if (++bareme_line_length > BAREME_MAX_VALUE) bareme_give_up();
    if (byte == '\n') bareme_line_length = 0;
    if (byte == '\n' || bareme_buffered == sizeof bareme_buffer) bareme_flush();
}

static void bareme_put(const char *text) {
    while (*text) bareme_put_byte(*text++);
}

static void bareme_open_line(const char *tag) {
    bareme_put(tag);
    bareme_put(" ");
    bareme_flush();
}

static void bareme_close_line(void) { bareme_put(bareme_has_single ? "\nsingle \n" : "\n"); }

static void bareme_mark_output(void) {
    if (!bareme_manner.watches_output) return;
#if defined(_GLIBCXX_IOSTREAM) || defined(_LIBCPP_IOSTREAM)
    std::cout.flush();
#endif
    bareme_fflush(0);
    bareme_syscall(BAREME_WRITE, 1L, "\036\037\036", 3L);
}

static void bareme_put_escaped(char letter, char quote) {
    unsigned char byte = (unsigned char)letter;
    if (byte == '\n' || byte == '\t' || byte == '\\' || byte == quote) {
        bareme_put_byte('\\');
        bareme_put_byte(byte == '\n' ? 'n' : byte == '\t' ? 't' : byte);
    } else if (byte < ' ' || byte == 127 || (quote == '\'' && byte > 127)) {
        bareme_put_byte('\\');
        bareme_put_byte('0' + byte / 64);
        bareme_put_byte('0' + byte / 8 % 8);
        bareme_put_byte('0' + byte % 8);
    } else {
        bareme_put_byte(byte);
    }
}

static void bareme_put_quoted(const char *text, unsigned long length, char quote) {
    unsigned long at;
    bareme_put_byte(quote);
    for (at = 0; at < length; at++) bareme_put_escaped(text[at], quote);
    bareme_put_byte(quote);
}

/* Up to its end, or to that of the array that holds it. */
static void bareme_put_string(const char *text, unsigned long room) {
    unsigned long length = 0;
    while (text && length < room && text[length]) length++;
    if (text) bareme_put_quoted(text, length, '"');
    else bareme_put("NULL");
}

static void bareme_put_digits(__uint128_t number, unsigned base) {
    char digits[40];
    int count = 0;
    do digits[count++] = "0123456789abcdef"[number % base];
    while (number /= base);
    while (count) bareme_put_byte(digits[--count]);
}

static void bareme_put_signed(__int128_t number) {
    if (number < 0) bareme_put("-");
    bareme_put_digits(number < 0 ? -(__uint128_t)number : (__uint128_t)number, 10);
}

/* With the fewest digits that give the same number back. */
static void bareme_put_real(double value, int is_single) {
    char text[40];
    int at, is_whole = 1;
    bareme_has_single |= is_single;
    for (at = is_single ? 6 : 15; at <= 17; at++) {
        double again = 0;
        bareme_snprintf(text, sizeof text, "%.*g", at, value);
        bareme_sscanf(text, "%lf", &again);
        if (is_single ? (float)again == (float)value : again == value) break;
    }
    for (at = 0; text[at]; at++) {
        if (text[at] == ',') text[at] = '.';
        if (text[at] != '-' && (text[at] < '0' || text[at] > '9')) is_whole = 0;
    }
    bareme_put(text);
    if (is_whole) bareme_put(".0");
}

static void bareme_put_complex(double real, double imaginary, int is_single) {
    bareme_put("complex(");
    bareme_put_real(real, is_single);
    bareme_put(", ");
    bareme_put_real(imaginary, is_single);
    bareme_put(")");
}

static void bareme_put_address(unsigned long address) {
    bareme_put(address ? "@" : "NULL");
    if (address) bareme_put_digits(address, 16);
}

/* ---- The variables of the case's setup ---- */

static struct bareme_variable {
    unsigned long start, size;
    int is_array;
} bareme_variables[BAREME_MAX_VARIABLES];
static int bareme_variable_count;

static void bareme_declare(unsigned long start, unsigned long size, int is_array) {
    struct bareme_variable *next = &bareme_variables[bareme_variable_count];
    if (bareme_variable_count == BAREME_MAX_VARIABLES) return;
    next->start = start, next->size = size, next->is_array = is_array;
    bareme_variable_count++;
}

/* The blocks that these bytes lead to are no leak. */
static void bareme_keep(unsigned long start, unsigned long size) {
    unsigned long range[2];
    range[0] = start, range[1] = start + size;
    bareme_ask_heap(BAREME_KEEP, range);
}

static void bareme_keep_variables(void) {
    int at;
    for (at = 0; at < bareme_variable_count; at++) bareme_keep(bareme_variables[at].start, bareme_variables[at].size);
    bareme_ask_heap(BAREME_KEEP_STATIC, 0);
}

/* ---- Pointers ---- */

enum { BAREME_ONE_OBJECT = -1, BAREME_NOT_KNOWN = -2 };

/* How many items of this size a pointer leads to. `wanted` is the length of the list expected, if any, and
 * `wants_lists` says whether its items are lists: if not, it is a structure's fields. */
static long bareme_extent(unsigned long address, unsigned long size, int is_object, long wanted, int wants_lists) {
    unsigned long block = address;
    int at;
    if (bareme_manner.shows_addresses || !size) return BAREME_NOT_KNOWN;
    if (bareme_ask_heap(BAREME_SIZE_OF, &block)) block = 0;
    if (wanted >= 0) return is_object && wanted && (!wants_lists || (wanted > 1 && block == size)) ? BAREME_ONE_OBJECT : wanted;
    for (at = 0; at < bareme_variable_count; at++) {
        struct bareme_variable *one = &bareme_variables[at];
        if (address - one->start >= one->size) continue;
        return one->is_array ? (long)((one->start + one->size - address) / size) : (long)BAREME_ONE_OBJECT;
    }
    return is_object && block < 2 * size ? BAREME_ONE_OBJECT : BAREME_NOT_KNOWN;
}

/* An object that is being shown. Those of one bucket are chained, the latest first. */
struct bareme_visit {
    unsigned long address, size, depth;
    struct bareme_visit *earlier;
};
static struct bareme_visit *bareme_visits[BAREME_BUCKETS];
static unsigned long bareme_depth;

/* Returns 0, having said so, if the object is one of those that lead to it. */
static int bareme_enter(struct bareme_visit *visit, unsigned long address, unsigned long size) {
    struct bareme_visit **bucket = &bareme_visits[address / 16 % BAREME_BUCKETS], *seen;
    if (bareme_stack_start - (unsigned long)__builtin_frame_address(0) > BAREME_MAX_STACK) bareme_give_up();
    for (seen = *bucket; seen; seen = seen->earlier) {
        if (seen->address != address || seen->size != size) continue;
        bareme_put("<cycle ");
        bareme_put_digits(bareme_depth - seen->depth, 10);
        bareme_put(">");
        return 0;
    }
    visit->address = address, visit->size = size, visit->depth = bareme_depth++, visit->earlier = *bucket;
    *bucket = visit;
    bareme_put("&");
    return 1;
}

static void bareme_leave(struct bareme_visit *visit) {
    bareme_visits[visit->address / 16 % BAREME_BUCKETS] = visit->earlier;
    bareme_depth--;
}
