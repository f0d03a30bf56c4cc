//! The warnings of `judge verify`, `--strict`, and `judge new --full`.

use insta::assert_snapshot;

use crate::support::{Output, PYTHON, TestFolder, require};

/// A workspace with the problem `p` of `judge new --full`, whose large case is made small.
fn full_problem() -> TestFolder {
    let folder = TestFolder::new();
    folder.judge("new p --full --language python").exits(0);
    edit(&folder, "problem.toml", "size = 100000", "size = 30");
    folder
}

fn edit(folder: &TestFolder, file: &str, old: &str, new: &str) {
    let path = format!("problems/p/{file}");
    let text = folder.read(&path);
    assert!(text.contains(old), "{old}");
    folder.write(path, text.replace(old, new));
}

/// Verifies `p`, which must be sound with `count` warnings.
#[track_caller]
fn verify_with_warnings(folder: &TestFolder, count: usize) -> Output {
    folder.judge("verify p").exits(0).says(&format!("1 problem, but {count} warning"))
}

#[test]
fn a_full_problem_passes_strictly_as_it_stands_and_overwrites_nothing() {
    require!(PYTHON, "g++");
    let folder = TestFolder::new();
    assert_snapshot!(folder.judge("new p --full").screen());
    let output = folder.judge("verify p --strict").exits(0).omits("warning");
    output.says("p: the suggested time limit is 1 s").says("wrong  caught by 1 of 7 cases");

    folder.write("problems/q/checker.py", "mine");
    folder.judge("new q --full").exits(2).says("checker.py already exists");
    assert_eq!(folder.files_below("problems/q").len(), 1);
}

#[test]
fn the_right_solution_of_a_full_problem_is_right_in_each_language() {
    require!(PYTHON, "gcc", "go", "javac", "node", "kotlinc");
    let folder = TestFolder::new();
    for language in ["c", "rust", "go", "java", "javascript", "kotlin"] {
        folder.judge(&format!("new {language} --full --language {language}")).exits(0);
    }
    folder.run("solution --case sample --case single").exits(0).has_verdicts(&["AC"; 12].join(" "));
}

#[test]
fn a_sloppy_problem_is_sound_but_fails_strictly() {
    require!(PYTHON);
    let folder = full_problem();
    folder.judge("gen p").exits(0);
    edit(&folder, "problem.toml", "count = 3", "count = 2");
    edit(&folder, "problem.toml", "size = 30", "size = 31");
    edit(&folder, "problem.toml", "secret/negative\"\nsize = 1000", "secret/below\"\nsize = 99");
    folder.write("problems/p/validator.py", "import sys\nassert len(sys.stdin.read()) < 99999");
    folder.write("problems/p/forgotten.py", "print(1)");
    folder.write("problems/p/library.py", "def unused(): pass");
    folder.write_case("testdata/p/sample/1", "2\r\n1   2", "2");
    verify_with_warnings(&folder, 7);
    let screen = folder.judge("verify p --strict").screen();
    assert_snapshot!(screen[screen.find("To fix").unwrap()..]);
}

#[test]
fn a_checker_that_accepts_too_much_or_crashes_is_noticed() {
    require!(PYTHON);
    let folder = full_problem();
    edit(&folder, "problem.toml", "[[solutions]]\nsource = \"wrong.py\"\nexpect = \"WA\"\n", "");
    std::fs::remove_file(folder.path("problems/p/wrong.py")).unwrap();
    let start = "import sys\nwords = open(sys.argv[2]).read().split()\nif not words: sys.exit(1)\n";
    folder.write("problems/p/checker.py", start);
    verify_with_warnings(&folder, 1).says("checker, which accepts garbage: ");
    folder.write("problems/p/checker.py", format!("{start}int(words[0])"));
    verify_with_warnings(&folder, 5)
        .says("accepts -987654321 for an answer's last number")
        .says("fails on garbage")
        .says("accepts garbage after an answer")
        .says("accepts another case's answer");
}

#[test]
fn a_generator_must_follow_its_seed_and_nothing_else() {
    require!(PYTHON);
    let folder = full_problem();
    edit(&folder, "problem.toml", "count = 3\n", "");
    edit(&folder, "generator.py", "Random(int(sys.argv[1]))", "Random(5)");
    verify_with_warnings(&folder, 1).says("generator.py use its seed");
    edit(&folder, "generator.py", "Random(5)", "Random(int(time.time()))");
    edit(&folder, "generator.py", "import sys", "import sys, time");
    verify_with_warnings(&folder, 1).says("generator.py repeatable");
}

#[test]
fn a_bound_that_the_validator_reports_must_be_reached() {
    require!(PYTHON);
    let folder = full_problem();
    let reporting = r#"
    if "--testOverviewLogFileName" in sys.argv:
        hits = " min-value-hit" * (count == 1) + " max-value-hit" * (count == 1001)
        open(sys.argv[-1], "w").write(f'"n":{hits}\nconstant-bounds "n": 1 1001\n')
    if len(values)"#;
    edit(&folder, "validator.py", "\n    if len(values)", reporting);
    verify_with_warnings(&folder, 1)
        .says("add cases, since none reaches the upper bound of n (1001)\n");
    edit(&folder, "problem.toml", "size = 1000", "size = 1001");
    folder.judge("verify p --strict").exits(0);
}
