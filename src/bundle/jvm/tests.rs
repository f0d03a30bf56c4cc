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
