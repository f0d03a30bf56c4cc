//! The files that release 0.1 read and wrote still open whole. The README of
//! `tests/fixtures/release-0.1` describes them.

use std::path::Path;

use serde_json::Value;

use crate::support::{PYTHON, REPOSITORY, SUM, TestFolder, require};

/// A stored report that is whole in itself, and how `judge report` must show it.
struct StoredReport {
    file: &'static str,
    /// The exit status of the run that wrote it.
    status: i32,
    shows: &'static [&'static str],
}

const REPORTS: &[StoredReport] = &[
    StoredReport {
        file: "failures.json",
        status: 1,
        shows: &[
            "1 + 13",
            "solution > 22",
            "ZeroDivisionError",
            "SyntaxError",
            "TLE slow",
            "MLE hungry",
            "OLE flood",
            "close to the time limit",
            "expected WA on some case",
            "Not as expected: 9 of 10 solutions",
        ],
    },
    StoredReport { file: "fail-fast.json", status: 1, shows: &["2 not run", "hint: "] },
    StoredReport { file: "judge-error.json", status: 2, shows: &["the checker crashed"] },
    StoredReport {
        file: "scores.json",
        status: 0,
        shows: &["score 15/100", "small  large  total", "15 WA  0 WA", "skipped: Imaginary needs"],
    },
    StoredReport { file: "points.json", status: 0, shows: &["score 25/100"] },
    StoredReport {
        file: "unchecked.json",
        status: 0,
        shows: &["output │ 42", "1 unchecked", "3 skipped as unchanged"],
    },
    StoredReport {
        file: "comparison.json",
        status: 1,
        shows: &["Against base.json", "1 slower · 1 hungrier · 1 newly fixed", "Regressed on 1"],
    },
    StoredReport { file: "shards-merged.json", status: 1, shows: &["1 of 2 solutions"] },
];

/// A test folder with a copy of one folder of the stored files.
fn copy_of(stored_folder: &str) -> TestFolder {
    let release = Path::new(REPOSITORY).join("tests/fixtures/release-0.1");
    let folder = TestFolder::new();
    folder.copy_from(&release.join(stored_folder));
    folder
}

