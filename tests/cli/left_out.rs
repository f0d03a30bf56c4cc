//! A pass means that everything was judged: what is left out is named, or fails the run.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{PYTHON, SUM, TestFolder, kattis, require};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// A workspace with the problem `p`, whose one solution is right, and whose manifest ends so.
fn workspace_with(manifest: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("problems/p/a.py", SUM);
    folder.write("problems/p/problem.toml", format!("[[solutions]]\nsource = 'a.py'\n{manifest}"));
    folder.write_sum_cases("testdata/p/small", 1);
    folder
}

#[test]
fn cases_with_unusual_names_are_run() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    for (input, answer) in [("s.in.2a", "s.out.2a"), ("s.in3", "s.out3"), ("#4.in", "#4.ans")] {
        folder.write(format!("tests/{input}"), "1 1");
        folder.write(format!("tests/{answer}"), "3");
    }
    folder.write_case("tests/output/1", "1 1", "3");
    let output = folder.run("sum").omits("warning");
    output.has_cases("#4 1 2 3 output/1 s.in.2a s.in3").has_verdicts("WA AC AC AC WA WA WA");
}

#[test]
fn compressed_cases_are_run_and_a_damaged_one_stops_only_itself() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_program("sum", SUM);
    folder.write("tests/1.in.gz", gzip("1 1"));
    folder.write("tests/1.ans.GZ", gzip("2"));
    folder.write("tests/2.in.gz", [gzip("2 "), gzip("2")].concat());
    folder.write("tests/2.ans", "4");
    folder.run("sum").exits(0).has_verdicts("AC AC");
    folder.judge("list sum --cases").says("tests/1.in.gz");

    folder.write("tests/1.ans.GZ", gzip("3"));
    folder.run("sum --changed").exits(1).has_verdicts("WA");

    folder.write("tests/1.ans.GZ", &gzip("2")[..12]);
    folder.run("sum").exits(2).has_cases("2").says("cannot read tests/1.ans.GZ");
    folder.run("sum --case 2").exits(0);
}

#[test]
fn other_files_among_the_tests_are_named_unless_they_are_plainly_no_cases() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    for name in ["README.md", "Makefile", "gen.py", "1.png", "1.in~", "#1.in#", "notes.txt"] {
        folder.write(format!("tests/{name}"), "");
    }
    folder.run("sum").exits(0).omits("warning");

    for name in ["big.txt", "4.in.bz2", "more/5.dat", "spj.cpp"] {
        folder.write(format!("tests/{name}"), "");
    }
    folder.write("tests/config.yml", "type: default\ntime: 1s\n");
    insta::assert_snapshot!(folder.run("sum").screen());
}

#[test]
fn a_compiled_program_is_no_input() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("1000.py", SUM);
    folder.write("1000", b"\x7fELF\xff");
    folder.run("1000.py").exits(2).says("no cases found");
}

#[test]
fn a_place_that_is_passed_over_is_named() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write_sum_cases("full", 1);
    folder.write("samples/1.in", "1 1");
    folder.write("images/1.png", "");
    folder.run("sum").exits(0).says("Not using the cases in full, samples;");
}

#[test]
fn an_answer_that_may_be_the_solutions_own_output_is_pointed_out() {
    require!(PYTHON);
    for (answer, is_doubtful) in [("output.txt", true), ("expected_output.txt", false)] {
        let folder = TestFolder::new();
        folder.write("a.py", SUM);
        folder.write("input.txt", "1 1");
        folder.write(answer, "2");
        let output = folder.run("a.py").exits(0);
        assert_eq!(output.stdout.contains("a pass proves nothing"), is_doubtful, "{answer}");
    }
}

#[test]
fn a_glob_that_matches_nothing_fails_the_run() {
    require!(PYTHON);
    let of_solution = "cases = ['small', 'lrage']";
    let of_group = "[[groups]]\nname = 'g'\npoints = 1\ncases = ['small', 'lrage']";
    for manifest in [of_solution, of_group] {
        let folder = workspace_with(manifest);
        folder.write_sum_cases("testdata/p/large", 1);
        folder.run("p").exits(2).says("no case matches \"lrage\"").says("did you mean `large`?");
        folder.judge("verify p").exits(1).says("lrage");
    }
}

