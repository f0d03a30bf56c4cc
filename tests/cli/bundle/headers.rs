//! C and C++.

use insta::assert_snapshot;

use crate::support::bundles::compile_and_run;
use crate::support::{TestFolder, require, unindent, with_slashes};

/// The end of a C source that prints what the function `value` returns.
const PRINT: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", value()); }\n";

#[test]
fn local_headers_are_inlined_once() {
    require!("g++");
    let folder = TestFolder::new();
    folder.write(
        "a.cpp",
        r#"#include <cstdio>
#include "lib/sum.hpp"
  #  include "lib/../lib/one.hpp" // again
#include <lib/two.hpp>
/*
#include "lib/one.hpp"
*/
const char *text = R"(
#include "lib/one.hpp")";
int main() { std::printf("%d%s", sum(), text); }
"#,
    );
    let sum = "\u{feff}#pragma once\n#include \"one.hpp\"\n#include \"two.hpp\"\n\
               int sum() { return one + two; }";
    folder.write("lib/sum.hpp", sum);
    folder.write(
        "lib/one.hpp",
        "#pragma once\n#include \"sum.hpp\"\nconst int one = 1'0 / 10; // it's one\n",
    );
    folder.write("lib/two.hpp", "// Two.\n#ifndef TWO\n#define TWO\nconst int two = 2;\n#endif\n");
    let export = folder.judge("bundle a.cpp").exits(0).stdout;
    let minified = folder.judge("bundle a.cpp --minify").exits(0).stdout;
    for text in [&export, &minified] {
        assert_eq!(
            compile_and_run(text, "a.cpp", "g++ -std=c++14 -Werror"),
            "3\n#include \"lib/one.hpp\""
        );
    }
    assert_snapshot!(export + "\n" + &minified);
}

#[test]
fn a_header_under_a_condition_is_there_whichever_way_it_goes() {
    require!("gcc");
    let folder = TestFolder::new();
    let includes = r#"
        #ifdef LOCAL
        #include "value.h"
        #endif
        #ifdef NEVER
        #include "missing.h"
        #endif
        #include "value.h""#;
    folder.write("a.c", unindent(includes) + PRINT);
    folder.write("row.inc", "+ 2\r\n");
    let header = r#"
        #pragma once
        int value(void) { return 1
        #include "row.inc"
        #include "row.inc"
        ; }"#;
    folder.write("value.h", unindent(header).replace('\n', "\r\n"));
    let export = folder.judge("bundle a.c").exits(0).stdout;
    for compiler in ["gcc -Werror", "gcc -Werror -DLOCAL"] {
        assert_eq!(compile_and_run(&export, "a.c", compiler), "5");
    }
}

#[test]
fn the_include_path_is_searched() {
    require!("gcc");
    let folder = TestFolder::new();
    folder.write("judge.toml", "[languages.c]\nflags = \"-I ../library\"");
    folder.write("a/a.c", format!("#include <value>\n{PRINT}"));
    folder.write("library/value", "int value(void) { return 7; }");
    let export = folder.judge("bundle a/a.c").exits(0).stdout;
    assert_eq!(compile_and_run(&export, "a.c", "gcc"), "7");
}

#[test]
fn a_computed_include_is_an_error_with_its_line() {
    require!("gcc");
    let folder = TestFolder::new();
    folder.write("a.c", format!("#include \"pick.h\"\n{PRINT}"));
    folder.write("value.h", "int value(void) { return 7; }");
    folder.write("pick.h", "#define NAME \"value.h\"\n\n#include NAME\n");
    let output = folder.judge("bundle a.c").exits(2).says("cannot bundle a.c: pick.h:");
    assert_eq!(output.stdout, "");
}

