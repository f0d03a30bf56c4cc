//! Files over the limit lose only as much as they must.

use super::{MAIN, output_of, package};

const OWN: &str =
    "// Mine.\nfn main() {\n    println!(\"{}\", algo::large::sum() + algo::small::one());\n}\n";
const SMALL: &str = "// Small.\npub fn one() -> u32 {\n    1\n}\n";

/// Bundles a library with `count` copies of `line`, and gives the export and the warning.
fn export(line: &str, count: usize) -> (String, String) {
    let desk = package(OWN, "pub mod large;\npub mod small;\n");
    let large =
        format!("pub fn sum() -> u32 {{\n    [\n{}    ].iter().sum()\n}}\n", line.repeat(count));
    desk.write("src/large.rs", large).write("src/small.rs", SMALL);
    let ran = desk.judge(&format!("bundle {MAIN}")).exits(0);
    let printed = output_of(&ran.stdout, "main.rs", "rustc --edition 2021 -D warnings");
    assert_eq!(printed, format!("{}\n", count + 1));
    (ran.stdout, ran.stderr)
}

#[test]
fn the_largest_modules_comments_go_first() {
    let (text, warning) = export(&format!("        1, // {}\n", "x".repeat(90)), 1000);
    assert!(text.len() <= 64_000 && text.starts_with(OWN) && text.contains(SMALL), "{text}");
    assert!(text.contains("        1,\n"));
    insta::assert_snapshot!(warning);
}

#[test]
fn libraries_are_minified_before_the_solution_is_touched() {
    let (text, warning) = export("        0x0000_0001 as u32 * 1 * 1,\n", 2500);
    assert!(text.len() <= 64_000 && text.starts_with(OWN), "{text}");
    assert!(
        text.contains("pub fn one() -> u32 {\n1\n}") && text.lines().all(|line| line.len() < 400)
    );
    insta::assert_snapshot!(warning);
}

#[test]
fn a_file_that_cannot_fit_is_still_written() {
    let (text, warning) = export(&format!("{}1,\n", "0".repeat(99)), 700);
    assert!(text.len() > 64_000);
    insta::assert_snapshot!(warning);
}
