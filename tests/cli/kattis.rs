//! Kattis packages: their layout, limits and scores. The expected verdicts and scores are worked
//! out from the specification.

use crate::support::kattis::{CURRENT, package};
use crate::support::{PYTHON, SUM, SUM_OF_SMALL, TestFolder, require};

/// A legacy package with five cases, and a submission that is right, one that is wrong on two
/// cases, one that crashes, one in an unknown language and one in an unknown category.
fn legacy_package() -> TestFolder {
    let folder =
        package("name: Sum\nvalidator_flags: float_tolerance 1e-3\nlimits:\n  memory: 128\n");
    folder.write_sum_cases("p/data/secret", 3);
    folder.write_case("p/data/secret/10", "10 10\n", "20.0001\n");
    folder.write("p/submissions/wrong_answer/small.py", SUM_OF_SMALL);
    folder.write("p/submissions/run_time_error/crash.py", "raise SystemExit(1)\n");
    folder.write("p/submissions/accepted/sum.hs", "");
    folder.write("p/submissions/odd/x.py", "");
    folder
}

/// Replaces the package's Python submissions with Bash ones that do the same.
#[cfg(unix)]
fn translate_to_bash(folder: &TestFolder) {
    for source in folder.files_below("p/submissions") {
        let script = match source.file_name().unwrap().to_str().unwrap() {
            "sum.py" => "read a b\necho $((a + b))\n",
            "small.py" => "read a b\necho $((a < 3 ? a + b : 0))\n",
            "crash.py" => "exit 1\n",
            "x.py" => "",
            _ => continue,
        };
        folder.write(source.with_extension("sh"), script);
        std::fs::remove_file(source).unwrap();
    }
}

/// The snapshot names Bash submissions, and one case is a symbolic link.
#[cfg(unix)]
#[test]
fn a_legacy_package_runs_as_a_folder_a_zip_or_one_of_many() {
    require!("bash");
    let folder = legacy_package();
    translate_to_bash(&folder);
    crate::support::platform::symlink("1.in", folder.path("p/data/secret/linked.in")).unwrap();
    folder.write("p/data/secret/linked.ans", "11\n");
    insta::assert_snapshot!(folder.judge("run p").screen());

    folder.zip("p", "q.zip");
    let output = folder.run("q.zip --solution accepted/sum.sh").exits(0);
    output.has_cases("sample/1 secret/1 secret/10 secret/2 secret/3 secret/linked");
    folder.run(".").exits(0).says("As expected: 4 solutions");

    folder.write("mine.sh", folder.read("p/submissions/wrong_answer/small.sh"));
    let output = folder.run("mine.sh --tests q.zip").exits(1);
    output.has_verdicts("AC AC WA AC WA AC").says("time limit is 1 s");
}

#[test]
fn a_zipped_package_judges_the_users_file_under_its_derived_time_limit() {
    require!(PYTHON);
    let folder = legacy_package();
    folder.zip("p", "q.zip");
    folder.run("q.zip").exits(0).says("As expected: 4 solutions");

    folder.write("mine.py", SUM_OF_SMALL);
    let output = folder.run("mine.py --tests q.zip").exits(1);
    output.has_verdicts("AC AC WA AC WA").says("time limit is 1 s");
}

#[test]
fn a_submission_must_fail_as_its_category_says() {
    require!(PYTHON);
    let folder = package("name: Sum\n");
    folder.write("p/submissions/wrong_answer/crash.py", "raise SystemExit(1)\n");
    folder.run("p").exits(1).says("expected WA");
}

/// A solution that is right once it has used `seconds` of CPU time, its own start included.
fn slow_sum(seconds: f64) -> String {
    format!("import time\nwhile time.process_time() < {seconds}:\n    pass\n{SUM}")
}

#[test]
fn the_time_limit_is_derived_from_the_slowest_accepted_run() {
    require!(PYTHON);
    let problem_yaml = "
        problem_format_version: 2025-09
        limits:
          time_resolution: 0.25
          time_multipliers:
            ac_to_time_limit: 3";
    let folder = package("");
    folder.write_text("p/problem.yaml", problem_yaml);
    folder.write("p/submissions/accepted/slow.py", slow_sum(0.18));
    folder.write("p/submissions/time_limit_exceeded/slower.py", slow_sum(5.0));
    let output = folder.run("p").exits(0).has_verdicts("AC AC TLE");
    assert_eq!(output.number("time_limit_ms"), 750.0);

    // DOMjudge's file takes the place of the derived limit, unless it is too tight.
    folder.write("p/.timelimit", "0.4\n");
    assert_eq!(folder.run("p").number("time_limit_ms"), 400.0);
    folder.write("p/.timelimit", "0.2\n");
    folder.run("p").exits(0).says("200 ms is too tight");
}

#[test]
fn a_time_out_spares_the_cases_that_no_longer_count() {
    require!(PYTHON);
    let folder = package("limits:\n  time_limit: 0.1\n");
    folder.write_sum_cases("p/data/secret", 9);
    folder.write("p/submissions/time_limit_exceeded/spin.py", slow_sum(20.0));
    let output = folder.run("p --solution time_limit_exceeded/spin.py");
    output.exits(0).has_verdicts("TLE").says("9 not run");
}

