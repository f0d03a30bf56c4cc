//! Polygon packages.

use std::fs;

use crate::support::{PYTHON, SUM, TestFolder, require, sum_wrong_if};

const STANDARD_CHECKER: &str =
    r#"<checker name="std::ncmp.cpp"><source path="files/check.cpp"/></checker>"#;

/// A folder with the package `p`, whose `problem.xml` has these elements in its test set and among
/// its assets. It has three cases, a right solution, and one that is wrong on the second case.
fn package(test_set: &str, checker: &str) -> TestFolder {
    let xml = format!(
        r#"
        <?xml version="1.0" encoding="utf-8"?>
        <problem short-name="sum">
          <names><name language="english" value="Sum"/></names>
          <judging input-file="" output-file="">
            <testset name="tests">
              <time-limit>1500</time-limit>
              <memory-limit>67108864</memory-limit>
              <test-count>3</test-count>
              <input-path-pattern>tests/%02d</input-path-pattern>
              <answer-path-pattern>tests/%02d.a</answer-path-pattern>
              {test_set}
            </testset>
          </judging>
          <assets>
            {checker}
            <solutions>
              <solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
              <solution tag="wrong-answer">
                <source path="solutions/wrong.py" type="python.3"/>
              </solution>
            </solutions>
          </assets>
        </problem>"#
    );
    let folder = TestFolder::new();
    folder.write_text("p/problem.xml", &xml);
    folder.write("p/solutions/sum.py", SUM);
    folder.write("p/solutions/wrong.py", sum_wrong_if("a == 2"));
    for number in 1..=3 {
        folder.write(format!("p/tests/0{number}"), format!("{number} 1\n"));
        folder.write(format!("p/tests/0{number}.a"), format!("{}\n", number + 1));
    }
    folder
}

#[test]
fn limits_tags_and_a_standard_checker_are_read() {
    require!(PYTHON);
    let folder = package("", STANDARD_CHECKER);
    folder.zip("p", "sum$linux.zip");
    let output = folder.run("'sum$linux.zip'").exits(0).has_verdicts("AC AC AC AC WA AC");
    assert_eq!(output.number("time_limit_ms"), 1500.0);
    assert_eq!(output.number("memory_limit_kib"), 65536.0);
}

