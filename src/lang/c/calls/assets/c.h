/* Shows a C value from a description of its type, which the compiler works out. It follows channel.h.
 * What follows it defines the student's structures: BAREME_STRUCTURE_OF, BAREME_IS_STRUCTURE_POINTER, bareme_show_fields. */
struct bareme_void;
typedef _Bool bareme_bool;
typedef char bareme_char;
typedef int bareme_i32;
typedef long long bareme_i64;
typedef unsigned char bareme_u8;
typedef unsigned short bareme_u16;
typedef unsigned bareme_u32;
typedef unsigned long bareme_ulong;
typedef unsigned long long bareme_u64;
typedef float bareme_f32;
typedef double bareme_f64;

enum {
    BAREME_UNSEEN, BAREME_VOID, BAREME_BOOL, BAREME_CHAR, BAREME_SIGNED, BAREME_UNSIGNED, BAREME_REAL, BAREME_COMPLEX,
    BAREME_ARRAY, BAREME_POINTER, BAREME_ADDRESS, BAREME_FIRST_STRUCTURE
};

/* That of an array or a pointer is followed by that of its items. */
struct bareme_type {
    int kind;
    unsigned long size;
};

#define BAREME_IS(T, U) __builtin_types_compatible_p(T, U)
#define BAREME_ANY(T) (*(T *)0)
#define BAREME_CLASS(T) __builtin_classify_type(BAREME_ANY(T))
#define BAREME_IS_ARRAY(T) (BAREME_CLASS(T) == 5 && !BAREME_IS(T, __typeof__(((void)0, BAREME_ANY(T)))))
#define BAREME_POINTS_TO(T, U) (BAREME_IS(T, U *) || BAREME_IS(T, __const U *))
/* What any other pointer leads to may have no size. */
#define BAREME_IS_FOLLOWED(T) \
    (BAREME_POINTS_TO(T, bareme_char) || BAREME_POINTS_TO(T, bareme_i32) || BAREME_POINTS_TO(T, bareme_long) || \
     BAREME_POINTS_TO(T, bareme_i64) || BAREME_POINTS_TO(T, bareme_u8) || BAREME_POINTS_TO(T, bareme_u32) || \
     BAREME_POINTS_TO(T, bareme_f32) || BAREME_POINTS_TO(T, bareme_f64) || BAREME_IS_STRUCTURE_POINTER(T))
#define BAREME_IS_UNSIGNED(T) \
    (BAREME_IS(T, bareme_u8) || BAREME_IS(T, bareme_u16) || BAREME_IS(T, bareme_u32) || BAREME_IS(T, bareme_ulong) || \
     BAREME_IS(T, bareme_u64) || BAREME_IS(T, __uint128_t))
#define BAREME_KIND(T, has_items) \
    (BAREME_IS(T, struct bareme_void *) ? BAREME_VOID \
     : BAREME_IS(T, bareme_bool)        ? BAREME_BOOL \
     : BAREME_IS(T, bareme_char)        ? BAREME_CHAR \
     : BAREME_IS_UNSIGNED(T)            ? BAREME_UNSIGNED \
     : BAREME_CLASS(T) < 5              ? BAREME_SIGNED \
     : BAREME_CLASS(T) == 8             ? BAREME_REAL \
     : BAREME_CLASS(T) == 9             ? BAREME_COMPLEX \
     : BAREME_CLASS(T) != 5             ? BAREME_STRUCTURE_OF(T) \
     : !(has_items)                     ? BAREME_ADDRESS \
     : BAREME_IS_ARRAY(T)               ? BAREME_ARRAY \
                                        : BAREME_POINTER)

