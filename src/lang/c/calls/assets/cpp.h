/* Shows a C++ value by what its type can do. It follows channel.h. The standard library's types are known by
 * their members, or by the guard of a header that the student or the case has included. */
extern "C" {
const char *const *bareme_exception_type() __asm__("__cxa_current_exception_type");
char *bareme_demangle(const char *, char *, unsigned long *, int *) __asm__("__cxa_demangle");
}

namespace bareme_harness {

/* Of two overloads that fit, the one of higher rank is taken. */
template <int N> struct rank : rank<N - 1> {};
template <> struct rank<-1> {};
template <bool> struct only {};
template <> struct only<true> { typedef void type; };
template <bool holds> using when = typename only<holds>::type;
template <class, class> struct same { static const bool value = false; };
template <class T> struct same<T, T> { static const bool value = true; };
template <class T> struct bare { typedef T type; };
template <class T> struct bare<const T> : bare<T> {};
template <class T> struct bare<T &> : bare<T> {};
template <class T> struct bare<T &&> : bare<T> {};
template <class T> struct is_object { static const bool value = __is_class(T) || __is_union(T); };
template <class T> T &&any();

struct nothing {};
template <class T> T &&operator,(T &&value, nothing) { return static_cast<T &&>(value); }

/* What the overload of last resort returns. */
struct unseen {};
typedef const long *lengths;
static const long no_lengths[] = {-1, -1};

/* ---- How many fields a plain structure has ---- */

template <class B, class T> struct is_base { static const bool value = __is_base_of(B, T) && !same<B, T>::value; };
template <class T> struct base_of {
    template <class B, class = when<is_base<B, T>::value>> operator B() const;
};
template <class T> constexpr auto has_base(rank<1>) -> decltype(void(T{base_of<T>()}), true) { return true; }
template <class T> constexpr bool has_base(rank<0>) { return false; }
template <class T> constexpr int field_count(rank<0>) { return 0; }
template <int> struct fields {};

#define BAREME_FIELD_COUNT(count, ...) \
    template <class T> constexpr auto field_count(rank<count>) -> decltype(void(T{__VA_ARGS__}), 0) { return count; }
BAREME_FIELD_COUNT(1, {})
BAREME_FIELD_COUNT(2, {}, {})
BAREME_FIELD_COUNT(3, {}, {}, {})
BAREME_FIELD_COUNT(4, {}, {}, {}, {})
BAREME_FIELD_COUNT(5, {}, {}, {}, {}, {})
BAREME_FIELD_COUNT(6, {}, {}, {}, {}, {}, {})
BAREME_FIELD_COUNT(7, {}, {}, {}, {}, {}, {}, {})
BAREME_FIELD_COUNT(8, {}, {}, {}, {}, {}, {}, {}, {})
BAREME_FIELD_COUNT(9, {}, {}, {}, {}, {}, {}, {}, {}, {})
BAREME_FIELD_COUNT(10, {}, {}, {}, {}, {}, {}, {}, {}, {}, {})
BAREME_FIELD_COUNT(11, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {})

template <class T> struct is_class { static const bool value = __is_class(T); };
template <class T, bool = is_class<T>::value> struct is_aggregate { static const bool value = false; };
template <class T> struct is_aggregate<T, true> { static const bool value = __is_aggregate(T); };
template <class T, bool = is_aggregate<T>::value> struct plain { static const int count = 0; };
#ifndef BAREME_NO_FIELDS
template <class T> struct plain<T, true> {
    static const int count = has_base<T>(rank<1>()) ? 0 : field_count<T>(rank<11>()) % 11;
};
#endif

#if defined(_GLIBCXX_OSTREAM) || defined(_LIBCPP_OSTREAM)
/* Quotes what is written to it. An operator that writes nothing has shown nothing. */
struct quoting_buffer : std::streambuf {
    bool is_open = false;
    int overflow(int letter) override {
        if (!is_open) bareme_put("\"");
        is_open = true;
        bareme_put_escaped(static_cast<char>(letter), '"');
        return letter;
    }
};
template <class T> auto print(const T &value, rank<1>) -> decltype(void(operator<<(any<std::ostream &>(), value))) {
    quoting_buffer buffer;
    std::ostream out(&buffer);
    operator<<(out, value);
    bareme_put(buffer.is_open ? "\"" : "<object>");
}
#endif
template <class T> unseen print(const T &, rank<0>) {
    bareme_put("<object>");
    return unseen();
}
template <class T> struct can_print {
    static const bool value = same<decltype(print(any<const T &>(), rank<1>())), void>::value;
};

struct printer {
    template <class T> static void show(const T &value, lengths wanted = no_lengths) { by_type(value, wanted, rank<9>()); }

