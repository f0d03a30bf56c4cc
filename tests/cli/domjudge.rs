//! What DOMjudge adds to the Kattis format. The expected verdicts and scores are worked out from
//! DOMjudge's `ImportProblemService.php` and `SubmissionService.php`.

use crate::support::kattis::package;
use crate::support::{PYTHON, SUM, SUM_OF_SMALL, TestFolder, require};

const LIMITS: &str = "limits:\n  time_limit: 2\n";

/// Writes the package's submission `name`, with these `tags` in a comment.
fn write_tagged(folder: &TestFolder, name: &str, tags: &str, code: &str) {
    folder.write(format!("p/submissions/{name}"), format!("\"\"\"\r\n{tags}\r\n\"\"\"\r\n{code}"));
}

#[test]
fn a_submission_is_held_to_its_tag_unless_that_lists_the_verdict_of_its_folder() {
    require!(PYTHON);
    let table = [
        ("mixed", "@EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER", "print(0)", 0, "as expected"),
        ("mixed", "@expected_score@: correct", "print(0)", 1, "Not as expected"),
        ("mixed", "@EXPECTED_RESULTS@: CORECT", SUM, 0, "\"CORECT\" is no result"),
        ("wrong_answer", "@EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER", SUM, 1, "expected WA"),
        ("wrong_answer", "@EXPECTED_RESULTS@: RUN-ERROR", "1 / 0", 0, "is held to its tag"),
        ("compiler_error", "", "(", 0, "As expected"),
        ("compiler_error", "", SUM, 1, "expected CE"),
    ];
    for (category, tags, code, status, text) in table {
        let folder = package(LIMITS);
        write_tagged(&folder, &format!("{category}/a.py"), tags, code);
        folder.run("p").exits(status).says(text);
    }
}

#[test]
fn an_expected_score_shows_that_accept_score_is_for_a_whole_group() {
    require!(PYTHON);
    let folder = package(&format!("type: scoring\n{LIMITS}"));
    folder.write("p/data/testdata.yaml", "on_reject: continue");
    for (group, count, score) in [("large", 3, 70), ("small", 2, 30)] {
        folder.write_sum_cases(&format!("p/data/secret/{group}"), count);
        folder.write(
            format!("p/data/secret/{group}/testdata.yaml"),
            format!("accept_score: {score}"),
        );
    }
    // Kattis gives the points for each case, and one for the sample.
    folder.run("p").exits(0).says("score 271");

    write_tagged(&folder, "partial/a.py", "@EXPECTED_SCORE@: 30", SUM_OF_SMALL);
    folder.run("p").exits(0).says("score 100/100").says("score 30/100");
    write_tagged(&folder, "partial/a.py", "@EXPECTED_SCORE@: 40", SUM_OF_SMALL);
    folder.run("p").exits(1).says("expected the score to be 40, not 30");
}

#[test]
fn a_checkers_scores_replace_the_accept_score_of_their_group() {
    require!(PYTHON);
    let folder = package(&format!("type: scoring\nvalidation: custom\n{LIMITS}"));
    folder.write("p/domjudge-problem.ini", "name = Sum");
    folder.write_sum_cases("p/data/secret", 2);
    folder.write("p/data/secret/testdata.yaml", "accept_score: 50\ngrader_flags: avg");
    let checker = "
        import sys
        open(sys.argv[3] + 'score.txt', 'w').write(input())
        sys.exit(42)";
    folder.write_text("p/output_validators/v.py", checker);
    folder.run("p").exits(0).says("score 11.5");
}

#[test]
fn submissions_json_names_an_entry_point() {
    require!(PYTHON);
    let folder = package(LIMITS);
    folder.write("p/submissions/accepted/two/main.py", "print(0)");
    folder.write("p/submissions/accepted/two/start.py", SUM);
    let details = r#"{"submissions/accepted/two/": {"entry_point": "start.py"}}"#;
    folder.write("p/submissions.json", details);
    folder.run("p").exits(0).has_verdicts("AC AC");
}

#[test]
fn the_files_of_a_checker_may_lie_loose() {
    require!(PYTHON, "bash");
    let folder = package(&format!("validation: custom\n{LIMITS}"));
    folder.write("p/output_validators/build", "#!/bin/sh\ncp check.sh run\nchmod +x run\n");
    folder.write("p/output_validators/check.sh", "#!/bin/sh\ngrep -q 11 && exit 42\nexit 43\n");
    folder.write("p/submissions/wrong_answer/zero.py", "print(0)");
    folder.run("p").exits(0).has_verdicts("AC WA");
}

#[test]
fn the_older_layout_has_a_time_limit_and_tagged_solutions() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("p/domjudge-problem.ini", "\u{feff}[DOMJudge]\r\ntimelimit = '7' ; seconds\r\n");
    folder.write("p/1.in", "1 2\n");
    folder.write("p/1.out", "3\n");
    folder.write("p/right.py", format!("# @EXPECTED_RESULTS@: CORRECT\n{SUM}"));
    folder.write("p/wrong.py", "# @EXPECTED_RESULTS@: WRONG-ANSWER\nprint(0)");
    folder.write("p/other.py", SUM);
    let output = folder.run("p").exits(0).has_verdicts("AC WA").says("name it: other.py");
    assert_eq!(output.number("time_limit_ms"), 7000.0);
    folder.write("mine.py", SUM);
    assert_eq!(folder.run("mine.py --tests p").exits(0).number("time_limit_ms"), 7000.0);
}

#[test]
fn an_interactor_may_be_sent_more_than_the_usual_output_limit() {
    require!(PYTHON);
    let folder = package(&format!("validation: custom interactive\n{LIMITS}"));
    let interactor = "import sys\nsys.exit(42 if len(sys.stdin.read()) == 9 << 20 else 43)";
    folder.write("p/output_validators/v.py", interactor);
    folder.write("p/submissions/accepted/sum.py", "print('x' * (9 << 20), end='')");
    folder.run("p").exits(0).has_verdicts("AC");
}