#[test]
fn a_missing_test_or_solution_keeps_the_run_from_passing() {
    require!(PYTHON);
    let folder = package(r#"<tests><test/><test/><test cmd="lost 1"/></tests>"#, STANDARD_CHECKER);
    fs::remove_file(folder.path("p/tests/03")).unwrap();
    folder
        .run("p")
        .exits(2)
        .has_cases("01 02 01 02")
        .says("\"lost\" is not among the <executables>");
    fs::remove_file(folder.path("p/tests/02")).unwrap();
    fs::remove_file(folder.path("p/solutions/wrong.py")).unwrap();
    let output = folder.run("p").exits(2).has_cases("01");
    output.says("no command generates it").says("restore the solution");
}

/// Replaces `old`, which must be there, in the package's `problem.xml`.
fn edit_xml(folder: &TestFolder, old: &str, new: &str) {
    let xml = folder.read("p/problem.xml");
    assert!(xml.contains(old), "{old}");
    folder.write("p/problem.xml", xml.replace(old, new));
}

/// Removes the answers, as a standard package does.
fn remove_answers(folder: &TestFolder) {
    for number in 1..=3 {
        fs::remove_file(folder.path(format!("p/tests/0{number}.a"))).unwrap();
    }
}

/// A validator that insists on two numbers, one space and LF.
const STRICT_VALIDATOR: &str = r#"
    import re, sys
    sys.exit(0 if re.fullmatch(rb"\d+ \d+\n", sys.stdin.buffer.read()) else 3)"#;

#[test]
fn a_standard_package_gets_its_tests_from_commands_and_its_answers_from_the_main_solution() {
    require!(PYTHON);
    let tests = r#"<tests><test method="manual"/><test cmd="one &quot;2  5&quot;"/>
        <test cmd="many 4" from-file="2"/></tests>"#;
    let validator = r#"<validators><validator><source path="v.py"/></validator></validators>"#;
    let folder = package(tests, validator);
    let files = r#"<files><executables>
        <executable><source path="one.py" type="python.3"/></executable>
        <executable><source path="many.py" type="python.3"/></executable>
        </executables></files>
        <properties><property name="tests-wellformed" value="true"/></properties><assets>"#;
    edit_xml(&folder, "<assets>", files);
    folder.write_text("p/v.py", STRICT_VALIDATOR);
    folder.write("p/one.py", "import sys\nprint(sys.argv[1], end=' ')");
    folder.write("p/many.py", "for n in '12':\n    print(9, n, file=open('0' + n, 'w'))");
    remove_answers(&folder);
    folder.write("p/tests/01", "1 1\r\n");
    fs::remove_file(folder.path("p/tests/02")).unwrap();
    fs::remove_file(folder.path("p/tests/03")).unwrap();

    folder.judge("verify p").exits(0);
    folder.write("mine.py", sum_wrong_if("a == 9"));
    folder.run("mine.py --tests p").exits(1).has_verdicts("AC AC WA");
    assert_eq!(folder.files_below("p/tests").len(), 1);

    folder.judge("gen p").exits(0);
    let written =
        ["01", "01.a", "02", "02.a", "03", "03.a"].map(|it| folder.read(format!("p/tests/{it}")));
    assert_eq!(written, ["1 1\r\n", "2\n", "2 5\n", "7\n", "9 2\n", "11\n"]);
}

#[test]
fn verify_runs_the_tests_of_the_validator_and_of_the_checker() {
    require!(PYTHON);
    let assets = r#"
        <checker name="std::ncmp.cpp"><testset>
          <input-path-pattern>c/%d</input-path-pattern>
          <output-path-pattern>c/%d.o</output-path-pattern>
          <answer-path-pattern>c/%d.a</answer-path-pattern>
          <tests><test verdict="wrong-answer"/></tests>
        </testset></checker>
        <validators><validator><source path="v.py"/><testset>
          <input-path-pattern>v/%d</input-path-pattern>
          <tests><test verdict="valid"/><test verdict="invalid"/></tests>
        </testset></validator></validators>"#;
    let folder = package("", assets);
    folder.write_text("p/v.py", STRICT_VALIDATOR);
    for (name, text) in
        [("c/1", ""), ("c/1.o", "1"), ("c/1.a", "2"), ("v/1", "1 2\r\n"), ("v/2", "1")]
    {
        folder.write(format!("p/{name}"), text);
    }
    folder.judge("verify p").exits(0);
    folder.write("p/c/1.o", "2");
    folder.write("p/v/1", "1");
    folder.write("p/v/2", "1 2\n");
    let output = folder.judge("verify p").exits(1).says("invalid output: checker-tests/01");
    output.says("rejects: validator-tests/01").says("invalid inputs: validator-tests/02");
}

#[test]
fn a_source_is_built_in_its_own_standard_and_with_the_graders() {
    require!("g++", PYTHON);
    let folder = package("", STANDARD_CHECKER);
    let mut resources = String::new();
    for name in ["grader.cpp", "main.py"] {
        resources += &format!(
            r#"<file path="{name}"><stages><stage name="compile"/></stages>
            <assets><asset name="solution"/></assets></file>"#
        );
    }
    edit_xml(
        &folder,
        "<assets>",
        &format!("<files><resources>{resources}</resources></files><assets>"),
    );
    edit_xml(&folder, r#"sum.py" type="python.3"#, r#"sum.cpp" type="cpp.g++17"#);
    let grader = r#"
        #include <cstdio>
        void sum(int, int);
        int main() { int a, b; scanf("%d %d", &a, &b); sum(a, b); }"#;
    folder.write_text("p/grader.cpp", grader);
    // `concept` is a keyword from C++20 on, and `%I64d` would print only the low half of the number.
    let solution = r#"
        #include <cstdio>
        void sum(int a, int b) {
            char concept[99];
            sprintf(concept, "%I64d", a + 10000000000LL);
            printf("%d\n", concept[10] - '0' + b);
        }"#;
    folder.write_text("p/solutions/sum.cpp", solution);
    folder.write("p/main.py", "import solution\nprint(solution.add(*map(int, input().split())))");
    folder.write("p/solutions/wrong.py", "def add(a, b): return a + b + (a == 2)");
    folder.run("p").exits(0).has_verdicts("AC AC AC AC WA AC");
}

#[test]
fn an_interactor_leaves_the_answer_and_the_input_of_a_second_run() {
    require!(PYTHON);
    // The solution doubles a number. The interactor hands on the reply plus one.
    let interactor = "
        import sys
        print(open(sys.argv[1]).read().split()[0], flush=True)
        print(int(input()) + 1, file=open(sys.argv[2], 'w'))";
    let once = r#"<interactor><source path="i.py"/></interactor>"#;
    let twice = once.replace("</i", "<runs><run>1</run><run>2</run></runs></i");
    for (runs, asset, answer) in [(1, once, 7), (2, "", 12), (2, once, 14), (2, &twice, 15)] {
        let folder = package("", &format!("{STANDARD_CHECKER}{asset}"));
        edit_xml(&folder, "<judging", &format!(r#"<judging run-count="{runs}""#));
        remove_answers(&folder);
        folder.write_text("p/i.py", interactor);
        folder.write("p/solutions/sum.py", "print(2 * int(input().split()[0]))");
        folder.write("p/solutions/wrong.py", "input()\nprint(0)");
        folder.judge("gen p").exits(0);
        assert_eq!(folder.read("p/tests/03.a"), format!("{answer}\n"), "{runs}, {asset}");
        folder.run("p").exits(0).has_verdicts("AC AC AC WA WA WA");
    }
}

#[test]
fn an_extra_tag_speaks_of_one_group() {
    require!(PYTHON);
    let tests = r#"<tests><test group="a"/><test group="b"/><test group="b"/></tests>"#;
    let table = [
        ("wrong-answer", "a", "accepted", None),
        ("accepted", "b", "wrong-answer", None),
        ("wrong-answer", "b", "accepted", Some("did not expect WA on 02")),
        ("rejected", "a", "wrong-answer", Some("expected WA on some case of group a")),
    ];
    for (tag, group, extra_tag, fault) in table {
        let folder = package(tests, STANDARD_CHECKER);
        let extra =
            format!(r#"<extra-tags><extra-tag group="{group}" tag="{extra_tag}"/></extra-tags>"#);
        edit_xml(&folder, r#""wrong-answer">"#, &format!(r#""{tag}">{extra}"#));
        folder.run("p").exits(fault.is_some().into()).says(fault.unwrap_or("As expected"));
    }
}

#[test]
fn a_checkers_points_are_a_share_in_a_complete_group_or_if_they_are_percent() {
    require!(PYTHON);
    let checker = "
        import sys
        assert sys.argv[4:] == ['--testset', 'tests', '--group', '1']
        if open(sys.argv[2]).read() != open(sys.argv[3]).read():
            print('points 5', file=sys.stderr)
            sys.exit(7)";
    let tests = r#"<test points="20" group="1"/>"#.repeat(3);
    let percent = r#"<judging treat-points-from-checker-as-percent="true""#;
    for (policy, judging, score) in [
        ("complete-group", "<judging", 15.0),
        ("complete-group", percent, 3.0),
        ("each-test", percent, 41.0),
    ] {
        let test_set = format!(
            r#"<tests>{tests}</tests><groups><group name="1" points-policy="{policy}"/></groups>"#
        );
        let folder = package(&test_set, r#"<checker><source path="check.py"/></checker>"#);
        edit_xml(&folder, "<judging", judging);
        folder.write_text("p/check.py", checker);
        let output = folder.run("p").exits(0);
        assert_eq!(output.report["solutions"][1]["score"], score, "{policy}, {judging}");
    }
}

#[test]
fn points_follow_each_groups_policy_and_dependencies() {
    require!(PYTHON);
    let tests = r#"<tests>
        <test points="10" group="1"/> <test points="20" group="1"/> <test points="70" group="2"/>
        </tests>"#;
    for (group, score_of_wrong_solution) in [
        (r#"<group name="1" points-policy="each-test"/>"#, 80.0),
        (r#"<group name="1" points-policy="complete-group"/>"#, 70.0),
        (r#"<group name="2"><dependencies><dependency group="1"/></dependencies></group>"#, 10.0),
        (r#"<group name="1"><dependencies><dependency group="2"/></dependencies></group>"#, 80.0),
    ] {
        let folder = package(&format!("{tests}<groups>{group}</groups>"), STANDARD_CHECKER);
        let output = folder.run("p").exits(0);
        assert_eq!(output.report["solutions"][1]["score"], score_of_wrong_solution, "{group}");
    }
}

#[test]
fn its_own_checker_may_give_points() {
    require!(PYTHON);
    let checker = "
        import sys
        if open(sys.argv[2]).read() == open(sys.argv[3]).read():
            print('points 7.5', file=sys.stderr)
            sys.exit(7)
        print('partially correct (50)', file=sys.stderr)
        sys.exit(50)";
    let tests = r#"<tests><test points="10"/><test points="10"/><test points="10"/></tests>"#;
    let folder = package(tests, r#"<checker><source path="check.py"/></checker>"#);
    folder.write_text("p/check.py", checker);
    folder.run("p").exits(0).says("score 22.5/30").says("score 20/30");
}

#[test]
fn a_manifest_that_pcms_has_renamed_is_read_and_a_solution_that_is_not_run_is_named() {
    require!(PYTHON);
    let folder = package("", STANDARD_CHECKER);
    edit_xml(&folder, "wrong-answer", "do-not-run");
    folder.write("p/problem.xml.polygon", folder.read("p/problem.xml"));
    folder.write("p/problem.xml", r#"<problem version="1.0" id="sum"/>"#);
    folder.run("p").exits(0).has_verdicts("AC AC AC").says("solutions/wrong.py is not run");
}
