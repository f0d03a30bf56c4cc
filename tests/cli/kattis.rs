//! Kattis packages. The expected verdicts and scores are worked out from the specification.

use insta::assert_snapshot;

use crate::support::{Desk, SUM, have};

/// Right only where the first number is below 3.
const SMALL: &str = "read a b\n[ $a -lt 3 ] && echo $((a + b)) || echo 0\n";
const CURRENT: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 1\n";

fn package(manifest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", manifest)
        .sums("p/data/sample", 1)
        .write("p/submissions/accepted/sum.sh", SUM);
    desk
}

#[test]
fn a_legacy_package_runs_as_a_folder_a_zip_or_one_of_many() {
    let desk =
        package("name: Sum\nvalidator_flags: float_tolerance 1e-3\nlimits:\n  memory: 128\n");
    desk.sums("p/data/secret", 3).case("p/data/secret/10", "10 10\n", "20.0001\n");
    std::os::unix::fs::symlink("1.in", desk.path("p/data/secret/linked.in")).unwrap();
    desk.write("p/data/secret/linked.ans", "11\n")
        .write("p/submissions/wrong_answer/small.sh", SMALL);
    desk.write("p/submissions/run_time_error/crash.sh", "exit 1\n")
        .write("p/submissions/accepted/sum.hs", "")
        .write("p/submissions/odd/x.sh", "");
    assert_snapshot!(desk.judge("run p").screen());
    let in_order = "sample/1 secret/1 secret/10 secret/2 secret/3 secret/linked";
    desk.zip("p", "q.zip").run("q.zip --solution accepted/sum.sh").exits(0).ran_cases(in_order);
    desk.run(".").exits(0).says("As expected: 4 solutions");
    desk.write("mine.sh", SMALL)
        .run("mine.sh --tests q.zip")
        .exits(1)
        .gives("AC AC WA AC WA AC")
        .says("time limit is 1 s");
    desk.write("p/submissions/wrong_answer/small.sh", "exit 1")
        .run("p")
        .exits(1)
        .says("expected WA");
}

#[test]
fn the_time_limit_is_derived_from_the_slowest_accepted_run() {
    let desk = package(
        "problem_format_version: 2025-09\nlimits:\n  time_resolution: 0.25\n  time_multipliers:\n    ac_to_time_limit: 3\n",
    );
    let burn = |ms: u32| {
        format!("{} burn {ms} > /dev/null\n{SUM}", crate::support::fixture("broken").display())
    };
    desk.write("p/submissions/accepted/slow.sh", burn(180))
        .write("p/submissions/time_limit_exceeded/slower.sh", burn(5000));
    assert_eq!(desk.run("p").exits(0).gives("AC AC TLE").figure("time_limit_ms"), 750.0);
    assert_eq!(desk.write("p/.timelimit", "0.4\n").run("p").figure("time_limit_ms"), 400.0);
    desk.write("p/.timelimit", "0.2\n").run("p").exits(0).says("200 ms is too tight");
}

#[test]
fn a_time_out_spares_the_cases_that_no_longer_count() {
    let desk = package("limits:\n  time_limit: 0.1\n");
    desk.sums("p/data/secret", 9).write(
        "p/submissions/time_limit_exceeded/spin.sh",
        "while [ $SECONDS -lt 20 ]; do :; done\n",
    );
    desk.run("p --solution time_limit_exceeded/spin.sh").exits(0).gives("TLE").says("9 not run");
}

