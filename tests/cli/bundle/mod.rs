//! `judge bundle` and `judge run --bundled`. Exports are compiled and run here, without `judge`.

mod cargo;
mod faults;
mod headers;
mod modules;
mod size;

use crate::support::{Desk, have};

const MAIN: &str = "src/main.rs";

fn manifest(name: &str, more: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{more}\n")
}

/// A Cargo package whose library is called `algo`.
fn package(main: &str, library: &str) -> Desk {
    let desk = Desk::new();
    desk.write("Cargo.toml", manifest("algo", "")).write(MAIN, main).write("src/lib.rs", library);
    desk
}

/// Compiles `text` alone in a folder, and gives what it prints.
#[track_caller]
fn output_of(text: &str, name: &str, compiler: &str) -> String {
    let alone = Desk::new();
    alone.write(name, text);
    let words = shlex::split(compiler).unwrap();
    let compiled =
        alone.finish(alone.other(&words[0]).args(&words[1..]).args([name, "-o", "main"]));
    assert_eq!(compiled.status, 0, "{}\n{text}", compiled.stderr);
    alone.finish(&mut alone.other(alone.path("main"))).exits(0).stdout
}

/// The export, which must come with no remark, compile with no warning, and print `expected`.
#[track_caller]
fn exports(desk: &Desk, line: &str, expected: &str) -> String {
    let ran = desk.judge(&format!("bundle {line}")).exits(0);
    assert_eq!(ran.stderr, "");
    let printed = output_of(&ran.stdout, "main.rs", "rustc --edition 2021 -D warnings");
    assert_eq!(printed.trim_end(), expected, "\n{}", ran.stdout);
    ran.stdout
}

#[test]
fn an_export_starts_with_the_solution_and_keeps_only_what_it_reaches() {
    let desk = package(
        "//! Problem A.\n\nuse algo::numbers::gcd;\n\nfn main() {\n    println!(\"{}\", gcd(12, 18)); // 6\n}\n",
        "pub mod graphs;\npub mod numbers;\n",
    );
    desk.write("src/graphs.rs", "pub fn gcd() {}\n").write(
        "src/numbers.rs",
        r"//! Number theory.

use std::mem::{replace, swap};

/// Euclid's algorithm.
pub fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b > 0 {
        a %= b; // Now the smaller one.
        swap(&mut a, &mut b);
    }
    a
}

// Goes with its function.
pub fn reset(a: &mut u32) -> u32 {
    replace(a, 0)
}

#[test]
fn coprime() {}
",
    );
    let export = exports(&desk, MAIN, "6");
    assert_eq!(export, desk.judge("bundle src/main.rs -o -").stdout);
    insta::assert_snapshot!(export + &exports(&desk, "src/main.rs --minify", "6"));
}

#[test]
fn no_source_is_overwritten() {
    let desk = package("fn main() { algo::go() }\n", "pub fn go() {}\n");
    std::os::unix::fs::symlink("src/lib.rs", desk.path("link.rs")).unwrap();
    for output in [MAIN, "src/../src/lib.rs", "link.rs", "Cargo.toml"] {
        desk.judge(&format!("bundle {MAIN} -o {output}")).exits(2).says("own sources");
    }
    assert_eq!(desk.read("src/lib.rs"), "pub fn go() {}\n");
    desk.judge("bundle src/main.rs -o out/a.rs").exits(0).says("Wrote out/a.rs");
    assert!(desk.read("out/a.rs").contains("mod algo"));
}

#[test]
fn a_solution_that_does_not_compile_is_not_handed_over() {
    let desk = Desk::new();
    desk.write("a.rs", "fn main() { let _: u8 = \"\"; }\n")
        .write("b.rs", "fn main() {\n")
        .sums("tests", 1);
    for name in ["a.rs", "b.rs"] {
        let ran = desk.judge(&format!("bundle {name}")).exits(2).says("does not compile");
        assert_eq!(ran.says(&format!("{name}:1")).stdout, "");
    }
    desk.run("a.rs --bundled").exits(1).gives("CE");
}

#[test]
fn run_bundled_judges_the_export() {
    let desk = Desk::new();
    // The answer is right only where the module is part of the main file.
    desk.write(
        "a.rs",
        "mod part;\nfn main() { println!(\"{}\", if part::FILE == file!() { 11 } else { 0 }); }\n",
    );
    desk.write("part.rs", "pub const FILE: &str = file!();\n").sums("tests", 2);
    desk.run("a.rs").gives("WA WA");
    desk.run("a.rs --bundled").exits(1).gives("AC WA").says("judge run a.rs --bundled --case 2");
}

#[test]
fn other_languages_pass_through_unless_they_use_local_modules() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let alone = "from math import gcd  # import helper\r\nprint(gcd(4, 6))";
    desk.write("a.py", alone)
        .write("gcd.py", "")
        .write("math/a.py", "")
        .write("helper.py", "")
        .write("lib/tree.py", "");
    assert_eq!(desk.judge("bundle a.py").exits(0).stdout, alone);
    desk.write("b.py", "import sys\nimport os, helper as h\n")
        .write("c.py", "from lib.tree import *\n");
    insta::assert_snapshot!(desk.judge("bundle b.py").screen());
    desk.judge("bundle c.py").exits(2).says("c.py:1: `lib.tree`");
    desk.write("d.py", "print(").judge("bundle d.py").exits(2).says("does not compile");
    desk.script("program", "#!/bin/sh\n").judge("bundle program").exits(2).says("name its source");
}
