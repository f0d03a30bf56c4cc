//! Tables of headers and solutions, with what the language says that each solution needs.

use std::fs;

use super::without_unused_headers;
use crate::bundle::c::inline::inline_headers;
use crate::bundle::c::search::HeaderSearch;
use crate::bundle::style::Style;
use crate::language::{BuildOptions, Language};

/// What is left of a solution that includes the `headers` in order. They are called `0.h` and so on.
fn pruned(headers: &[&str], solution: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut source = String::new();
    for (index, header) in headers.iter().enumerate() {
        fs::write(folder.path().join(format!("{index}.h")), header).unwrap();
        source += &format!("#include \"{index}.h\"\n");
    }
    let path = folder.path().join("a.cpp");
    fs::write(&path, source + solution).unwrap();
    let language = Language::default();
    let search = HeaderSearch::new(&path, &language, &BuildOptions::default());
    let whole = inline_headers(&path, &search, None).unwrap();
    let unit = without_unused_headers(&whole).unwrap_or(whole);
    let text = unit.lines.iter().flat_map(|line| line.line.write(Style::Readable)).collect();
    String::from_utf8(text).unwrap()
}

/// Whether the last of `headers` is kept.
fn is_kept(headers: &[&str], solution: &str) -> bool {
    pruned(headers, solution).contains(headers[headers.len() - 1])
}

#[test]
fn a_header_is_kept_just_if_a_name_that_it_declares_is_used() {
    let headers = [
        "int x(int n) { return n; }",
        "template <class T, int N = (1 > 2)> std::vector<T> x(T a) { return {}; }",
        "struct x : base<int> { int n; x() : n{1} {} };",
        "template <class T> class x;",
        "const int a = 1 << 3, x[2] = {1, 2};",
        "std::vector<std::pair<int, int>> a[10], *x;",
        "using ll = long long; const ll x = 1e18;",
        "typedef struct { int n; } y, x;",
        "enum { y = 1, x };",
        "using std::x;",
        "template <int n> constexpr bool x = test(n);",
        "template <class T> concept x = requires(T a) { a + a; };",
        "namespace { inline namespace v1 { [[nodiscard]] static int x(); } }",
        "extern \"C\" {\nint x(void);\n}",
        "#define x(n) n",
        "#ifndef x\n#define x 5\n#endif",
        "#ifndef _X_H_\n#define _X_H_\nint x;\n#endif",
        "#if A\nstruct x : a {\n#else\nstruct x {\n#endif\nint n; };",
        "struct x { int n; }; bool operator<(const x &a, const x &b) { return 0; }",
        "struct x {}; namespace std { template <> struct hash<x> {}; }",
        "template <int m> struct x { static B b; void f(); };\n\
         template <int m> B x<m>::b(7); template <int m> void x<m>::f() {}",
    ];
    for header in headers {
        assert!(is_kept(&[header], "int main() { use(x); }"), "{header}");
        assert!(!is_kept(&[header], "int main() { use(n, T); }"), "{header}");
    }
}

#[test]
fn a_header_that_acts_without_being_named_is_kept() {
    let headers = [
        "#define int long long",
        "#define NDEBUG",
        "#ifndef _GLIBCXX_DEBUG\n#define _GLIBCXX_DEBUG\n#endif",
        "#pragma GCC optimize(\"O3\")",
        "_Pragma(\"GCC target(\\\"avx2\\\")\") void f() {}",
        "struct Setup { Setup() { puts(\"\"); } } setup;",
        "struct Setup { Setup(); }; static Setup setup;",
        "struct S { S(int); }; S s(1);",
        "struct S { S(); }; using V = std::vector<S>; V v(3);",
        "struct S { static inline int n = setup(); };",
        "struct S { static const inline Setup setup; };",
        "struct S { static int n; }; int S::n = setup();",
        "auto done = [] { return puts(\"\"); }();",
        "int count; int id = count++;",
        "bool is_read = std::cin >> n;",
        "__attribute__((constructor)) void setup() {}",
        "[[gnu::destructor]] void flush() {}",
        "#define RUN(f) int ran = f();\nRUN(setup)",
        "#define RUN int ran = setup();\nRUN void f() {}",
        "int main() { solve(); }",
        "void *operator new(size_t n) { return 0; }",
        "template <class T> ostream &operator<<(ostream &s, const vector<T> &v) { return s; }",
        "struct v {}; bool operator<(const P &u, const P &v) { return 0; }",
        "template <> struct std::hash<pair<int, int>> {};",
        "template <class T> void swap(vector<T> &a, vector<T> &b) {}",
        "using namespace std::literals;",
        "using std::literals::operator\"\"s;",
        "template struct Registry<int>;",
    ];
    for header in headers {
        assert!(is_kept(&[header], "void solve() {}"), "{header}");
    }
}

#[test]
fn what_extends_a_class_is_kept_with_that_class() {
    let class = "struct P { void f(); }; template <class T> struct Trait {};";
    let extensions = [
        "bool operator<(const P &a, const P &b) { return 0; }",
        "void swap(P &a, P &b) {}",
        "P *begin(P &p) { return &p; }",
        "namespace std { template <> struct hash<P> {}; }",
        "template <> struct Trait<int> { int n; };",
        "void P::f() {}",
    ];
    for extension in extensions {
        assert!(is_kept(&[class, extension], "P p; Trait<int> t;"), "{extension}");
        assert!(!is_kept(&[class, extension], "int n;"), "{extension}");
    }
}