/// Asserts that `new` holds every field of `old` with the same value, at any depth. It may hold
/// more, since the format may gain fields. `place` names the two values in a message.
fn assert_keeps_fields(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                assert!(new.contains_key(key), "{place}.{key} is lost");
                assert_keeps_fields(value, &new[key], &format!("{place}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(new.len(), old.len(), "the length of {place}");
            for (index, value) in old.iter().enumerate() {
                assert_keeps_fields(value, &new[index], &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn each_report_is_shown_with_the_exit_status_of_its_run() {
    let folder = copy_of("reports");
    for report in REPORTS {
        let mut output = folder.judge(&format!("report {}", report.file)).exits(report.status);
        for text in report.shows {
            output = output.says(text);
        }
    }
}

#[test]
fn converting_a_report_keeps_every_field() {
    let folder = copy_of("reports");
    for &StoredReport { file, status, .. } in REPORTS {
        let targets = "--json new.json --junit new.xml --html new.html";
        folder.judge(&format!("report {file} {targets}")).exits(status);
        assert_keeps_fields(&folder.read_json(file), &folder.read_json("new.json"), file);
        assert!(roxmltree::Document::parse(&folder.read("new.xml")).is_ok(), "{file}");
        assert!(folder.read("new.html").ends_with("</html>"), "{file}");
    }
}

#[test]
fn shards_merge_as_they_did_and_only_when_all_are_there() {
    let folder = copy_of("reports");
    let output = folder.judge("report shard-3.json shard-1.json shard-2.json --json new.json");
    output.exits(1).says("Not as expected: 1 of 2 solutions");
    let merged_then = folder.read_json("shards-merged.json");
    assert_keeps_fields(&merged_then, &folder.read_json("new.json"), "the merged report");

    folder.judge("report shard-1.json shard-3.json").exits(2).says("missing shard 2/3");
}

#[test]
fn a_report_serves_as_a_baseline() {
    require!(PYTHON);
    // In the stored run, the solution `wrong` of the problem `sum` failed its second case.
    let folder = copy_of("reports");
    folder.write("problems/sum/problem.toml", "[[solutions]]\nsource = 'wrong'\n");
    folder.write_program("problems/sum/wrong", SUM);
    folder.write_sum_cases("testdata/sum", 3);
    let output = folder.run("sum --case 2 --baseline failures.json");
    output.exits(0).says("1 newly fixed").says("another machine");
}

#[test]
fn the_problems_are_listed_with_their_settings() {
    let output = copy_of("workspace").judge("list").exits(0);
    output
        .says("double  1 case · 2 s · 1024 MiB · interactive")
        .says("sum  A + B · 5 cases · 3 s · 256 MiB · scored")
        .says("off-by-one  expects score 10 to 20");
}

#[test]
fn cases_are_generated_by_their_recipes() {
    require!(PYTHON);
    let folder = copy_of("workspace");
    folder.judge("gen sum").exits(0).says("3 new");
    for (case, input, answer) in [
        ("random-1", "7 -1000", "-993"),
        ("random-2", "8 -1000", "-992"),
        ("twins", "500 500", "1000"),
    ] {
        assert_eq!(folder.read(format!("testdata/sum/large/{case}.in")).trim_end(), input);
        assert_eq!(folder.read(format!("testdata/sum/large/{case}.ans")).trim_end(), answer);
    }
}

#[test]
fn a_groups_validator_arguments_and_the_output_limit_apply() {
    require!(PYTHON, "rustc");
    let folder = copy_of("workspace");
    // The validator allows up to 1000, but in the group `small` only up to 10.
    folder.write("testdata/sum/small/3.in", "11 1\n");
    folder.write("testdata/sum/large/1.in", "12 1\n");
    folder.judge("verify sum").exits(1).says("validator rejects: small/3 (");

    folder.write("flood.py", "open('sum.out', 'w').write('1' * (2 << 20))\n");
    folder.run("flood.py --tests sum --case small/1").has_verdicts("OLE");
}

#[test]
fn every_solution_is_judged_as_its_settings_say() {
    require!(PYTHON, "rustc");
    let folder = copy_of("workspace");
    folder.write("testdata/sum/large/1.in", "500 500\n");
    let manifest = folder.read("problems/sum/problem.toml");
    let (without_recipes, _) = manifest.split_once("[[generate]]").unwrap();
    folder.write("problems/sum/problem.toml", without_recipes);
    let output = folder.run("sum").exits(0).omits("unchecked");

    // `off-by-one` earns half of `small`, and nothing of `large`, which requires `small`.
    let solutions = &output.report["solutions"];
    assert_eq!(solutions[0]["score"], 15.0);
    assert_eq!(solutions[1]["score"], 100.0);
    // The solution in the language that is like Rust runs on two cases, under its own limits.
    assert_eq!(output.column("time_limit_ms"), "3000.0 ".repeat(6) + "1500.0 1500.0");
    assert_eq!(output.column("memory_limit_kib"), "262144 ".repeat(6) + "65536 65536");
    output.has_verdicts("WA WA WA AC AC AC AC AC").says(
        "skipped: Imaginary needs no-such-compiler, which is not installed \
         (see https://imaginary.example)",
    );
}

#[test]
fn the_interactive_problem_is_judged() {
    require!(PYTHON);
    copy_of("workspace").run("double").exits(0).has_verdicts("AC");
}

#[test]
fn a_new_problem_gets_the_default_language() {
    let folder = copy_of("workspace");
    folder.judge("new next").exits(0);
    assert!(folder.exists("problems/next/solution.rs24"));
}

#[test]
fn the_submit_command_is_filled_in() {
    require!(PYTHON, "rustc");
    let output = copy_of("workspace").judge("submit sum/small");
    output
        .exits(1)
        .says("no-such-client --language rust-2024 --problem sum https://judge.example/a-plus-b ")
        .says("Not submitted.");
}