    template <class... T> static void show_all(const T &...parts) {
        const char *separator = "";
        bareme_put("{");
        int in_order[] = {0, (bareme_put(separator), show(parts), separator = ", ", 0)...};
        (void)in_order;
        bareme_put("}");
    }

    template <class T> static void show_range(T at, T end, lengths wanted) {
        bareme_put("{");
        for (const char *separator = ""; at != end; ++at, separator = ", ") {
            bareme_put(separator);
            show(*at, *wanted < 0 ? no_lengths : wanted + 1);
        }
        bareme_put("}");
    }

    static void by_type(const nothing &, lengths, rank<9>) { bareme_put("void\nvoid "); }
    template <class T> static when<same<T, decltype(nullptr)>::value> by_type(const T &, lengths, rank<9>) { bareme_put("NULL"); }
    template <class T> static when<same<T, char>::value> by_type(const T &value, lengths, rank<9>) { bareme_put_quoted(&value, 1, '\''); }
    template <class T> static when<same<T, bool>::value> by_type(const T &value, lengths, rank<9>) { bareme_put(value ? "true" : "false"); }

    /* An item of a vector<bool>. */
    template <class T> static auto by_type(const T &bit, lengths, rank<9>) -> decltype(void(any<T &>().flip()), void(bit.operator bool())) {
        show(static_cast<bool>(bit));
    }

    template <class T>
    static when<same<T, float>::value || same<T, double>::value || same<T, long double>::value> by_type(const T &value, lengths, rank<9>) {
        bareme_put_real(static_cast<double>(value), same<T, float>::value);
    }

    template <unsigned long N> static void by_type(const char (&text)[N], lengths, rank<9>) {
        if (bareme_manner.chars_are_items) show_range(text, text + N, no_lengths);
        else bareme_put_string(text, N);
    }

    template <class T, unsigned long N> static void by_type(const T (&items)[N], lengths wanted, rank<8>) { show_range(items, items + N, wanted); }

    template <class T> static void by_type(T *const &pointer, lengths wanted, rank<7>) { follow(pointer, wanted, rank<2>()); }

    template <class T>
    static auto by_type(const T &value, lengths, rank<6>) -> decltype(when<!is_object<T>::value>(), void(static_cast<__int128_t>(value))) {
        if (same<T, __uint128_t>::value) bareme_put_digits(static_cast<__uint128_t>(value), 10);
        else bareme_put_signed(static_cast<__int128_t>(value));
    }

    template <class T>
    static auto by_type(const T &text, lengths, rank<6>) -> decltype(when<same<typename T::traits_type::char_type, char>::value>(), void(text.data())) {
        bareme_put_quoted(text.data(), text.size(), '"');
    }

    template <class T> static auto by_type(const T &pair, lengths, rank<5>) -> decltype(void(any<typename T::first_type>()), void(pair.second)) {
        show_all(pair.first, pair.second);
    }

    template <class T> static auto is_list(rank<2>) -> decltype(void(any<typename T::traits_type *>()), true) { return false; }
    template <class T> static auto is_list(rank<1>) -> decltype(void(any<T &>().begin()), true) { return true; }
    template <class T> static bool is_list(rank<0>) { return false; }

    /* An expected `{}` is the empty optional, unless it could be the empty list that one holds. */
    template <class T> static auto by_type(const T &optional, lengths wanted, rank<5>) -> decltype(void(optional.has_value()), void(*optional)) {
        if (optional.has_value()) show(*optional);
        else if (*wanted == 0 && !is_list<typename bare<decltype(*optional)>::type>(rank<2>())) bareme_put("{}");
        else bareme_put("nullopt");
    }

#if (defined(_GLIBCXX_OPTIONAL) || defined(_LIBCPP_OPTIONAL)) && __cplusplus >= 201703L
    template <class T> static when<same<T, std::nullopt_t>::value> by_type(const T &, lengths, rank<9>) { bareme_put("nullopt"); }
#endif

