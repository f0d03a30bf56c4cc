//! Files over the limit lose only as much as they must.

use insta::assert_snapshot;

use crate::support::Output;
use crate::support::bundles::{MAIN, STRICT_RUSTC, compile_and_run, package};
use crate::support::require;

/// The most bytes that some judges allow.
const SIZE_LIMIT: usize = 64_000;

const SOLUTION: &str =
    "// Mine.\nfn main() {\n    println!(\"{}\", algo::large::sum() + algo::small::one());\n}\n";
const SMALL: &str = "// Small.\npub fn one() -> u32 {\n    1\n}\n";

/// Bundles a library with `count` copies of `line`, each of which adds 1 to a sum, and
/// asserts that the export prints that sum.
fn bundle_large_library(line: &str, count: usize) -> Output {
    let folder = package(SOLUTION, "pub mod large;\npub mod small;\n");
    let large =
        format!("pub fn sum() -> u32 {{\n    [\n{}    ].iter().sum()\n}}\n", line.repeat(count));
    folder.write("src/large.rs", large);
    folder.write("src/small.rs", SMALL);
    let output = folder.judge(&format!("bundle {MAIN}")).exits(0);
    let printed = compile_and_run(&output.stdout, "main.rs", STRICT_RUSTC);
    assert_eq!(printed, format!("{}\n", count + 1));
    output
}

#[test]
fn the_largest_modules_comments_go_first() {
    require!("rustc");
    let output = bundle_large_library(&format!("        1, // {}\n", "x".repeat(90)), 1000);
    let export = output.stdout;
    assert!(
        export.len() <= SIZE_LIMIT && export.starts_with(SOLUTION) && export.contains(SMALL),
        "{export}"
    );
    assert!(export.contains("        1,\n"));
    assert_snapshot!(output.stderr);
}

#[test]
fn libraries_are_minified_before_the_solution_is_touched() {
    require!("rustc");
    let output = bundle_large_library("        0x0000_0001 as u32 * 1 * 1,\n", 2500);
    let export = output.stdout;
    assert!(export.len() <= SIZE_LIMIT && export.starts_with(SOLUTION), "{export}");
    assert!(
        export.contains("pub fn one() -> u32 {\n1\n}")
            && export.lines().all(|line| line.len() < 400)
    );
    assert_snapshot!(output.stderr);
}

#[test]
fn a_file_that_cannot_fit_is_still_written() {
    require!("rustc");
    let output = bundle_large_library(&format!("{}1,\n", "0".repeat(99)), 700);
    let export = output.stdout;
    assert!(export.len() > SIZE_LIMIT);
    assert_snapshot!(output.stderr);
}
