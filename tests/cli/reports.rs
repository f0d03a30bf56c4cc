//! JSON, JUnit and HTML, and shards.

use serde_json::{Value, json};

use crate::support::{Desk, JUDGE, SUM, have};

/// A report with only the fields that format 1 began with.
fn minimal(cases: impl Iterator<Item = (String, &'static str, String)>) -> String {
    let result = |(case, verdict, message)| json!({"problem": "p", "solution": "s", "case": case, "verdict": verdict, "cpu_ms": 0.8, "wall_ms": 1.1, "memory_kib": 1900, "message": message});
    json!({"format": 1, "results": cases.map(result).collect::<Vec<_>>()}).to_string()
}

#[test]
fn json_has_the_promised_fields() {
    let desk = Desk::with_sums();
    desk.write("tests/2.ans", "0\n");
    let mut report: Value =
        serde_json::from_str(&desk.judge("run sum --case '[12]' --json -").exits(1).stdout)
            .unwrap();
    report["machine"].take();
    for result in report["results"].as_array_mut().unwrap() {
        for measured in ["cpu_ms", "wall_ms", "memory_kib"] {
            assert!(result[measured].take().as_f64().unwrap() > 0.0);
        }
    }
    insta::assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
}

#[test]
fn junit_fails_what_fails_the_run_and_holds_any_bytes() {
    let desk = Desk::new();
    desk.script("problems/p/sum", SUM).script(
        "problems/p/evil",
        "#!/bin/sh\nprintf ']]></failure>\\0\\033[2J\\377\\357\\277\\277'\n",
    );
    let manifest = "[[solutions]]\nsource = 'sum'\n[[solutions]]\nsource = 'evil'\n[[solutions]]\nname = 'meant'\nsource = 'evil'\nexpect = 'WA'\n";
    desk.write("problems/p/problem.toml", manifest)
        .case("testdata/p/<a>&\"\x01", "1 2\n", "3\n")
        .write("testdata/p/new.in", "1 1\n");
    desk.judge("run all --junit out/junit.xml").exits(1);
    let xml = desk.read("out/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let count = |tag: &str| document.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(
        [count("testsuite"), count("testcase"), count("failure"), count("skipped")],
        [3, 6, 1, 3]
    );
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains(r"]]></failure>\x00\x1b[2J\xff"));
    assert_eq!(failure.parent().unwrap().attribute("name"), Some(r#"<a>&"\x01"#));
}

#[test]
fn a_page_of_ten_thousand_results_opens_in_a_browser_with_its_text_inert() {
    let desk = Desk::new();
    let attack = "</pre><img src=x onerror=alert(1)><script>document.title='run'</script>\x1b[2J";
    let cases = (0..10_000).map(|case| {
        if case == 7 {
            (attack.to_owned(), "WA", attack.to_owned())
        } else {
            (case.to_string(), "AC", String::new())
        }
    });
    desk.write("run.json", minimal(cases))
        .judge("report run.json --html run.html")
        .exits(1)
        .omits("\x1b");
    if !have(&["chromium"]) {
        return;
    }
    let mut browser = desk.other("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args([
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=profile",
        "--dump-dom",
    ]);
    browser
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("file://{}", desk.path("run.html").display()));
    let page = desk.finish(&mut browser).stdout;
    assert_eq!(page.matches("class=\"cell\"").count(), 10_000);
    assert!(
        page.contains("<title>judge: 1 solution not as expected</title>")
            && page.contains("&lt;script&gt;")
    );
    assert!(!["<script", "<img", "<link", "\x1b"].iter().any(|live| page.contains(live)));
}

fn sharded() -> Desk {
    let desk = Desk::new();
    desk.script("problems/p/sum", SUM)
        .script("problems/p/off", "#!/bin/sh\nread a b\necho $((a + b + (a == 5)))\n")
        .sums("testdata/p", 11);
    let manifest = "[[solutions]]\nsource = 'sum'\n[[solutions]]\nsource = 'off'\n[[solutions]]\nname = 'meant'\nsource = 'off'\nexpect = 'WA'\n";
    desk.write("problems/p/problem.toml", manifest);
    desk
}

#[test]
fn shards_run_by_gnu_parallel_merge_into_a_single_runs_verdicts() {
    if !have(&["parallel"]) {
        return;
    }
    let desk = sharded();
    let whole = desk.run("all").exits(1);
    let mut parallel = desk.other("parallel");
    desk.finish(parallel.env("PARALLEL_HOME", desk.temporary()).args([
        JUDGE,
        "run all -j 1 --shard {}/3 --json {}.json",
        ":::",
        "1",
        "2",
        "3",
    ]));
    desk.judge("report 3.json 1.json 2.json --json all.json")
        .exits(1)
        .says("Not as expected: 1 of 3 solutions");
    let merged = crate::support::Ran {
        json: serde_json::from_str(&desk.read("all.json")).unwrap(),
        ..desk.judge("--version")
    };
    for field in ["solution", "case", "verdict"] {
        assert_eq!(merged.column(field), whole.column(field));
    }
    assert_eq!(merged.json["solutions"], whole.json["solutions"]);
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let desk = sharded();
    let shard = |options: &str, name: &str| {
        desk.judge(&format!("run p/sum --shard {options} --json {name}.json")).exits(0)
    };
    shard("1/2", "one");
    shard("2/2", "two");
    desk.judge("report one.json two.json").exits(0).says("Passed 11 cases");
    desk.judge("report one.json").exits(2).says("missing shard 2/2");
    desk.judge("report one.json two.json two.json").exits(2).says("shard 2/2 is repeated");
    shard("2/2 -t 9", "other");
    desk.judge("report one.json other.json").exits(2).says("different runs");
    shard("20/20", "empty");
    desk.judge("report one.json empty.json").exits(2).says("one of 20");
    desk.script("problems/p/sum", &format!("{SUM}\n"));
    shard("2/2", "edited");
    desk.judge("report one.json edited.json").exits(2).says("another version of p/sum");
    desk.judge("run all --shard 0/2").exits(2);
}

#[test]
fn a_report_replaces_only_a_report() {
    let desk = Desk::with_sums();
    for _ in 0..2 {
        desk.judge("run sum --json report --html page --junit suite").exits(0);
    }
    desk.judge("run --json sum sum").exits(2).says("sum is not a report");
    assert_eq!(desk.read("sum"), SUM);
}
