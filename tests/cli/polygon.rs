//! Polygon packages.

use crate::support::{Desk, SUM};

fn package(tests: &str, checker: &str) -> Desk {
    let desk = Desk::new();
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum"><names><name language="english" value="Sum"/></names>
<judging input-file="" output-file=""><testset name="tests">
<time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>3</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
{tests}</testset></judging>
<assets>{checker}<solutions>
<solution tag="main"><source path="solutions/sum.sh" type="sh"/></solution>
<solution tag="wrong-answer"><source path="solutions/wrong.sh" type="sh"/></solution>
</solutions></assets></problem>"#
    );
    desk.write("p/problem.xml", xml)
        .write("p/solutions/sum.sh", SUM)
        .write("p/solutions/wrong.sh", "read a b\necho $((a + b + (a == 2)))\n");
    (1..=3).for_each(|n| {
        _ = desk
            .write(format!("p/tests/0{n}"), format!("{n} 1\n"))
            .write(format!("p/tests/0{n}.a"), format!("{}\n", n + 1))
    });
    desk
}

const STANDARD: &str =
    r#"<checker name="std::ncmp.cpp"><source path="files/check.cpp"/></checker>"#;

#[test]
fn limits_tags_and_a_standard_checker_are_read() {
    let desk = package("", STANDARD);
    let ran =
        desk.zip("p", "sum$linux.zip").run("'sum$linux.zip'").exits(0).gives("AC AC AC AC WA AC");
    assert_eq!((ran.figure("time_limit_ms"), ran.figure("memory_limit_kib")), (1500.0, 65536.0));
    std::fs::remove_file(desk.path("p/tests/02")).unwrap();
    desk.run("p").exits(2).says("download the full package");
}

#[test]
fn points_follow_each_groups_policy_and_dependencies() {
    let tests = r#"<tests><test points="10" group="1"/><test points="20" group="1"/><test points="70" group="2"/></tests>"#;
    let score = |groups: &str| {
        package(&format!("{tests}<groups>{groups}</groups>"), STANDARD)
            .run("p")
            .exits(0)
            .json["solutions"][1]["score"]
            .as_f64()
    };
    assert_eq!(score(r#"<group name="1" points-policy="each-test"/>"#), Some(80.0));
    assert_eq!(score(r#"<group name="1" points-policy="complete-group"/>"#), Some(70.0));
    assert_eq!(
        score(r#"<group name="2"><dependencies><dependency group="1"/></dependencies></group>"#),
        Some(10.0)
    );
}

#[test]
fn its_own_checker_may_give_points() {
    let tests = r#"<tests><test points="10"/><test points="10"/><test points="10"/></tests>"#;
    let desk = package(tests, r#"<checker><source path="check.sh"/></checker>"#);
    desk.write("p/check.sh", "cmp -s $2 $3 && { echo points 7.5 >&2; exit 7; }\necho 'partially correct (50)' >&2; exit 50\n");
    desk.run("p").exits(0).says("score 22.5/30").says("score 20/30");
}
