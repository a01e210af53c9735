/* Shows a C value by its type. It follows channel.h. */
struct bareme_void;

static void bareme_put_void(struct bareme_void *nothing) { bareme_put(nothing ? "" : "void"); }
static void bareme_put_float(float value) { bareme_put_real(value, 1); }
static void bareme_put_double(double value) { bareme_put_real(value, 0); }

#define BAREME_SHOW(value) \
    __extension__ _Generic((value), \
        _Bool: bareme_put_bool, char: bareme_put_char, signed char: bareme_put_signed, short: bareme_put_signed, \
        int: bareme_put_signed, long: bareme_put_signed, long long: bareme_put_signed, \
        unsigned char: bareme_put_unsigned, unsigned short: bareme_put_unsigned, unsigned: bareme_put_unsigned, \
        unsigned long: bareme_put_unsigned, unsigned long long: bareme_put_unsigned, \
        float: bareme_put_float, double: bareme_put_double, long double: bareme_put_double, \
        char *: bareme_put_string, const char *: bareme_put_string, struct bareme_void *: bareme_put_void, \
        default: bareme_put_pointer)(value)

#define BAREME_OR_VOID(call) \
    __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(call), void), (call, (struct bareme_void *)0), call)

#define BAREME_VALUE(tag, name, call) \
    __auto_type name = BAREME_OR_VOID(call); \
    BAREME_TELL(tag, name)

/* For a pointer of which a list is expected. */
#define BAREME_ITEMS(tag, name, call, count) \
    __auto_type name = call; \
    bareme_put(name ? tag " {" : tag " NULL"); \
    long bareme_at; \
    for (bareme_at = 0; name && bareme_at < count; bareme_at++) \
        bareme_put(bareme_at ? ", " : ""), BAREME_SHOW(name[bareme_at]); \
    bareme_put(name ? "}\n" : "\n")

#define BAREME_END_OF_CALL \
    if (bareme_keep_reachable) bareme_keep_reachable(__builtin_frame_address(0))

#define BAREME_COMPARE(expression, left, sign, right) __extension__({ \
    __auto_type bareme_left = left; \
    __auto_type bareme_right = right; \
    if (!(bareme_left sign bareme_right)) BAREME_FAIL(expression, bareme_left, bareme_right); \
})

/* The right side is one token, which may be a 0 that stands for a null pointer. */
#define BAREME_COMPARE_WITH(expression, left, sign, right) __extension__({ \
    __auto_type bareme_left = left; \
    if (!(bareme_left sign right)) BAREME_FAIL(expression, bareme_left, right); \
})
