//! `--judge` and `--limit`, and what `submit` does with a file that the online judge would refuse.

use insta::assert_snapshot;

use crate::support::TestFolder;
use crate::support::bundles::{MAIN, STRICT_RUSTC, compile_and_run, manifest, package};
use crate::support::require;

/// A problem with one case and this `url`, whose solution `a.sh` has `bytes` bytes.
fn problem_with_script(url: &str, bytes: usize) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("problem.toml", format!("url = \"{url}\"\n"));
    folder.write_case("tests/1", "", "1\n");
    folder.write("a.sh", format!("echo 1 #{}\n", "x".repeat(bytes - 9)));
    folder
}

#[test]
fn the_url_picks_the_judge_unless_one_is_named() {
    require!("bash");
    let folder = problem_with_script("https://codeforces.com/contest/1/problem/A", 70_000);
    folder.judge("bundle a.sh").exits(0).says("over the 64,000 that Codeforces allows");
    folder.judge("bundle a.sh --judge SPOJ").exits(0).says("over the 50,000 that SPOJ allows");
    folder.judge("bundle a.sh --judge none").exits(0).says("64,000 that some judges allow");
    folder.judge("bundle a.sh --judge atcoder --limit 900").says("the 900 that --limit allows");
    for options in ["--judge kattis", "--limit 70000"] {
        assert_eq!(folder.judge(&format!("bundle a.sh {options}")).exits(0).stderr, "");
    }
    folder.run("a.sh --bundled --judge spoj").exits(0).says("that SPOJ allows");
    folder.judge("run a.sh --judge spoj").exits(2).says("--bundled");
    folder.judge("bundle a.sh --judge codeforce").exits(2).says("did you mean");
}

#[test]
fn submit_holds_back_a_file_that_the_judge_would_refuse() {
    require!("bash");
    let folder = problem_with_script("https://open.kattis.com/problems/a", 70_000);
    let refused = folder.judge("submit a.sh -o out.sh --url https://codeforces.com/a").exits(1);
    assert!(!folder.exists("out.sh"));
    assert_snapshot!(refused.screen());
    folder.judge("submit a.sh -o out.sh --limit 69999").exits(1).says("--limit allows 69,999");
    for options in ["", "--judge none", "--judge codeforces --force"] {
        folder.judge(&format!("submit a.sh -o out.sh {options}")).exits(0).says("Wrote out.sh");
    }
}

#[test]
fn the_settings_add_judges_and_change_them() {
    require!("bash");
    let folder = problem_with_script("https://judge.example/a", 100);
    let rows = "[judges.club]\ntitle = 'The club'\nhosts = ['judge.example']\nlimit = 99\n\
                [judges.kattis]\nlimit = 98\n";
    folder.write("judge.toml", rows);
    folder.judge("submit a.sh").exits(1).says("it has 100 bytes, and The club allows 99");
    folder.judge("submit a.sh --judge kattis").exits(1).says("Kattis allows 98");

    folder.write("judge.toml", "[judges.club]\nlimt = 99\n");
    folder.judge("bundle a.sh").exits(2).says("judge.toml: [judges.club]: unknown field `limt`");
}

#[test]
fn rust_is_rewritten_for_the_edition_of_the_judge() {
    require!("rustc");
    let library = "extern \"C\" { fn abs(number: i32) -> i32; }
        static mut CALLS: Vec<i32> = Vec::new();
        pub fn gen() -> i32 { unsafe { CALLS.push(-7); abs(CALLS[0]) } }";
    let folder = package("fn main() { println!(\"{}\", algo::gen()); }", library);
    let export = folder.judge(&format!("bundle {MAIN} --judge atcoder")).exits(0).stdout;
    assert_eq!(compile_and_run(&export, "main.rs", "rustc --edition 2024"), "7\n");
}

#[test]
fn rust_that_needs_a_later_edition_is_held_back() {
    require!("rustc");
    let main = "fn main() {\n    if let Some(n) = Some(2) && n > 1 { println!(\"{n}\"); }\n}";
    let folder = package(main, "");
    folder.write("Cargo.toml", manifest("algo", "").replace("2021", "2024"));
    folder.write_case("tests/1", "", "2\n");
    folder
        .judge(&format!("submit {MAIN} --judge kattis --tests tests"))
        .exits(1)
        .says("src/main.rs:2: ")
        .says("Not submitted: it needs edition 2024, and Kattis has 2021.");
}

#[test]
fn names_are_shortened_last_and_the_solutions_own_stay_if_they_can() {
    require!("rustc");
    let main =
        "fn main() {\n    let the_answer = algo::sum();\n    println!(\"{the_answer}\");\n}\n";
    let terms = "the_number_that_is_added + ".repeat(40);
    let library = format!("pub fn sum() -> u8 {{ let the_number_that_is_added = 2; {terms}0 }}");
    let folder = package(main, &library);

    let minified = folder.judge(&format!("bundle {MAIN} --limit 1200")).exits(0).omits("shortened");
    assert!(minified.stdout.contains("the_number_that_is_added"));
    let shortened = folder.judge(&format!("bundle {MAIN} --limit 400")).exits(0);
    assert!(shortened.stdout.starts_with(main) && shortened.stdout.len() <= 400);
    assert_eq!(compile_and_run(&shortened.stdout, "main.rs", STRICT_RUSTC), "80\n");
    assert_snapshot!(shortened.stderr);
}