#[test]
fn a_specialisation_for_a_member_type_is_kept_with_its_template() {
    let specialisation = "struct b { using type = int; }; template <> struct a<b::type> {};";
    assert!(is_kept(&["template <class T> struct a {};", specialisation], "a<int> x;"));
}

#[test]
fn declaring_a_function_is_no_use_of_its_namesakes() {
    let template = "template <class T> T f(T a) { return a; }";
    assert!(!is_kept(&[template], "int f(int a, int b) { return a; }"));
    assert!(is_kept(&[template], "template <> int f(int a) { return 0; }"));
}

#[test]
fn local_names_and_members_keep_nothing() {
    let header = "struct dsu {}; int dfs(int); int n;";
    let cases = [
        ("void f() { Sets dsu(3); dsu.merge(); }", false),
        ("struct S {}; void f(const T &dsu, S &dfs, int n) { g(dsu, dfs, n); }", false),
        ("void f() { int m, n; auto dfs = [&](int v) { dfs(n); }; }", false),
        ("void f() { vector<int> a, dsu(3); for (auto [n, m] : v) { dsu[n]++; } }", false),
        ("void f() { a.dfs(p->n); }", false),
        ("struct S { int dfs(int n) { return dfs(n); } };", false),
        ("void f() { dsu dsu(3); }", true),
        ("void f() { { int n; } g(n); }", true),
        ("void f(int n); int g() { return n; }", true),
        ("void f() { int n; g(::n); }", true),
        ("void f() { extern int n; }", true),
        ("void f() { g(a * n, b); }", true),
        ("void f() { g(a < b, c > dfs(1)); }", true),
        ("void f() { if (a) b(); else dfs(1); }", true),
        ("void f() { int a = g<b, n, c>(); }", true),
        ("#define forever for (;;)\nvoid f() { forever dfs(1); }", true),
        ("void f() {\n#ifdef LOCAL\nint n;\n#endif\ng(n); }", true),
        ("auto f() -> dsu;", true),
    ];
    for (solution, expected) in cases {
        assert_eq!(is_kept(&[header], solution), expected, "{solution}");
    }
}

#[test]
fn a_name_in_a_namespace_is_used_only_where_it_is_visible() {
    let header = "namespace lib { namespace detail { struct queue {}; void f(queue); } }";
    let cases = [
        ("using namespace lib; queue q;", false),
        ("using namespace lib::detail; std::queue<int> q;", false),
        ("using namespace lib::detail; queue q;", true),
        ("lib::detail::queue q;", true),
        ("namespace d = lib::detail; d::queue q;", true),
        ("namespace lib::detail { queue q; }", true),
        ("void g() { f(make()); }", true),
    ];
    for (solution, expected) in cases {
        assert_eq!(is_kept(&[header], solution), expected, "{solution}");
    }
}

#[test]
fn macros_keep_what_they_may_name() {
    let cases = [
        ("#define endl '\\n'", "void f() { cout << std::endl; }"),
        ("#define first second", "int f() { return p.first; }"),
        ("#define FAST", "#ifdef FAST\n#endif"),
        ("#undef FAST", "#if FAST\n#endif"),
        ("void f(long) {}", "void f(int) {}\nvoid g() { f(1L); }"),
        ("void solve_2(int) {}", "#define CALL(n) solve_##n(0)\nvoid f() { CALL(2); }"),
        ("void ab(int) {}", "#define JOIN(x, y) x##y\nvoid f() { JOIN(a, b)(0); }"),
        ("int n;", "#define GET n\nint f() { return GET; }"),
    ];
    for (header, solution) in cases {
        assert!(is_kept(&[header], solution), "{header}");
    }
}

#[test]
fn a_dropped_header_leaves_what_others_may_rely_on() {
    let first = "#ifndef A\n#define A\n#include <map>\n#ifdef W\n#include <io.h>\n#else\nint a;\n#endif\n\
                 using namespace std;\nnamespace lib {\nint b;\n}\n#endif";
    let second =
        "#include <map>\n#include <boost/any.hpp>\nusing namespace std;\nnamespace lib { int c; }";
    assert_eq!(
        pruned(&[first, second], "using namespace lib;"),
        "#include <map>\n#ifdef W\n#include <io.h>\n#else\n#endif\nusing namespace std;\n\
         namespace lib { }\nusing namespace lib;\n"
    );
}

#[test]
fn a_header_that_decides_whether_another_is_read_is_kept() {
    let headers = [
        "#pragma once\n#define USE",
        "#ifdef USE\n#include \"2.h\"\n#endif",
        "#ifndef X\n#define X\nint x;\n#endif",
    ];
    assert!(pruned(&headers, "int y = x;").contains("#define USE\n#ifdef USE\n#ifndef X"));
}

#[test]
fn any_text_is_pruned_without_a_panic() {
    let parts: Vec<&str> = "struct enum namespace template operator using typedef static inline \
        auto int a b :: < > ( ) { } [ ] ; , = * ~ \n#if\ta\n \n#else\n \n#endif\n \n#define\ta"
        .split(' ')
        .collect();
    for seed in 0..1500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let words: Vec<&str> =
            (0..rng.usize(..14)).map(|_| parts[rng.usize(..parts.len())]).collect();
        let (header, solution) = words.split_at(rng.usize(..=words.len()));
        let solution = solution.join(" ");
        assert!(pruned(&[&header.join(" ")], &solution).contains(&solution), "seed {seed}");
    }
}