#[test]
fn a_case_that_cannot_be_generated_fails_the_runs_that_need_it() {
    require!(PYTHON);
    let folder = workspace_with("[[generate]]\nname = 'large/1'\nsize = 5\ngenerator = 'gen.py'");
    folder.write("problems/p/gen.py", "raise SystemExit(1)");
    folder.run("p").exits(2).has_verdicts("AC").says("cannot generate large/1");
    folder.run("p --case small").exits(0);
    folder.judge("verify p").exits(1).says("cannot generate large/1");
    folder.judge("submit p -o out.py").exits(2);
    assert!(!folder.exists("out.py"));

    folder.write("problems/p/gen.py", "print(5, 5)");
    folder.run("p").exits(0).has_verdicts("AC AC");
}

#[test]
fn a_case_is_validated_for_each_group_that_it_is_in() {
    require!(PYTHON);
    let folder = TestFolder::new();
    let manifest = "
        validator = 'v.py'
        solutions = [{ source = 'a.py' }]
        groups = [
            { name = 'small', points = 1, validator_args = ['9'] },
            { name = 'tiny', points = 1, validator_args = ['1'], cases = 'small/*' },
        ]";
    folder.write_text("problems/p/problem.toml", manifest);
    folder.write("problems/p/a.py", SUM);
    folder.write("problems/p/v.py", "import sys\nassert int(input()[0]) <= int(sys.argv[1])\n");
    folder.write_sum_cases("testdata/p/small", 2);
    let reason = "rejects: small/2 (with 1: AssertionError: assert int(input()[0]) <=";
    folder.judge("verify p").exits(1).says(reason);
}

#[test]
fn a_broken_problem_stops_only_itself() {
    require!(PYTHON);
    let folder = workspace_with("");
    folder.write("problems/broken/problem.toml", "time_limit = [");
    folder.run("all").exits(2).has_verdicts("AC").says("problems/broken/problem.toml");
    folder.judge("list all").exits(2).says("expects AC");
    folder.judge("verify all").exits(2).says("1/1 passed").omits("Sound");
    folder.run("p").exits(0);
    folder.run("p missing.py").exits(2).has_verdicts("AC").says("there is no file missing.py");
}

#[test]
fn a_solution_that_cannot_be_run_stops_only_itself() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write(
        "judge.toml",
        "[languages.odd]\nextensions = ['odd']\ncompiler = 'no-such-one'\nrun = '{compiler}'",
    );
    folder.write_sum_cases("tests", 1);
    for name in ["a.py", "b.py.txt", "c.odd", "d/one.py", "d/two.py", "e.py"] {
        folder.write(format!("class/{name}"), SUM);
    }
    let line = "class/a.py class/b.py.txt class/c.odd class/d class/e.py --tests tests";
    folder.run(line).exits(2).has_verdicts("AC JE JE JE AC");

    folder.write("class/imports.py", "import e.absent");
    let output = folder.run("class/imports.py class/a.py --tests tests --bundled");
    output.exits(2).has_verdicts("AC").says("cannot bundle class/imports.py");
}

#[test]
fn a_grader_that_does_not_compile_is_reported_once() {
    require!(PYTHON);
    let folder = kattis::package("type: scoring");
    folder.write("p/graders/grade.py", "print(");
    folder.write("p/data/testdata.yaml", "grading: custom");
    let output = folder.run("p -t 5").exits(2).omits("\\n");
    assert_eq!(output.stdout.matches("SyntaxError").count(), 1, "{}", output.stdout);
}

#[test]
fn cases_that_no_problem_of_a_workspace_takes_are_named() {
    require!(PYTHON);
    let folder = workspace_with("");
    folder.run("all").exits(0).omits("warning");
    folder.write_sum_cases("testdata/renamed", 1);
    folder.write_sum_cases("problems/p/samples", 1);
    let output = folder.run("all").says("no problem runs the cases in testdata/renamed");
    output.says("the cases in problems/p are not run");
}

#[test]
fn inputs_that_a_tools_settings_list_must_be_there() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("tests/config.yml", "1.in: {score: 50}\n4.in: {score: 50}\n");
    folder.run("sum").exits(2).says("config.yml lists inputs that are missing: 4.in");

    folder.write("cms/input/input0.txt", "1 2\n");
    folder.write("cms/output/output0.txt", "3\n");
    folder.write("cms/task.yaml", "n_input: 2\n");
    folder.run("sum --tests cms").exits(2).says("task.yaml counts 2 cases");
}