    template <class T> static auto by_type(const T &owner, lengths wanted, rank<5>) -> decltype(void(any<typename T::element_type *>()), void(owner.get())) {
        show(owner.get(), wanted);
    }

    template <class T> static auto by_type(const T &number, lengths, rank<5>) -> decltype(void(static_cast<double>(any<typename T::value_type>())), void(number.imag())) {
        bareme_put_complex(static_cast<double>(number.real()), static_cast<double>(number.imag()), same<typename T::value_type, float>::value);
    }

    template <class T> static auto by_type(const T &variant, lengths, rank<5>) -> decltype(void(variant.valueless_by_exception())) {
        visit([](const auto &held) { show(held); }, variant);
    }

#if defined(_GLIBCXX_TUPLE) || defined(_LIBCPP_TUPLE)
    template <class T, unsigned long... N> static void show_tuple(const T &tuple, std::index_sequence<N...>) { show_all(std::get<N>(tuple)...); }
    template <class... T> static void by_type(const std::tuple<T...> &tuple, lengths, rank<5>) { show_tuple(tuple, std::index_sequence_for<T...>()); }
#endif

    /* A stack from its bottom, a queue from its front, and a priority queue in no order. */
    template <class T> struct adapter : T {
        static const typename T::container_type &items(const T &whole) { return whole.*&adapter::c; }
    };
    template <class T> static auto order_of(rank<1>) -> decltype(void(any<typename T::value_compare>())) { bareme_put("unordered"); }
    template <class T> static void order_of(rank<0>) {}
#ifndef BAREME_NO_FIELDS
    template <class T> static auto by_type(const T &whole, lengths, rank<5>) -> decltype(void(any<typename T::container_type>()), void(any<T &>().pop())) {
        order_of<T>(rank<1>());
        show(adapter<T>::items(whole));
    }
#endif

    template <class T> static auto by_type(const T &items, lengths wanted, rank<4>) -> decltype(void(items.hash_function())) {
        bareme_put("unordered");
        show_range(items.begin(), items.end(), wanted);
    }

    template <class T> static auto by_type(const T &items, lengths wanted, rank<3>) -> decltype(void(items.begin() != items.end())) {
        show_range(items.begin(), items.end(), wanted);
    }

    template <class T> static when<(plain<T>::count > 0)> by_type(const T &value, lengths, rank<2>) {
        if (bareme_manner.prefers_text && can_print<T>::value) print(value, rank<1>());
        else show_fields(value, fields<plain<T>::count>());
    }

    template <class T> static auto by_type(const T &text, lengths, rank<1>) -> decltype(void(text.operator const char *())) {
        bareme_put_string(text, -1UL);
    }

    template <class T> static auto by_type(const T &value, lengths, rank<0>) -> decltype(print(value, rank<1>())) { return print(value, rank<1>()); }

#ifndef BAREME_NO_FIELDS
#define BAREME_SHOW_FIELDS(count, ...) \
    template <class T> static void show_fields(const T &value, fields<count>) { \
        const auto &[__VA_ARGS__] = value; \
        show_all(__VA_ARGS__); \
    }
    BAREME_SHOW_FIELDS(1, a)
    BAREME_SHOW_FIELDS(2, a, b)
    BAREME_SHOW_FIELDS(3, a, b, c)
    BAREME_SHOW_FIELDS(4, a, b, c, d)
    BAREME_SHOW_FIELDS(5, a, b, c, d, e)
    BAREME_SHOW_FIELDS(6, a, b, c, d, e, f)
    BAREME_SHOW_FIELDS(7, a, b, c, d, e, f, g)
    BAREME_SHOW_FIELDS(8, a, b, c, d, e, f, g, h)
    BAREME_SHOW_FIELDS(9, a, b, c, d, e, f, g, h, i)
    BAREME_SHOW_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
#endif

