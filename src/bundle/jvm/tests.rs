//! Kotlin's compiler is too slow to try each way of merging, so these tests compare texts.

use std::fs;

use super::*;

/// The export of the first of `files` without comments or indentation, and its warnings.
fn bundled(files: &[(&str, &str)], captors: Captors) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let (name, text) = files[0];
    let dialect = if name.ends_with(".kt") { Dialect::Kotlin } else { Dialect::Java };
    let solution = Unit::new(&folder.path().join(name), text.to_owned(), dialect);
    let places = Places { is_near: true, ..Places::default() };
    let merged = Merged::of(&Usage::of(solution, places, Grain::Declaration), None, captors);
    let prefix = format!("{}/", crate::text::path(folder.path()));
    let warnings = merged.doubts.warnings.join("\n").replace(&prefix, "");
    (tighten(&Code::new(merged.text(), dialect), Style::Unindented), warnings)
}

/// The export, which must have no warnings.
#[track_caller]
fn export_of(files: &[(&str, &str)]) -> String {
    let (export, warnings) = bundled(files, Captors::Rename);
    assert_eq!(warnings, "", "{export}");
    export
}

#[track_caller]
fn assert_export_has(files: &[(&str, &str)], expected: &str) {
    let export = export_of(files);
    assert!(export.contains(expected), "{export}");
}

#[track_caller]
fn assert_warns(files: &[(&str, &str)], expected: &str) {
    let (export, warnings) = bundled(files, Captors::Rename);
    assert!(warnings.contains(expected), "{warnings}\n{export}");
}

#[test]
fn functions_extensions_and_properties_come_before_their_users() {
    let export = export_of(&[
        (
            "a.kt",
            "import lib.*\nval n = twice\nfun main() { val unused = 1; f(\"${n.half()} $unused\") }",
        ),
        (
            "any/b.kt",
            "package lib\nval twice = 2 * base\nfun Int.half() = this / 2\nval unused = 0",
        ),
        ("any/c.kt", "package lib\nimport kotlin.math.*\nconst val base = 1\nfun f(s: String) {}"),
    ]);
    let expected = "import kotlin.math.*\nconst val base = 1\nfun f(s: String) {}\n\
        val twice = 2 * base\nfun Int.half() = this / 2\n\
        val n = twice\nfun main() { val unused = 1; f(\"${n.half()} $unused\") }\n";
    assert_eq!(export, expected);
}

#[test]
fn an_operator_is_merged_if_its_sign_and_its_classes_are_used() {
    let library = "class V\nclass W\noperator fun V.plus(o: V) = o\noperator fun V.div(o: V) = o\n\
        operator fun V.plus(o: W) = o";
    let export = export_of(&[("a.kt", "fun main() { V() + V() }"), ("v.kt", library)]);
    assert_eq!(export, "class V\noperator fun V.plus(o: V) = o\nfun main() { V() + V() }\n");
}

#[test]
fn namesakes_are_renamed_unless_they_are_overloads() {
    let export = export_of(&[
        (
            "a.kt",
            "import p.f as g\nimport p.O.x\nprivate fun h() = 1\nfun f(a: Long) = g(x) + p.k()",
        ),
        (
            "p/b.kt",
            "package p\nprivate fun h() = 2\nfun f(a: Int) = h()\nfun k() = 3\nobject O { val x = 4 }",
        ),
    ]);
    let expected = "import O.x\nprivate fun h2() = 2\nfun f(a: Int) = h2()\nfun k() = 3\n\
        object O { val x = 4 }\nprivate fun h() = 1\nfun f(a: Long) = f(x) + k()\n";
    assert_eq!(export, expected);
}

#[test]
fn another_solution_lends_nothing() {
    let solution = "fun main() = println(Pair(readln(), 1))";
    let other = "class Pair\nfun readln() = \"\"\nfun main() {}";
    assert_eq!(export_of(&[("a.kt", solution), ("b.kt", other)]), format!("{solution}\n"));
}

