//! `judge bundle` and `judge run --bundled`. Exports are compiled and run here, without `judge`.

mod cargo;
mod faults;
mod headers;
mod judges;
mod jvm;
mod modules;
mod python;
mod registry;
mod size;

use insta::assert_snapshot;

use crate::support::bundles::{MAIN, assert_export_prints, package};
use crate::support::{PYTHON, SUM, TestFolder, require, unindent};

/// A module of which a solution uses only `gcd`.
const NUMBER_THEORY: &str = r"//! Number theory.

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
";

#[test]
fn an_export_starts_with_the_solution_and_keeps_only_what_it_reaches() {
    require!("rustc");
    let main = r#"
        //! Problem A.

        use algo::numbers::gcd;

        fn main() {
            println!("{}", gcd(12, 18)); // 6
        }"#;
    let folder = package(&unindent(main), "pub mod graphs;\npub mod numbers;\n");
    folder.write("src/graphs.rs", "pub fn gcd() {}\n");
    folder.write("src/numbers.rs", NUMBER_THEORY);

    let export = assert_export_prints(&folder, MAIN, "6");
    assert_eq!(export, folder.judge("bundle src/main.rs -o -").stdout);
    let minified = assert_export_prints(&folder, "src/main.rs --minify", "6");
    assert_snapshot!(export + &minified);
}

#[test]
fn no_source_is_overwritten() {
    require!("rustc");
    let folder = package("fn main() { algo::go() }\n", "pub fn go() {}\n");
    for output in [MAIN, "src/../src/lib.rs", "Cargo.toml"] {
        folder.judge(&format!("bundle {MAIN} -o {output}")).exits(2).says("own sources");
    }
    assert_eq!(folder.read("src/lib.rs"), "pub fn go() {}\n");
    folder.judge("bundle src/main.rs -o out/a.rs").exits(0).says("Wrote out/a.rs");
    assert!(folder.read("out/a.rs").contains("mod algo"));
}

/// Making a symbolic link needs a privilege on Windows.
#[cfg(unix)]
#[test]
fn no_source_is_overwritten_through_a_link() {
    let folder = package("fn main() { algo::go() }\n", "pub fn go() {}\n");
    crate::support::platform::symlink("src/lib.rs", folder.path("link.rs")).unwrap();
    folder.judge("bundle src/main.rs -o link.rs").exits(2).says("own sources");
    assert_eq!(folder.read("src/lib.rs"), "pub fn go() {}\n");
}

#[test]
fn a_solution_that_does_not_compile_is_not_handed_over() {
    require!("rustc");
    let folder = TestFolder::new();
    folder.write("a.rs", "fn main() { let _: u8 = \"\"; }\n");
    folder.write("b.rs", "fn main() {\n");
    folder.write_sum_cases("tests", 1);
    for name in ["a.rs", "b.rs"] {
        let output = folder.judge(&format!("bundle {name}")).exits(2).says("does not compile");
        assert_eq!(output.says(&format!("{name}:1")).stdout, "");
    }
    folder.run("a.rs --bundled").exits(1).has_verdicts("CE");
}

#[test]
fn run_bundled_judges_the_export() {
    require!("rustc");
    let folder = TestFolder::new();
    // The answer is right only where the module is part of the main file.
    folder.write(
        "a.rs",
        "mod part;\nfn main() { println!(\"{}\", if part::FILE == file!() { 11 } else { 0 }); }\n",
    );
    folder.write("part.rs", "pub const FILE: &str = file!();\n");
    folder.write_sum_cases("tests", 2);
    folder.run("a.rs").has_verdicts("WA WA");
    let output = folder.run("a.rs --bundled").exits(1);
    output.has_verdicts("AC WA").says("judge run a.rs --bundled --case 2");
}

#[test]
fn other_languages_pass_through_unless_they_use_local_modules() {
    require!("bash");
    let folder = TestFolder::new();
    let alone = "echo 1  # source helper.sh";
    folder.write("a.sh", alone);
    folder.write("helper.sh", "");
    assert_eq!(folder.judge("bundle a.sh").exits(0).stdout, alone);
    folder.write("b.sh", "set -e\nsource helper.sh\n");
    assert_snapshot!(folder.judge("bundle b.sh").screen());
    folder.write("d.sh", "if");
    folder.judge("bundle d.sh").exits(2).says("does not compile");
}

#[test]
fn an_executable_cannot_be_bundled() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_program("program", SUM);
    folder.judge("bundle program").exits(2).says("name its source");
}
