//! The keywords and standard names that pruning has to know.

use std::collections::HashSet;
use std::sync::LazyLock;

type Words = LazyLock<HashSet<&'static str>>;

fn set_of(list: &'static str) -> HashSet<&'static str> {
    list.split_whitespace().collect()
}

/// The keywords that name a type or a part of one.
pub static BUILT_IN_TYPES: Words = LazyLock::new(|| {
    set_of(
        "auto bool char char8_t char16_t char32_t double float int long short signed unsigned void \
         wchar_t _Bool __float128 __int128",
    )
});

/// The keywords that can stand beside the type in a declaration.
pub static SPECIFIERS: Words = LazyLock::new(|| {
    set_of(
        "const consteval constexpr constinit inline mutable register static thread_local virtual \
         volatile __inline __restrict __restrict__",
    )
});

/// The keywords whose parentheses hold no parameters.
pub static WITH_OPERAND: Words = LazyLock::new(|| {
    set_of(
        "alignas alignof decltype explicit noexcept requires sizeof throw typeof _Alignas \
         __attribute__ __declspec __typeof__",
    )
});

static OTHER_KEYWORDS: Words = LazyLock::new(|| {
    set_of(
        "and and_eq asm bitand bitor break case catch class co_await co_return co_yield compl \
         concept const_cast continue default delete do dynamic_cast else enum extern false for \
         friend goto if namespace new not not_eq nullptr operator or or_eq private protected \
         public reinterpret_cast return static_assert static_cast struct switch template this true \
         try typedef typeid typename union using while xor xor_eq _Static_assert",
    )
});

/// Standard types, constants and functions with which a variable can be made without any effect.
pub static HARMLESS_NAMES: Words = LazyLock::new(|| {
    set_of(
        "std array basic_string bitset complex deque function greater less list map multimap \
         multiset optional pair priority_queue queue set stack string string_view tuple \
         unordered_map unordered_set vector mt19937 mt19937_64 size_t ptrdiff_t int8_t int16_t \
         int32_t int64_t uint8_t uint16_t uint32_t uint64_t __int128_t __uint128_t numeric_limits \
         max min acos acosl atan sqrt INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX M_PI NULL \
         aligned __m128i __m256i",
    )
});

/// The functions that the compiler or the standard library may call on a user's type by name.
pub static CUSTOMISATION_POINTS: Words = LazyLock::new(|| {
    set_of(
        "swap iter_swap iter_move begin end rbegin rend size data empty get hash_value \
         make_error_code make_error_condition strong_order weak_order partial_order abs norm conj \
         sqrt exp log pow sin cos tan sinh cosh tanh atan2 isnan isinf copysign",
    )
});

/// The functions that the system calls, and which a program may define in place of the system's.
pub static SYSTEM_ENTRY_POINTS: Words = LazyLock::new(|| {
    set_of(
        "main _start __libc_start_main malloc calloc realloc free aligned_alloc posix_memalign \
         memcpy memmove memset memcmp strlen puts putchar read write rand exit abort \
         __assert_fail __asan_default_options __ubsan_default_options",
    )
});

/// The words that make a declaration act even if nothing refers to it.
pub static ACTING_WORDS: Words = LazyLock::new(|| {
    set_of("_Pragma __pragma __COUNTER__ __constructor__ __destructor__ init_priority")
});

pub fn is_keyword(word: &str) -> bool {
    [&BUILT_IN_TYPES, &SPECIFIERS, &WITH_OPERAND, &OTHER_KEYWORDS]
        .iter()
        .any(|keywords| keywords.contains(word))
}

/// Whether the headers of the system or of a well-known library are known to test this macro.
pub fn is_setting(name: &str) -> bool {
    let prefixes = ["_GLIBCXX", "_LIBCPP", "__STDC", "__USE", "_USE_", "_CRT_", "BOOST_", "EIGEN_"];
    matches!(name, "NDEBUG" | "NOMINMAX" | "_FILE_OFFSET_BITS" | "FD_SETSIZE" | "assert")
        || prefixes.iter().any(|prefix| name.starts_with(prefix))
        || (name.starts_with('_') && name.ends_with("_SOURCE"))
}

/// Whether `name` is of the kind that only the compiler and the system's headers may use.
pub fn is_reserved(name: &str) -> bool {
    let has_no_lower_case = !name.contains(|letter: char| letter.is_ascii_lowercase());
    name.starts_with("__") || (name.starts_with('_') && has_no_lower_case)
}