#[test]
fn a_name_that_a_file_declares_brings_in_no_neighbour() {
    let draft = "fun solve(case: Int) = oops";
    for solution in [
        "fun solve(n: Long) = n\nfun main() { solve(1) }",
        "val solve = { n: Int -> n }\nfun main() { solve(1) }",
        "fun main() { fun solve(n: Long) = n; solve(1) }",
        "fun main() { val solve = { n: Int -> n }; solve(1) }",
        "class A { fun solve(n: Long) = n; val b = solve(1) }",
    ] {
        assert_eq!(export_of(&[("a.kt", solution), ("draft.kt", draft)]), format!("{solution}\n"));
    }
}

#[test]
fn a_neighbour_lends_an_overload_if_it_is_needed_or_is_built_anyway() {
    let overload = "fun f(a: Int, b: Int) = 1";
    for solution in [
        "fun f(a: Int) = f(a, a)",
        "val f = f(1, 2)",
        "fun f(a: Long, b: Long) = f(1, 2) + other",
        "import f\nfun f(a: Long, b: Long) = f(1, 2)",
    ] {
        let export =
            export_of(&[("a.kt", solution), ("b.kt", &format!("{overload}\nval other = 2"))]);
        assert!(export.contains(overload), "{export}");
    }
}

#[test]
fn a_wildcard_import_of_one_file_leaves_the_classes_of_another_alone() {
    let files = [
        ("a.kt", "fun main() { f(ArrayDeque<Int>()) }"),
        ("b.kt", "import java.util.*\nfun f(a: List<Int>) = ArrayDeque(a)"),
    ];
    let expected = "import java.util.*\nfun f(a: List<Int>) = java.util.ArrayDeque(a)\n\
        fun main() { f(kotlin.collections.ArrayDeque<Int>()) }\n";
    assert_eq!(export_of(&files), expected);
}

#[test]
fn a_function_that_could_not_be_seen_is_renamed() {
    let cases = [
        ("val a = b.sum()", "private fun IntArray.sum() = 0\nval k = c.sum()", "k = c.sum2()"),
        ("val a = b.size", "private val Any.size get() = 0\nval k = c.size", "k = c.size2"),
        ("val a = maxOf(1, 2)", "fun maxOf(a: Int, b: Int) = 0\nval k = maxOf(1, 2)", "maxOf2(1"),
        ("val a = maxOf(1, 2)", "fun maxOf(a: IntArray) = 0\nval k = maxOf(c)", "k = maxOf(c)"),
        ("fun f(a: Any) = f(1)", "fun f(a: Int) = 0\nval k = f(1)", "k = f2(1)"),
        ("fun minOf(a: Int, b: Int) = 0", "val k = minOf(1, 2)", "fun minOf2("),
        ("fun abs(a: Int) = abs(1)", "import kotlin.math.abs\nval k = 1", "= abs2(1)"),
        ("import p.*\nfun f(a: Any) = f(1)", "fun f(a: Int) = 0\nval k = f(1)", "k = f2(1)"),
    ];
    for (solution, library, expected) in cases {
        let solution = format!("import p.k\n{solution}\nval used = k");
        let library = format!("package p\n{library}");
        assert_export_has(&[("a.kt", &solution), ("p/b.kt", &library)], expected);
    }
}

#[test]
fn a_call_that_may_change_gets_a_warning() {
    let cases = [
        (
            "import p.*\nfun f(a: Long) = f(1)",
            "fun f(a: Int) = 0\nval k = 1",
            "a.kt:3: in the export, `f` may mean the one at p/b.kt:2",
        ),
        (
            "val a = b.trim()",
            "fun String.trim() = this.trim(' ').trim()\nval k = c.trim()",
            "a.kt:2: in the export, `trim`",
        ),
        (
            "import kotlin.math.*\nval a = round(1.5)",
            "import java.lang.Math.round\nval k = round(1.5)",
            "a.kt:3: in the export, `round` may mean what is imported at p/b.kt:2",
        ),
        (
            "val a = b + c",
            "operator fun IntArray.plus(o: IntArray) = o\nval k = b + c",
            "p/b.kt:2: in the export, this operator",
        ),
    ];
    for (solution, library, expected) in cases {
        let solution = format!("import p.k\n{solution}\nval used = k");
        assert_warns(
            &[("a.kt", &solution), ("p/b.kt", &format!("package p\n{library}"))],
            expected,
        );
    }
}