#[test]
fn legacy_groups_are_graded_by_their_flags() {
    let desk = package("type: scoring\nlimits:\n  time_limit: 1\n");
    desk.write(
        "p/data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n",
    );
    desk.write("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
    desk.sums("p/data/secret/easy", 2).write(
        "p/data/secret/easy/testdata.yaml",
        "accept_score: 40\ngrader_flags: min\nrange: 0 40\n",
    );
    desk.sums("p/data/secret/hard", 4).write(
        "p/data/secret/hard/testdata.yaml",
        "accept_score: 15\ngrader_flags: sum\nrange: 0 60\n",
    );
    desk.write("p/data/sample/testdata.yaml", "grader_flags: first_error\n")
        .write("p/submissions/partially_accepted/small.sh", SMALL);
    assert_snapshot!(desk.run("p").exits(0).says("score 70/100").screen());

    desk.write("p/problem.yaml", "problem_format_version: 2023-07-draft\ntype: scoring\n")
        .run("p")
        .exits(0)
        .says("score 70/100");

    desk.write("p/data/secret/hard/testdata.yaml", "grading: custom\ngrader_flags: '7'\n");
    desk.write("p/graders/grade.sh", "echo AC $(($(grep -c AC) * $1))\n")
        .run("p")
        .says("score 68/100")
        .says("score 54/100");
}

#[test]
fn current_groups_have_maximum_scores_and_dependencies() {
    let desk = package(&format!("{CURRENT}type: scoring\n"));
    desk.sums("p/data/secret/a", 3)
        .write("p/data/secret/a/test_group.yaml", "max_score: 30\nscore_aggregation: sum\n");
    desk.sums("p/data/secret/b/inner", 3)
        .write("p/data/secret/b/test_group.yaml", "max_score: 50\n");
    desk.sums("p/data/secret/c", 1)
        .write("p/data/secret/c/test_group.yaml", "max_score: 20\nrequire_pass: secret/b\n");
    desk.write("p/submissions/rejected/small.sh", SMALL);
    let rules = "rejected/{small,other}.sh:\n  authors: A Setter\n  score: 20\n  secret/a:\n    score: [19, 21]\n  sample:\n    permitted: [AC]\n";
    desk.write("p/submissions/submissions.yaml", rules)
        .run("p")
        .exits(0)
        .says("score 100/100")
        .says("score 20/100");
    desk.write(
        "p/submissions/submissions.yaml",
        "'*/small.sh':\n  score: 21\n  secret/*:\n    permitted: [AC, TLE]\n",
    );
    desk.run("p")
        .exits(1)
        .says("expected the score to be 21, not 20")
        .says("did not expect WA on secret/a/3");
}

#[test]
fn an_output_validator_may_give_scores_and_messages_but_only_by_the_rules() {
    let desk = package(&format!("{CURRENT}type: scoring\nconstants:\n  share: 0.5\n"));
    desk.sums("p/data/secret", 2)
        .write("p/submissions/submissions.yaml", "accepted:\n  message: half\n");
    let validator = |body: &str| {
        desk.write("p/output_validator/build", "cp check run\n")
            .write("p/output_validator/check", format!("{body}\n"))
            .run("p")
    };
    validator("echo {{share}} > $3score_multiplier.txt; echo half > $3judgemessage.txt; exit 42")
        .exits(0)
        .says("score 50/100");
    validator("echo 10 > $3score.txt; exit 42")
        .exits(1)
        .says("score 20/100")
        .says("expected the checker to say \"half\"");
    validator("echo 51 > $3score.txt; exit 42").exits(2).gives("AC JE JE");
    validator("echo 1 > $3score.txt; exit 43").exits(2).gives("WA JE JE");
    validator("exit 0").exits(2).gives("JE JE JE");
}

#[test]
fn a_validator_that_hangs_is_the_problems_fault() {
    let desk = package(&format!("{CURRENT}  validation_time: 1\n"));
    desk.write("p/output_validator/check.sh", "sleep 20\n")
        .run("p")
        .exits(2)
        .gives("JE")
        .says("hung");
}

#[test]
fn cases_may_have_arguments_and_files_and_programs_several_files() {
    let desk = package(CURRENT);
    desk.case("p/data/secret/1", "", "x y\n")
        .write("p/data/secret/1.yaml", "args: [x]\noutput_validator_args: [case_sensitive]\n");
    desk.write("p/data/secret/1.files/extra", "y\n").write("p/include/default/note", "");
    desk.write("mine.sh", "[ -e note ] && echo $1 $(cat extra)\n")
        .run("mine.sh --tests p --case secret")
        .gives("AC");
    desk.write("mine.sh", "echo X y\n").run("mine.sh --tests p --case secret").gives("WA");
    if have(&["gcc", "python3"]) {
        let desk = package(CURRENT);
        desk.write(
            "p/include/c/main.c",
            "#include <stdio.h>\nint sum(void);\nint main(void) { printf(\"%d\", sum()); }\n",
        );
        desk.write("p/submissions/accepted/sum.c", "int sum(void) { return 11; }\n");
        desk.write("p/submissions/accepted/many/__main__.py", "import a\n")
            .write("p/submissions/accepted/many/a.py", "print(open('table').read())\n")
            .write("p/submissions/accepted/many/table", "11");
        desk.run("p").exits(0).gives("AC AC AC");
    }
}

#[test]
fn interactive_and_multi_pass_problems_run() {
    let desk = package("validation: custom interactive\nlimits:\n  time_limit: 1\n");
    desk.write(
        "p/output_validators/talk/talk.sh",
        "cat $1; read reply; [ $reply = $(cat $2) ] && exit 42; exit 43\n",
    );
    desk.write("p/submissions/wrong_answer/zero.sh", "echo 0; read a; read b || exit 1\n")
        .run("p")
        .exits(0)
        .gives("AC WA");

    let desk = package(&format!("{CURRENT}type: multi-pass\n"));
    let passes = |last: u32| {
        format!("read n; [ $n = {last} ] && exit 42; echo $n 10 > $3nextpass.in; exit 42\n")
    };
    desk.write("p/output_validator/check.sh", passes(21)).run("p").gives("AC");
    desk.write("p/output_validator/check.sh", passes(31))
        .run("p")
        .gives("JE")
        .says("more than 2 passes");
}

#[test]
fn what_is_not_supported_is_named() {
    package(&format!("{CURRENT}type: scoring\n"))
        .sums("p/data/secret", 1)
        .write("p/data/secret/test_group.yaml", "require_pass: samples")
        .run("p")
        .exits(2)
        .says("did you mean `sample`");
    package(CURRENT)
        .sums("p/data/extra", 1)
        .write("p/submissions/submissions.yaml", "accepted:\n  permited: [AC]\n")
        .run("p")
        .says("data/extra is not run")
        .says("\"permited\"");
    package("type: submit-answer\n").run("p").exits(2).says("\"submit-answer\" are not supported");
    package("problem_format_version: 2031-01\n")
        .run("p")
        .exits(2)
        .says("\"2031-01\" is not supported");
    package(CURRENT)
        .write("p/static_validator/x.sh", "")
        .run("p")
        .exits(2)
        .says("static validators are not supported");
    package("limits: [\n").run("p").exits(2).says("p/problem.yaml");
    package(&format!("{CURRENT}colour: blue\n"))
        .write("p/input_validators/v.ctd", "")
        .run("p")
        .exits(0)
        .says("\"colour\"")
        .says("v.ctd is not run");
}

#[test]
fn verify_runs_a_packages_own_tests() {
    let desk = package(CURRENT);
    desk.case("p/data/secret/2", "2 2\n", "4\n")
        .write("p/input_validators/v.sh", "grep -qx '[0-9]* [0-9]*' && exit 42\nexit 43\n");
    desk.write("p/data/invalid_input/letter.in", "a 1\n")
        .case("p/data/invalid_output/x", "1 1\n", "2\n")
        .write("p/data/invalid_output/x.out", "3\n");
    desk.judge("verify p").exits(0).says("Sound");
    desk.write("p/data/invalid_input/letter.in", "1 1\n")
        .write("p/data/invalid_output/x.out", "2\n");
    desk.judge("verify p")
        .exits(1)
        .says("accepts invalid inputs: invalid_input/letter")
        .says("does not reject invalid output");
}