#[test]
fn what_a_kattis_package_holds_in_vain_is_named() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    folder.write("p/submissions/accepted/a.py", SUM);
    folder.write("p/submissions/loose.py", SUM);
    folder.write_sum_cases("p/data/sample", 1);
    for name in ["2.ans", "3.IN", "1.interaction", "1.in.statement"] {
        folder.write(format!("p/data/sample/{name}"), "");
    }
    let output = folder.run("p").exits(0).says("submissions/loose.py is not run");
    output.says("not run: data/sample/2.ans, data/sample/3.IN;").says("data/secret is empty");
    folder.judge("verify p").exits(1).says("1. p: data/secret is empty");

    folder.write("p/generators/generators.yaml", "");
    folder.run("p").exits(2).says("generate its cases");
}

#[test]
fn half_a_case_of_a_kattis_package_is_a_missing_case() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("p/problem.yaml", kattis::CURRENT);
    folder.write("p/submissions/accepted/a.py", SUM);
    folder.write_sum_cases("p/data/secret", 1);
    folder.write("p/data/secret/2.ans.gz", gzip("3"));
    folder.run("p").exits(2).has_verdicts("AC").says("there is no .in file for secret/2");
    folder.run("p --case secret/1").exits(0);

    folder.write("p/data/secret/2.in.gz", gzip("1 1"));
    folder.run("p").exits(1).has_verdicts("AC WA").omits("not run");

    folder.rename("p/data/secret/2.ans.gz", "elsewhere");
    folder.run("p").exits(2).says("there is no .ans file for secret/2");
    folder.judge("accept p/submissions/accepted/a.py").exits(0);
    folder.run("p").exits(0).has_verdicts("AC AC");
}

#[test]
fn a_git_lfs_pointer_is_a_case_that_cannot_be_read() {
    require!(PYTHON);
    let oid = "0".repeat(64);
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 9\n");
    let folder = TestFolder::with_sum();
    folder.write("tests/2.ans", &pointer);
    folder.run("sum").exits(2).has_cases("1 3").says("tests/2.ans is only a Git LFS pointer");

    folder.write("p/problem.yaml", kattis::CURRENT);
    folder.write_sum_cases("p/data/secret", 2);
    folder.write("p/data/secret/2.in", &pointer);
    folder.write("p.zip", &pointer);
    for tests in ["p", "p.zip"] {
        folder.run(&format!("sum --tests {tests}")).exits(2).says("`git lfs pull`");
    }
}

#[test]
fn a_requirement_in_submissions_yaml_must_match_something() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    folder.write("p/submissions/accepted/a.py", SUM);
    folder.write_sum_cases("p/data/secret", 1);
    let table = [
        ("'accepted/{b.py, a.py}': {required: [WA]}", 1),
        ("acepted/a.py: {required: [WA]}", 2),
        ("accepted/a.py: {secrt: {required: [WA]}}", 2),
        ("acepted/a.py: {authors: Someone}", 0),
    ];
    for (rules, status) in table {
        folder.write("p/submissions/submissions.yaml", rules);
        folder.run("p").exits(status);
    }
}

/// Only Unix has pipes among its files, and lets anyone make a link.
#[cfg(unix)]
#[test]
fn a_pipe_or_a_broken_link_stops_only_itself() {
    use crate::support::platform;

    require!(PYTHON, "mkfifo");
    for place in [".", "tests"] {
        let folder = TestFolder::new();
        folder.write("a.py", SUM);
        folder.write_sum_cases(place, 1);
        let path = |name: &str| folder.path(place).join(name);
        platform::symlink("nowhere", path("Makefile")).unwrap();
        platform::symlink("someone@host", path(".#1.in")).unwrap();
        folder.run("a.py").exits(0).omits("warning");

        folder.output(folder.command("mkfifo").arg(path("2.in"))).exits(0);
        folder.run("a.py").exits(0).has_cases("1").says("not read as cases: 2.in");

        folder.write(path("3.in"), "1 1");
        platform::symlink("nowhere", path("3.ans")).unwrap();
        folder.run("a.py").exits(2).has_cases("1").says("3.ans: No such file");
    }
}
