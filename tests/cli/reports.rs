//! JSON, JUnit and HTML, and shards.

use std::fs;

use insta::assert_snapshot;
use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::support::{PYTHON, SUM, TestFolder, platform, python, require, sum_wrong_if};

/// A workspace with the problem `p` and no cases. It has three solutions: `sum`; `wrong`, which
/// runs this script; and `meant`, the same program, which is declared to be wrong.
fn workspace(wrong_script: &str) -> TestFolder {
    let manifest = "
        [[solutions]]
        source = 'sum'
        [[solutions]]
        source = 'wrong'
        [[solutions]]
        name = 'meant'
        source = 'wrong'
        expect = 'WA'";
    let folder = TestFolder::new();
    folder.write_program("problems/p/sum", SUM);
    folder.write_program("problems/p/wrong", wrong_script);
    folder.write_text("problems/p/problem.toml", manifest);
    folder
}

#[test]
fn json_has_the_promised_fields() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("tests/2.ans", "0\n");
    let output = folder.judge("run sum --case '[12]' --json -").exits(1);
    let mut report: Value = serde_json::from_str(&output.stdout).unwrap();

    // `take` leaves null in place of what differs from run to run.
    report["machine"].take();
    for result in report["results"].as_array_mut().unwrap() {
        for measured in ["cpu_ms", "wall_ms", "memory_kib"] {
            assert!(result[measured].take().as_f64().unwrap() > 0.0);
        }
    }
    assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
}

fn elements<'a>(document: &'a Document, tag: &str) -> Vec<Node<'a, 'a>> {
    document.descendants().filter(|node| node.has_tag_name(tag)).collect()
}

#[test]
fn junit_fails_what_fails_the_run_and_holds_any_bytes() {
    require!(PYTHON);
    let breaks_xml =
        r"import sys; sys.stdout.buffer.write(b']]></failure>\0\x1b[2J\xff\xef\xbf\xbf')";
    // Of the characters that XML minds, Windows allows only `&` and `'` in a file's name.
    let case = if cfg!(windows) { "a&'" } else { "<a>&\"\x01" };
    let case_as_shown = if cfg!(windows) { case } else { r#"<a>&"\x01"# };
    let folder = workspace(breaks_xml);
    folder.write_case(&format!("testdata/p/{case}"), "1 2\n", "3\n");
    folder.write("testdata/p/new.in", "1 1\n");
    folder.judge("run all --junit out/junit.xml").exits(1);

    let xml = folder.read("out/junit.xml");
    let document = Document::parse(&xml).unwrap();
    for (tag, count) in [("testsuite", 3), ("testcase", 6), ("failure", 1), ("skipped", 3)] {
        assert_eq!(elements(&document, tag).len(), count, "{tag}");
    }
    let failure = elements(&document, "failure")[0];
    assert!(failure.text().unwrap().contains(r"]]></failure>\x00\x1b[2J\xff"));
    assert_eq!(failure.parent().unwrap().attribute("name"), Some(case_as_shown));
}

/// A result with only the fields that format 1 began with.
fn minimal_result(case: &str, verdict: &str, message: &str) -> Value {
    json!({
        "problem": "p", "solution": "s", "case": case, "verdict": verdict,
        "cpu_ms": 0.8, "wall_ms": 1.1, "memory_kib": 1900, "message": message,
    })
}

/// The document that Chromium has made of the file `name`, once any scripts have run.
fn open_in_browser(folder: &TestFolder, name: &str) -> String {
    let mut browser = folder.command("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=profile",
        "--dump-dom",
    ]);
    if platform::is_root() {
        // Chromium refuses to start as root with its sandbox on.
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("file://{}", folder.path(name).display()));
    folder.output(&mut browser).stdout
}

#[test]
fn a_page_of_ten_thousand_results_opens_in_a_browser_with_its_text_inert() {
    let markup = "</pre><img src=x onerror=alert(1)><script>document.title='run'</script>\x1b[2J";
    let mut results: Vec<Value> =
        (0..10_000).map(|case| minimal_result(&case.to_string(), "AC", "")).collect();
    results[7] = minimal_result(markup, "WA", markup);
    let folder = TestFolder::new();
    folder.write("run.json", json!({"format": 1, "results": results}).to_string());
    folder.judge("report run.json --html run.html").exits(1).omits("\x1b");

    require!("chromium");
    let page = open_in_browser(&folder, "run.html");
    assert_eq!(page.matches("class=\"cell\"").count(), 10_000);
    assert!(page.contains("<title>judge: 1 solution not as expected</title>"));
    assert!(page.contains("&lt;script&gt;"));
    for live in ["<script", "<img", "<link", "\x1b"] {
        assert!(!page.contains(live), "{live:?}");
    }
}

/// A [`workspace`] with eleven cases, of which `wrong` fails one.
fn workspace_to_shard() -> TestFolder {
    let folder = workspace(&sum_wrong_if("a == 5"));
    folder.write_sum_cases("testdata/p", 11);
    folder
}

/// GNU parallel is a Unix program.
#[cfg(unix)]
#[test]
fn shards_run_by_gnu_parallel_merge_into_a_single_runs_verdicts() {
    use crate::support::{JUDGE, column};

    require!(PYTHON, "parallel");
    let folder = workspace_to_shard();
    let whole = folder.run("all").exits(1);

    let mut parallel = folder.command("parallel");
    parallel.env("PARALLEL_HOME", folder.scratch());
    parallel.args([JUDGE, "run all -j 1 --shard {}/3 --json {}.json", ":::", "1", "2", "3"]);
    folder.output(&mut parallel);
    let output = folder.judge("report 3.json 1.json 2.json --json all.json");
    output.exits(1).says("Not as expected: 1 of 3 solutions");

    let merged = folder.read_json("all.json");
    for field in ["solution", "case", "verdict"] {
        assert_eq!(column(&merged, field), whole.column(field));
    }
    assert_eq!(merged["solutions"], whole.report["solutions"]);
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    require!(PYTHON);
    let folder = workspace_to_shard();
    folder.judge("run p/sum --shard 1/2 --json one.json").exits(0);
    folder.judge("run p/sum --shard 2/2 --json two.json").exits(0);
    folder.judge("report one.json two.json").exits(0).says("Passed 11 cases");
    folder.judge("report one.json").exits(2).says("missing shard 2/2");
    folder.judge("report one.json two.json two.json").exits(2).says("shard 2/2 is repeated");

    folder.judge("run p/sum --shard 2/2 -t 9 --json other.json").exits(0);
    folder.judge("report one.json other.json").exits(2).says("different runs");

    folder.judge("run p/sum --shard 20/20 --json empty.json").exits(0);
    folder.judge("report one.json empty.json").exits(2).says("one of 20");

    // On Windows the program is an executable, which may rightly differ between machines.
    if cfg!(unix) {
        folder.write_program("problems/p/sum", &format!("{SUM}# Edited."));
        folder.judge("run p/sum --shard 2/2 --json edited.json").exits(0);
        folder.judge("report one.json edited.json").exits(2).says("another version of p/sum");
    }

    folder.judge("run all --shard 0/2").exits(2);
}

#[test]
fn a_report_replaces_only_a_report() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    for _ in 0..2 {
        folder.judge("run sum --json report --html page --junit suite").exits(0);
    }

    let solution = python::file_name("sum");
    let content = fs::read(folder.path(&solution)).unwrap();
    let output = folder.judge(&format!("run --json {solution} sum"));
    output.exits(2).says(&format!("{solution} is not a report"));
    assert_eq!(fs::read(folder.path(&solution)).unwrap(), content);
}