/// A legacy package of two groups. The submission `small` gets all 40 points of `easy`, and 30 of
/// the 60 points of `hard`.
fn legacy_scoring_package() -> TestFolder {
    let folder = package("type: scoring\nlimits:\n  time_limit: 1\n");
    folder.write_sum_cases("p/data/secret/easy", 2);
    folder.write_sum_cases("p/data/secret/hard", 4);
    for (group, settings) in [
        ("data", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n"),
        ("data/sample", "grader_flags: first_error\n"),
        ("data/secret", "grader_flags: first_error accept_if_any_accepted\n"),
        ("data/secret/easy", "accept_score: 40\ngrader_flags: min\nrange: 0 40\n"),
        ("data/secret/hard", "accept_score: 15\ngrader_flags: sum\nrange: 0 60\n"),
    ] {
        folder.write(format!("p/{group}/testdata.yaml"), settings);
    }
    folder.write("p/submissions/partially_accepted/small.py", SUM_OF_SMALL);
    folder
}

/// The snapshot names Bash submissions.
#[cfg(unix)]
#[test]
fn legacy_groups_are_graded_by_their_flags() {
    require!("bash");
    let folder = legacy_scoring_package();
    translate_to_bash(&folder);
    let output = folder.run("p").exits(0).says("score 70/100");
    insta::assert_snapshot!(output.screen());
}

#[test]
fn a_draft_of_the_current_format_may_have_legacy_groups_and_a_custom_grader() {
    require!(PYTHON);
    let folder = legacy_scoring_package();
    folder.write("p/problem.yaml", "problem_format_version: 2023-07-draft\ntype: scoring\n");
    folder.run("p").exits(0).says("score 70/100");

    let grader = "import sys\nprint('AC', sys.stdin.read().count('AC') * int(sys.argv[1]))\n";
    folder.write("p/graders/grade.py", grader);
    folder.write("p/data/secret/hard/testdata.yaml", "grading: custom\ngrader_flags: '7'\n");
    folder.run("p").says("score 68/100").says("score 54/100");
}

#[test]
fn current_groups_have_maximum_scores_and_dependencies() {
    require!(PYTHON);
    let folder = package(&format!("{CURRENT}type: scoring\n"));
    folder.write_sum_cases("p/data/secret/a", 3);
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 30\nscore_aggregation: sum\n");
    folder.write_sum_cases("p/data/secret/b/inner", 3);
    folder.write("p/data/secret/b/test_group.yaml", "max_score: 50\n");
    folder.write_sum_cases("p/data/secret/c", 1);
    folder.write("p/data/secret/c/test_group.yaml", "max_score: 20\nrequire_pass: secret/b\n");
    folder.write("p/submissions/rejected/small.py", SUM_OF_SMALL);

    let rules_that_hold = "
        rejected/{small,other}.py:
          authors: A Setter
          score: 20
          secret/a:
            score: [19, 21]
          sample:
            permitted: [AC]";
    folder.write_text("p/submissions/submissions.yaml", rules_that_hold);
    folder.run("p").exits(0).says("score 100/100").says("score 20/100");

    let rules_that_fail = "
        '*/small.py':
          score: 21
          secret/*:
            permitted: [AC, TLE]";
    folder.write_text("p/submissions/submissions.yaml", rules_that_fail);
    let output = folder.run("p").exits(1);
    output.says("expected the score to be 21, not 20").says("did not expect WA on secret/a/3");
}

#[test]
fn an_unknown_group_is_named_with_a_suggestion() {
    let folder = package(&format!("{CURRENT}type: scoring\n"));
    folder.write_sum_cases("p/data/secret", 1);
    folder.write("p/data/secret/test_group.yaml", "require_pass: samples");
    folder.run("p").exits(2).says("did you mean `sample`");
}

#[test]
fn what_is_not_supported_and_could_change_a_verdict_is_an_error() {
    for (problem_yaml, fault) in [
        ("type: quiz\n", "\"quiz\" are not supported"),
        ("problem_format_version: 2031-01\n", "\"2031-01\" is not supported"),
        ("limits: [\n", "p/problem.yaml"),
    ] {
        package(problem_yaml).run("p").exits(2).says(fault);
    }

    let folder = package(CURRENT);
    folder.write("p/static_validator/x.py", "");
    folder.run("p").exits(2).says("static validators are not supported");
}

#[test]
fn an_unknown_data_folder_and_a_misspelt_rule_are_named() {
    require!(PYTHON);
    let folder = package(CURRENT);
    folder.write_sum_cases("p/data/extra", 1);
    folder.write("p/submissions/submissions.yaml", "accepted:\n  permited: [AC]\n");
    folder.run("p").says("data/extra is not run").says("\"permited\"");
}

#[test]
fn an_unknown_key_and_an_unsupported_validator_only_get_a_warning() {
    require!(PYTHON);
    let folder = package(&format!("{CURRENT}colour: blue\n"));
    folder.write("p/input_validators/v.ctd", "");
    folder.run("p").exits(0).says("\"colour\"").says("v.ctd is not run");
}