/// A folder with a small stand-in for the AtCoder Library in `acl/`, and a solution that uses it.
fn with_library(include_flag: impl Fn(&TestFolder) -> String) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("judge.toml", format!("[languages.c]\nflags = \"{}\"", include_flag(&folder)));
    folder.write("acl/atcoder/all", "#include \"atcoder/value\"\n#include \"atcoder/other\"\n");
    folder.write("acl/atcoder/value", "int value(void) { return 7; }\n");
    folder.write("acl/atcoder/other", "int other(void) { return 8; }\n");
    let include = "#if __has_include(<atcoder/all>)\n#include <atcoder/all>\n#endif\n";
    folder.write("a.c", format!("{include}{PRINT}"));
    folder
}

fn absolute_include_flag(folder: &TestFolder) -> String {
    format!("-I{}", with_slashes(folder.path("acl")))
}

#[test]
fn unused_headers_are_dropped_unless_they_have_an_effect() {
    require!("g++");
    let folder = TestFolder::new();
    let solution = r#"
        #include "all.hpp"
        using namespace trees;
        int main() {
            int fenwick = 2;
            std::printf("%d %d", squares[fenwick], Point{1} < Point{2});
        }"#;
    folder.write("a.cpp", unindent(solution));
    let headers = [
        ("fenwick", "#include <cstdio>\nnamespace trees {\nstruct fenwick {};\n}"),
        ("squares", "int squares[3];"),
        ("fill", "struct Fill { Fill() { squares[2] = 4; } } fill;"),
        ("point", "struct Point { int x; operator int() const { return x; } };"),
        ("order", "bool operator<(Point a, Point b) { return a.x > b.x; }"),
        ("matrix", "struct Matrix {};\nMatrix operator*(Matrix a, Matrix) { return a; }"),
    ];
    let mut all = String::new();
    for (name, text) in headers {
        folder.write(format!("{name}.hpp"), text);
        all += &format!("#include \"{name}.hpp\"\n");
    }
    folder.write("all.hpp", all);
    let output = folder.judge("bundle a.cpp").exits(0);
    assert_eq!(output.stderr, "");
    assert_eq!(compile_and_run(&output.stdout, "a.cpp", "g++ -std=c++14 -Werror"), "4 0");
    assert_snapshot!(output.stdout);
}

#[test]
fn every_header_is_kept_if_the_rest_does_not_compile() {
    require!("gcc");
    let folder = TestFolder::new();
    folder.write("judge.toml", "[languages.c]\nflags = \"-DHIDDEN=seven\"");
    folder.write("seven.h", "const int seven = 7;");
    folder.write("a.c", format!("#include \"seven.h\"\n#define value() HIDDEN\n{PRINT}"));
    let export = folder.judge("bundle a.c").exits(0).says("unused headers were kept").stdout;
    assert_eq!(compile_and_run(&export, "a.c", "gcc -DHIDDEN=seven"), "7");
}

#[test]
fn a_library_is_inlined_only_for_a_judge_that_lacks_it() {
    require!("gcc");
    for folder in [with_library(absolute_include_flag), with_library(|_| "-Iacl".to_owned())] {
        let export = folder.judge("bundle a.c --judge codeforces").exits(0).stdout;
        assert!(!export.contains("other"), "{export}");
        assert_eq!(compile_and_run(&export, "a.c", "gcc"), "7");

        let export = folder.judge("bundle a.c --judge atcoder").exits(0).stdout;
        assert!(export.contains("#include <atcoder/all>") && !export.contains("return 7"));
        let compiler = format!("gcc {}", absolute_include_flag(&folder));
        assert_eq!(compile_and_run(&export, "a.c", &compiler), "7");

        folder.write("1.in", "");
        folder.write("1.ans", "7");
        folder.judge("run a.c --bundled --judge atcoder").exits(0);
    }
}

#[test]
fn the_include_path_does_not_hide_a_header_that_was_left_out() {
    require!("gcc");
    let folder = with_library(absolute_include_flag);
    folder.write("a.c", format!("#define NAME <atcoder/value>\n#include NAME\n{PRINT}"));
    folder.judge("bundle a.c").exits(2).says("the export still reads acl/atcoder/value");
}