#[test]
fn a_captor_that_keeps_its_name_gets_a_warning() {
    let library = "private fun IntArray.sum() = 0\nval k = c.sum()";
    let (_, warnings) = bundled(&[("a.kt", "val a = k.sum()"), ("b.kt", library)], Captors::Keep);
    assert!(warnings.starts_with("a.kt:1: in the export, `sum` may mean the one at b.kt:1"));
}

#[test]
fn an_extension_that_wraps_a_member_keeps_its_name() {
    let library = "class Node(val size: Int)\nprivate val Node?.size get() = this?.size ?: 0\n\
        fun k(node: Node?) = node.size";
    assert_export_has(&[("a.kt", "val a = k(null) + b.size"), ("b.kt", library)], library);
}

#[test]
fn a_property_whose_value_depends_on_the_moment_gets_a_warning() {
    let reader = "class R {\nfun int() = readln().toInt()\nfun zero() = 0\n}";
    let solution = "var n = 1\nval m = 2\nfun main() { n = 2; println(k) }";
    for (library, cause) in [
        ("val k = readln()", "`readln` at b.kt:1"),
        ("val k = R().int()", "`readln` at r.kt:2"),
        ("val k = IntArray(n)", "`n` at b.kt:1"),
        ("val k = f()\nfun f() = m", "`m` at b.kt:2"),
        ("val k = 1\nval unused = println(1)", "b.kt:2: the export leaves out `unused`"),
    ] {
        assert_warns(&[("a.kt", solution), ("b.kt", library), ("r.kt", reader)], cause);
    }
    for library in [
        "val k by lazy { readln() }",
        "val k get() = n",
        "val k = R().zero()",
        "val k = System.`in`.bufferedReader()",
        "var size = 9\nval k = IntArray(size) { it * it }",
    ] {
        export_of(&[("a.kt", solution), ("b.kt", library), ("r.kt", reader)]);
    }
}

#[test]
fn a_class_that_prints_its_name_keeps_it_if_it_can() {
    let data = ("p/b.kt", "package p\ndata class Pair(val a: Int)");
    assert_export_has(
        &[("a.kt", "class Pair\nval a = p.Pair(1)"), data],
        "class Pair2\nval a = Pair(1)",
    );
    assert_export_has(&[("a.kt", "val a = Pair(p.Pair(1), 2)"), data], "kotlin.Pair(Pair(1), 2)");
    assert_warns(
        &[("a.kt", "data class Pair(val b: p.Pair)"), data],
        "p/b.kt:2: `Pair` is called `Pair2` in the export",
    );
    let record = ("p/P.java", "package p; public record P(int a) {}");
    assert_export_has(&[("A.java", "class A { p.P a; }\nclass P {}"), record], "class P2 {}");
    assert_warns(&[("A.java", "record P(p.P a) {}"), record], "p/P.java:1: `P` is called `P2`");
}

#[test]
fn a_java_name_that_only_types_could_settle_gets_a_warning() {
    let library =
        "package p; public class N { public static long pow(long a, long b) { return 0; } }";
    let imports = "import static java.lang.Math.*; import static p.N.*;\n";
    for (class, expected) in [
        (
            "class A { long a = pow(2, 3); }",
            "A.java:2: the export takes `pow` for `N.pow`, but it may be `java.lang.Math.pow`",
        ),
        (
            "class A extends java.util.BitSet { long a = pow(2, 3); }",
            "a member of `java.util.BitSet`",
        ),
    ] {
        assert_warns(&[("A.java", &format!("{imports}{class}")), ("p/N.java", library)], expected);
    }
}

#[test]
fn a_package_private_method_that_its_package_needs_gets_a_warning() {
    let files = [
        ("A.java", "class A extends p.B {\nvoid f() {} }"),
        ("p/B.java", "package p; public class B { C c; void f() {} } class C { { new B().f(); } }"),
    ];
    assert_warns(
        &files,
        "A.java:2: `f` may override or mean the package-private one at p/B.java:1",
    );
}

#[test]
fn an_inherited_java_class_brings_in_no_neighbour() {
    let solution = "class A extends B { Node node; } class B { class Node {} }";
    let export = export_of(&[("A.java", solution), ("Draft.java", "class Node { oops }")]);
    assert_eq!(export, format!("{solution}\n"));
}
