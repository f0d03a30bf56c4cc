//! The finer points of the Kattis format. What is expected comes from the specification, and from
//! the source of problemtools where that is silent.

use crate::support::kattis::{CURRENT, package};
use crate::support::{PYTHON, SUM, require};

const SCORED: &str = "type: scoring\nlimits:\n  time_limit: 2\n";

#[test]
fn included_files_have_the_defaults_and_the_constants() {
    require!(PYTHON);
    let folder = package(&format!("{CURRENT}constants:\n  n: 10\n"));
    folder.write("p/include/default/ten.txt", "{{n}}");
    folder.write("p/include/default/helper.py", "raise SystemExit(1)");
    folder.write("p/include/python3/helper.py", "ten = int(open('ten.txt').read())");
    let solution = "import helper\nprint(int(input().split()[0]) + helper.ten)";
    folder.write("p/submissions/accepted/sum.py", solution);
    folder.write("p/submissions/accepted/many/main.py", "print(int(open('own.txt').read()) + 1)");
    folder.write("p/submissions/accepted/many/own.txt", "{{n}}");
    folder.run("p").exits(0).has_verdicts("AC AC");
    folder.write("mine.py", solution);
    folder.run("mine.py --tests p").exits(0);
}

#[test]
fn a_name_with_other_characters_is_ignored_with_a_warning_unless_the_format_is_legacy() {
    require!(PYTHON);
    for (manifest, status, text) in [(CURRENT, 0, "the format ignores"), ("", 1, "secret/2 copy")] {
        let folder = package(manifest);
        folder.write_sum_cases("p/data/secret", 1);
        folder.write_case("p/data/secret/2 copy", "1 1\n", "3\n");
        folder.write("p/submissions/accepted/a (1).py", "print(0)");
        folder.run("p --time-limit 2").exits(status).says(text);
    }
}

#[test]
fn y_and_n_are_words() {
    require!(PYTHON);
    let folder = package(&format!("{CURRENT}constants:\n  n: y\n"));
    folder.write("p/data/sample/test_group.yaml", "args: [n, '{{n}}']");
    folder.write("p/data/sample/1.ans", "n y\n");
    folder.write("p/submissions/accepted/sum.py", "import sys\nprint(*sys.argv[1:])");
    folder.run("p").exits(0);
}

#[test]
fn a_checker_sees_the_solution_and_may_say_the_expected_message_late() {
    require!(PYTHON);
    let folder = package(CURRENT);
    let checker = r"
        import sys
        open(sys.argv[3] + 'judgemessage.txt', 'w').write('fine\n' * 30 + open('sum.py').read())
        sys.exit(42)";
    folder.write_text("p/output_validator/v.py", checker);
    folder.write("p/submissions/submissions.yaml", "accepted:\n  message: a + b");
    folder.run("p").exits(0);
    folder.write("p/submissions/submissions.yaml", "accepted:\n  message: a - b");
    folder.run("p").exits(1);
}

#[test]
fn an_old_manifest_sets_the_scores_of_all_groups() {
    require!(PYTHON);
    let folder = package(&format!("{SCORED}grading:\n  accept_score: 50\n  on_reject: grade\n"));
    folder.write_sum_cases("p/data/secret", 2);
    folder.write("p/data/secret/1.ans", "0\n");
    folder.write("mine.py", SUM);
    folder.run("mine.py --tests p").exits(1).says("score 100");
}

#[test]
fn a_legacy_checker_may_not_score_an_output_that_it_rejects() {
    require!(PYTHON);
    let folder = package(&format!("{SCORED}validation: custom score\n"));
    let checker = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('50')\nsys.exit(43)";
    folder.write("p/output_validators/v.py", checker);
    folder.run("p").has_verdicts("JE").says("gave a score to an output that it rejected");
}

#[test]
fn verify_holds_only_what_contestants_see_to_the_checker() {
    require!(PYTHON);
    let folder = package(CURRENT);
    folder.write_sum_cases("p/data/secret", 2);
    for extension in ["in", "ans"] {
        std::fs::remove_file(folder.path(format!("p/data/secret/1.{extension}"))).unwrap();
    }
    let checker = "
        import sys
        total = sum(map(int, open(sys.argv[1]).read().split()))
        sys.exit(42 if sys.stdin.read().strip() == str(total) else 43)";
    folder.write_text("p/output_validator/v.py", checker);
    folder.write("p/data/secret/2.ans", "a hint\n");
    folder.judge("verify p").exits(0).says("which may be meant: secret/2");
    folder.write("p/data/sample/1.ans", "a hint\n");
    folder.judge("verify p").exits(1).says("rejects the answer file: sample/1");
    folder.write("p/data/sample/1.out", "11\n");
    folder.judge("verify p").exits(0);
    folder.write("p/data/sample/1.out", "12\n");
    folder.judge("verify p").exits(1).says("rejects valid output: sample/1");
}

#[test]
fn a_choice_in_a_glob_may_be_empty_or_have_spaces_around_it() {
    require!(PYTHON);
    let folder = package(CURRENT);
    for (glob, status) in [("sample/{ 1 , 2 }", 1), ("sample/{,0}1", 1), ("sample/{2,3}", 2)] {
        let rules = format!("accepted:\n  '{glob}':\n    permitted: [WA]");
        folder.write("p/submissions/submissions.yaml", rules);
        folder.run("p").exits(status);
    }
}
