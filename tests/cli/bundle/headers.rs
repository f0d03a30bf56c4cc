//! C and C++.

use super::output_of;
use crate::support::{Desk, have};

const PRINT: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", value()); }\n";

#[test]
fn local_headers_are_inlined_once() {
    if !have(&["g++"]) {
        return;
    }
    let desk = Desk::new();
    desk.write(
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
    desk.write("lib/sum.hpp", "\u{feff}#pragma once\n#include \"one.hpp\"\n#include \"two.hpp\"\nint sum() { return one + two; }");
    desk.write(
        "lib/one.hpp",
        "#pragma once\n#include \"sum.hpp\"\nconst int one = 1'0 / 10; // it's one\n",
    );
    desk.write("lib/two.hpp", "// Two.\n#ifndef TWO\n#define TWO\nconst int two = 2;\n#endif\n");
    let [export, minified] =
        ["bundle a.cpp", "bundle a.cpp --minify"].map(|line| desk.judge(line).exits(0).stdout);
    for text in [&export, &minified] {
        assert_eq!(output_of(text, "a.cpp", "g++ -Werror"), "3\n#include \"lib/one.hpp\"");
    }
    insta::assert_snapshot!(export + "\n" + &minified);
}

#[test]
fn a_header_under_a_condition_is_there_whichever_way_it_goes() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    let includes = "#ifdef LOCAL\n#include \"value.h\"\n#endif\n#ifdef NEVER\n#include \"missing.h\"\n#endif\n#include \"value.h\"\n";
    desk.write("a.c", format!("{includes}{PRINT}")).write("row.inc", "+ 2\r\n");
    desk.write("value.h", "#pragma once\r\nint value(void) { return 1\r\n#include \"row.inc\"\r\n#include \"row.inc\"\r\n; }\r\n");
    let export = desk.judge("bundle a.c").exits(0).stdout;
    for compiler in ["gcc -Werror", "gcc -Werror -DLOCAL"] {
        assert_eq!(output_of(&export, "a.c", compiler), "5");
    }
}

#[test]
fn the_include_path_is_searched() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("judge.toml", "[languages.c]\nflags = \"-I ../library\"");
    desk.write("a/a.c", format!("#include <value>\n{PRINT}"))
        .write("library/value", "int value(void) { return 7; }");
    assert_eq!(output_of(&desk.judge("bundle a/a.c").exits(0).stdout, "a.c", "gcc"), "7");
}

#[test]
fn a_computed_include_is_an_error_with_its_line() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.c", format!("#include \"pick.h\"\n{PRINT}"))
        .write("value.h", "int value(void) { return 7; }");
    desk.write("pick.h", "#define NAME \"value.h\"\n\n#include NAME\n");
    assert_eq!(desk.judge("bundle a.c").exits(2).says("cannot bundle a.c: pick.h:").stdout, "");
}