/* Declares the type of a level's items, or `char` if it has none. */
#define BAREME_LEVEL(this, next, is_list) \
    enum { bareme_has_items_##this = BAREME_IS_ARRAY(bareme_level_##this) || BAREME_IS_FOLLOWED(bareme_level_##this) || \
                                     ((is_list) && BAREME_CLASS(bareme_level_##this) == 5) }; \
    typedef __typeof__(__builtin_choose_expr(bareme_has_items_##this, BAREME_ANY(bareme_level_##this), "")[0]) bareme_level_##next;
#define BAREME_ROW(this) {BAREME_KIND(bareme_level_##this, bareme_has_items_##this), sizeof(bareme_level_##this)}

/* Declares `bareme_types` for the type `bareme_level_0`. `depth` is how deep the lists expected go. */
#define BAREME_DESCRIBE(storage, depth) \
    BAREME_LEVEL(0, 1, depth > 0) BAREME_LEVEL(1, 2, depth > 1) BAREME_LEVEL(2, 3, depth > 2) BAREME_LEVEL(3, 4, depth > 3) \
    storage struct bareme_type bareme_types[] = {BAREME_ROW(0), BAREME_ROW(1), BAREME_ROW(2), BAREME_ROW(3), {BAREME_UNSEEN, 1}};

static const long bareme_no_lengths[] = {-1, -1, -1, -1, -1, -1};
static void bareme_show_fields(int kind, const char *at);
static void bareme_show(const char *at, const struct bareme_type *type, const long *lengths);

static void bareme_show_items(const char *at, long count, const struct bareme_type *type, const long *lengths) {
    long nth;
    bareme_put("{");
    for (nth = 0; nth < count; nth++) {
        if (nth) bareme_put(", ");
        bareme_show(at + nth * (long)type->size, type, lengths);
    }
    bareme_put("}");
}

static void bareme_show_pointer(const char *target, const struct bareme_type *type, const long *lengths) {
    struct bareme_visit visit;
    long count = BAREME_NOT_KNOWN;
    if (target) count = bareme_extent((unsigned long)target, type->size, type->kind >= BAREME_FIRST_STRUCTURE, lengths[0], lengths[1] >= 0);
    if (type->kind == BAREME_CHAR && lengths[0] < 0 && !bareme_manner.shows_addresses) {
        bareme_put_string(target, -1UL);
    } else if (count == BAREME_NOT_KNOWN) {
        bareme_put_address((unsigned long)target);
    } else if (bareme_enter(&visit, (unsigned long)target, type->size)) {
        if (count == BAREME_ONE_OBJECT) bareme_show(target, type, bareme_no_lengths);
        else bareme_show_items(target, count, type, lengths + 1);
        bareme_leave(&visit);
    }
}

static __uint128_t bareme_bits(const char *at, unsigned long size, int is_signed) {
    __uint128_t bits = is_signed && at[size - 1] & 0x80 ? ~(__uint128_t)0 : 0;
    while (size) bits = bits << 8 | (unsigned char)at[--size];
    return bits;
}

static double bareme_real(const char *at, unsigned long size) {
    return size == sizeof(float) ? *(const float *)at : size == sizeof(double) ? *(const double *)at : (double)*(const long double *)at;
}

static void bareme_show_scalar(const char *at, int kind, unsigned long size) {
    switch (kind) {
    case BAREME_VOID: bareme_put("void\nvoid "); break;
    case BAREME_BOOL: bareme_put(*at ? "true" : "false"); break;
    case BAREME_CHAR: bareme_put_quoted(at, 1, '\''); break;
    case BAREME_SIGNED: bareme_put_signed((__int128_t)bareme_bits(at, size, 1)); break;
    case BAREME_UNSIGNED: bareme_put_digits(bareme_bits(at, size, 0), 10); break;
    case BAREME_REAL: bareme_put_real(bareme_real(at, size), size == sizeof(float)); break;
    case BAREME_COMPLEX: bareme_put_complex(bareme_real(at, size / 2), bareme_real(at + size / 2, size / 2), size == 2 * sizeof(float)); break;
    case BAREME_ADDRESS: bareme_put_address((unsigned long)bareme_bits(at, sizeof at, 0)); break;
    default: bareme_put("<object>");
    }
}

static void bareme_show(const char *at, const struct bareme_type *type, const long *lengths) {
    if (type->kind >= BAREME_FIRST_STRUCTURE) bareme_show_fields(type->kind, at);
    else if (type->kind == BAREME_POINTER) bareme_show_pointer((const char *)(unsigned long)bareme_bits(at, sizeof at, 0), type + 1, lengths);
    else if (type->kind != BAREME_ARRAY) bareme_show_scalar(at, type->kind, type->size);
    else if (type[1].kind == BAREME_CHAR && !bareme_manner.chars_are_items) bareme_put_string(at, type->size);
    else bareme_show_items(at, type[1].size ? (long)(type->size / type[1].size) : 0, type + 1, lengths + 1);
}

/* `copy` holds the value, or for an array its address. */
static void bareme_tell(const char *tag, const void *copy, const struct bareme_type *type) {
    const char *at = type->kind == BAREME_ARRAY ? *(const char *const *)copy : (const char *)copy;
    bareme_open_line(tag);
    bareme_show(at, type, bareme_manner.lengths);
    bareme_close_line();
    bareme_keep((unsigned long)at, type->size);
}

#define BAREME_FIELD(lead, name) { \
    typedef __typeof__(bareme_it->name) bareme_level_0; \
    BAREME_DESCRIBE(static const, 0) \
    bareme_put(lead); \
    bareme_show((const char *)&bareme_it->name, bareme_types, bareme_no_lengths); \
}
#define BAREME_BIT_FIELD(lead, name) bareme_put(lead), bareme_put_signed(bareme_it->name);

#define BAREME_VARIABLE(name) { \
    typedef __typeof__(name) bareme_level_0; \
    bareme_declare((bareme_ulong)&name, sizeof name, BAREME_IS_ARRAY(bareme_level_0)); \
}

#define BAREME_OR_VOID(value) \
    __builtin_choose_expr(BAREME_IS(__typeof__(value), void), (value, (struct bareme_void *)0), value)

/* Its block stays open, since the value may point into a compound literal. */
#define BAREME_VALUE(tag, value, depth, afterwards) { \
    __auto_type bareme_copy = BAREME_OR_VOID(value); \
    typedef __typeof__(BAREME_OR_VOID(value)) bareme_level_0; \
    BAREME_DESCRIBE(, depth) \
    afterwards; \
    bareme_tell(tag, &bareme_copy, bareme_types);
#define BAREME_LIKE(value) (__typeof__(value))
