//! Kotlin's compiler is too slow to try each way of merging, so these tests compare texts.

use std::fs;

use super::*;

/// The export of the first of `files`, without comments or indentation.
fn export_of(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let (name, text) = files[0];
    let solution = Unit::new(&folder.path().join(name), text.to_owned(), Dialect::Kotlin);
    let places = Places { is_near: true, ..Places::default() };
    let pieces = merged(&Usage::of(solution, places, Grain::Declaration), None);
    let whole = pieces.into_iter().map(|piece| piece.text).collect();
    tighten(&Code::new(whole, Dialect::Kotlin), Style::Unindented)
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
