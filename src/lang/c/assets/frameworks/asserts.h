/* What a plain file of tests gets in the place of `assert`. It comes before the student's code. */
#include "channel.h"

#ifdef __cplusplus
extern "C" {
#endif
void bareme_register(const char *name, void (*test)(void));
void bareme_set_up(void);
void bareme_tear_down(void);
/* Adds a value to the event. `type` is a letter, as in `asserts.c`. */
void bareme_show(int type, ...);
void bareme_same_strings(const char *text, const char *left, const char *right);
#ifdef __cplusplus
}
#endif

#define BAREME_TEST(id, name, test) \
    static void bareme_call_##id(void) { test(); } \
    __attribute__((constructor)) static void bareme_add_##id(void) { bareme_register(name, bareme_call_##id); }

#define BAREME_FAIL(kind, text) (bareme_problem(kind), bareme_field(text), bareme_leave())
#define BAREME_EXIT(...) BAREME_FAIL("failed", "exit(" #__VA_ARGS__ ")")
#define BAREME_ASSERT(...) ((__VA_ARGS__) ? (void)0 : BAREME_FAIL("assertion", #__VA_ARGS__))

#define BAREME_SIDES(text, left, right) \
    (bareme_problem("comparison"), bareme_field(text), BAREME_SHOW(left), BAREME_SHOW(right), bareme_leave())

#define BAREME_COMPARE(text, left, sign, right) __extension__({ \
    BAREME_HOLD(bareme_left, left); \
    BAREME_HOLD(bareme_right, right); \
    if (!(bareme_left sign bareme_right)) BAREME_SIDES(text, bareme_left, bareme_right); \
})

/* The right side is one token, which may be a 0 that stands for a null pointer. */
#define BAREME_COMPARE_WITH(text, left, sign, right) __extension__({ \
    BAREME_HOLD(bareme_left, left); \
    if (!(bareme_left sign right)) BAREME_SIDES(text, bareme_left, right); \
})

#ifndef __cplusplus

/* The comma makes a plain value of a bit-field. */
#define BAREME_HOLD(name, value) __auto_type name = ((void)0, value)
#define BAREME_SHOW(value) bareme_show(__extension__ _Generic((value), \
    char: 'c', unsigned: 'u', long: 'l', long long: 'l', unsigned long: 'L', unsigned long long: 'L', \
    float: 'f', double: 'd', long double: 'D', char *: 's', const char *: 's', \
    default: __builtin_classify_type(value) == 5 ? 'p' : 'i'), value)

#else

#include <limits>
#include <sstream>
#include <string>
#include <type_traits>

namespace bareme_shown {

/* Of two overloads that fit, the one of higher rank is taken. */
template <int N> struct rank : rank<N - 1> {};
template <> struct rank<0> {};
template <bool holds> using when = typename std::enable_if<holds, std::string>::type;

struct text {
    template <class T> static std::string of(const T &value) { return of(value, rank<6>()); }

    static std::string of(const std::nullptr_t &, rank<6>) { return "NULL"; }
    template <class T> static when<std::is_same<T, char>::value> of(const T &value, rank<6>) {
        return std::string{'\'', value, '\''};
    }
    template <class T> static when<std::is_convertible<T, std::string>::value && !std::is_pointer<T>::value> of(const T &value, rank<5>) {
        return '"' + std::string(value) + '"';
    }
    template <class T> static when<std::is_pointer<T>::value> of(const T &value, rank<5>) { return value ? "<pointer>" : "NULL"; }
    template <class T> static when<std::is_enum<T>::value> of(const T &value, rank<4>) {
        return std::to_string(static_cast<long long>(value));
    }
    template <class T> static auto of(const T &pair, rank<3>) -> decltype(void(pair.first), void(pair.second), std::string()) {
        return "{" + of(pair.first) + ", " + of(pair.second) + "}";
    }
    template <class T> static auto of(const T &items, rank<2>) -> decltype(void(std::begin(items) != std::end(items)), void(std::declval<typename T::allocator_type>()), std::string()) {
        std::string list;
        for (const auto &item : items) list += (list.empty() ? "" : ", ") + of(item);
        return "{" + list + "}";
    }
    template <class T> static auto of(const T &value, rank<1>) -> decltype(void(std::declval<std::ostream &>() << value), std::string()) {
        std::ostringstream stream;
        stream.precision(std::numeric_limits<double>::digits10 + 1);
        stream << std::boolalpha << value;
        return stream.str();
    }
    template <class T> static std::string of(const T &, rank<0>) { return "<object>"; }
};

}

#define BAREME_SHOW(value) bareme_field(bareme_shown::text::of(value).c_str())

/* A call keeps the temporaries of both sides alive, as `assert` would. */
#undef BAREME_COMPARE
#define BAREME_COMPARE(text, left, sign, right) [](auto &&bareme_left, auto &&bareme_right) { \
    if (!(bareme_left sign bareme_right)) BAREME_SIDES(text, bareme_left, bareme_right); \
}(left, right)

#undef BAREME_COMPARE_WITH
#define BAREME_COMPARE_WITH(text, left, sign, right) [&](auto &&bareme_left) { \
    if (!(bareme_left sign right)) BAREME_SIDES(text, bareme_left, right); \
}(left)

#endif
