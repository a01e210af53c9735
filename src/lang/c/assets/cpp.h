/* Shows a C++ value by what its type can do. It follows channel.h. */
#include <cxxabi.h>
#include <exception>
#include <sstream>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace bareme {

/* Of two overloads that fit, the one of higher rank is taken. */
template <int N> struct rank : rank<N - 1> {};
template <> struct rank<0> {};
template <bool holds> using when = typename std::enable_if<holds>::type;

struct nothing {};
template <class T> T &&operator,(T &&value, nothing) { return std::forward<T>(value); }

struct printer {
    template <class T> static auto show(const T &value) -> decltype(void()) { by_type(value, rank<9>()); }

    static void by_type(const nothing &, rank<9>) { bareme_put("void"); }
    static void by_type(const std::nullptr_t &, rank<9>) { bareme_put("NULL"); }
    template <class T> static when<std::is_same<T, bool>::value> by_type(const T &value, rank<9>) { bareme_put_bool(value); }
    template <class T> static when<std::is_same<T, char>::value> by_type(const T &value, rank<9>) { bareme_put_char(value); }

    template <class T> static when<std::is_integral<T>::value || std::is_enum<T>::value> by_type(const T &value, rank<8>) {
        if (std::is_unsigned<T>::value) bareme_put_unsigned(static_cast<unsigned long long>(value));
        else bareme_put_signed(static_cast<long long>(value));
    }

    template <class T> static when<std::is_floating_point<T>::value> by_type(const T &value, rank<8>) {
        bareme_put_real(static_cast<double>(value), std::is_same<T, float>::value);
    }

    template <class T> static when<std::is_convertible<T, const char *>::value> by_type(const T &text, rank<7>) {
        bareme_put_string(text);
    }

    template <class T> static when<std::is_same<typename T::traits_type::char_type, char>::value> by_type(const T &text, rank<7>) {
        bareme_put_quoted(text.data(), text.size(), '"');
    }

    template <class T> static when<std::is_pointer<T>::value> by_type(const T &pointer, rank<6>) { bareme_put_pointer(pointer); }

    template <class T> static auto by_type(const T &pair, rank<5>) -> decltype(void(pair.first), void(pair.second)) {
        bareme_put("{");
        show(pair.first);
        bareme_put(", ");
        show(pair.second);
        bareme_put("}");
    }

    template <class T> static auto by_type(const T &optional, rank<5>) -> decltype(void(optional.has_value()), void(*optional)) {
        if (optional.has_value()) show(*optional);
        else bareme_put("nullopt");
    }

    template <class T> static auto by_type(const T &items, rank<4>) -> decltype(void(items.hash_function())) {
        bareme_put("unordered");
        by_type(items, rank<3>());
    }

    template <class T> static auto by_type(const T &items, rank<3>) -> decltype(void(std::begin(items) != std::end(items))) {
        const char *separator = "";
        bareme_put("{");
        for (const auto &item : items) {
            bareme_put(separator);
            show(item);
            separator = ", ";
        }
        bareme_put("}");
    }

    template <class T> static auto by_type(const T &value, rank<2>) -> decltype(void(std::declval<std::ostream &>() << value)) {
        std::ostringstream text;
        text << value;
        show(text.str());
    }

    /* The grader compares no such value. */
    template <class T> static void by_type(const T &, rank<0>) { bareme_put("<object>"); }
};

inline void tell_raised(const char *caught_as) {
    int status;
    char *name = abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), nullptr, nullptr, &status);
    bareme_put("raised ");
    bareme_put(name ? name : "?");
    bareme_put("\nkinds ");
    bareme_put(caught_as);
    bareme_put("\n");
    __builtin_free(name);
}

} // namespace bareme

#define BAREME_SHOW(value) bareme::printer::show(value)
#define BAREME_VALUE(tag, name, call) BAREME_TELL(tag, (call, bareme::nothing()))
#define BAREME_ITEMS(tag, name, call, count) BAREME_VALUE(tag, name, call)
#define BAREME_END_OF_CALL

#define BAREME_RAISES(type, call) \
    try { \
        BAREME_VALUE("value", value, call); \
    } catch (const type &) { \
        bareme::tell_raised(#type); \
    } catch (...) { \
        bareme::tell_raised(""); \
    }

/* As arguments, the operands live until the comparison is over. */
#define BAREME_COMPARE(expression, left, sign, right) \
    [&](auto &&bareme_left, auto &&bareme_right) { \
        if (!(bareme_left sign bareme_right)) BAREME_FAIL(expression, bareme_left, bareme_right); \
    }(left, right)

#define BAREME_COMPARE_WITH(expression, left, sign, right) \
    [&](auto &&bareme_left) { \
        if (!(bareme_left sign right)) BAREME_FAIL(expression, bareme_left, right); \
    }(left)