    template <class T> static when<same<typename bare<T>::type, char>::value> follow(T *text, lengths wanted, rank<2>) {
        if (*wanted < 0 && !bareme_manner.shows_addresses) bareme_put_string(text, -1UL);
        else follow(text, wanted, rank<1>());
    }

    /* To a type that has a size. */
    template <class T> static auto follow(T *target, lengths wanted, rank<1>) -> decltype(void(any<T (*)[1]>() + 1)) {
        const bool is_seen = !same<decltype(by_type(*target, wanted, rank<9>())), unseen>::value;
        const unsigned long address = reinterpret_cast<unsigned long>(target);
        const long count = target && is_seen ? bareme_extent(address, sizeof(T), is_object<T>::value, wanted[0], wanted[1] >= 0) : BAREME_NOT_KNOWN;
        bareme_visit visit;
        if (count == BAREME_NOT_KNOWN) return bareme_put_address(address);
        if (!bareme_enter(&visit, address, sizeof(T))) return;
        if (count == BAREME_ONE_OBJECT) show(*target);
        else show_range(target, target + count, wanted);
        bareme_leave(&visit);
    }

    template <class T> static void follow(T *target, lengths, rank<0>) { bareme_put_address(reinterpret_cast<unsigned long>(target)); }
};

/* An object with a constructor or a destructor has to free its blocks as it is destroyed. Any other
 * variable is as in C: what it leads to is no leak. */
template <class T> struct is_root { static const bool value = !__is_class(T) || (is_aggregate<T>::value && __is_trivially_copyable(T)); };
template <class T, unsigned long N> struct is_root<T[N]> : is_root<T> {};
template <class T> struct is_array { static const bool value = false; };
template <class T, unsigned long N> struct is_array<T[N]> { static const bool value = true; };

/* What a standard container holds is as a variable of its own. */
template <class T> void keep(const T &value);
template <class T> auto keep_items(const T &items, rank<1>) -> decltype(void(items.max_size()), void(items.begin())) {
    for (const auto &item : items) keep(item);
}
template <class T> void keep_items(const T &, rank<0>) {}
/* For an array whose length is not a constant. */
inline void keep_items(const void *, rank<-1>) {}

template <class T> void keep(const T &value) {
    if (is_root<T>::value && sizeof value >= sizeof(void *)) bareme_keep(reinterpret_cast<unsigned long>(__builtin_addressof(value)), sizeof value);
    keep_items(value, rank<1>());
}

template <class T> void declare(const T &variable) {
    if (is_root<T>::value) bareme_declare(reinterpret_cast<unsigned long>(__builtin_addressof(variable)), sizeof variable, is_array<T>::value);
}
/* An array whose length is not a constant. */
inline void declare(...) {}

template <class T> void tell(const char *tag, const T &value, bool ends_call) {
    if (ends_call) bareme_mark_output();
    bareme_open_line(tag);
    printer::show(value, bareme_manner.lengths);
    bareme_close_line();
    keep(value);
}

inline void tell_raised(const char *caught_as) {
    int status;
    const char *mangled = bareme_exception_type()[1];
    char *name = bareme_demangle(mangled + (*mangled == '*'), nullptr, nullptr, &status);
    bareme_mark_output();
    bareme_put("raised ");
    bareme_put(name ? name : "?");
    bareme_put("\nkinds ");
    bareme_put(caught_as);
    bareme_put("\n");
    __builtin_free(name);
}

} // namespace bareme_harness

#define BAREME_VARIABLE(name) bareme_harness::declare(name);
#define BAREME_KEEP_ITEMS(name) bareme_harness::keep_items(name, bareme_harness::rank<1>());
#define BAREME_LIKE(value) bareme_harness::bare<decltype(value)>::type
/* As an argument, the value lives until it has been shown. */
#define BAREME_VALUE(tag, value, ends_call) bareme_harness::tell(tag, (value, bareme_harness::nothing()), ends_call);

#define BAREME_RAISES(type, call) \
    try { \
        BAREME_VALUE("value", call, 1) \
    } catch (const type &) { \
        bareme_harness::tell_raised(#type); \
    } catch (...) { \
        bareme_harness::tell_raised(""); \
    }
