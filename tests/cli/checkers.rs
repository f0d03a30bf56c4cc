//! Built-in checkers and checker programs. The expected verdicts come from the checkers'
//! definitions.

use crate::support::{CAT, Output, PYTHON, TestFolder, require};

/// Each row holds a checker, an answer, an output, and the verdict that the output must get.
const BUILT_IN_VERDICTS: &[(&str, &str, &[u8], &str)] = &[
    ("lines", "5\n", b"5\r\n", "AC"),
    ("lines", "5\r\n", b"5", "AC"),
    ("lines", "1 2\n", b"1 2 \n\n\n", "AC"),
    ("lines", "1 2\n", b"1\n2\n", "WA"),
    ("lines", "1 2\n", b"\n1 2\n", "WA"),
    ("lines", "5\n", b"\xff", "WA"),
    ("lines", "5\n", b"\xef\xbb\xbf5\n", "WA"),
    ("lines", "\u{feff}5\n", b"5\n", "AC"),
    ("lines", "", b"", "AC"),
    ("lines", "5\n", b"", "WA"),
    ("lines", "55\n", b"5", "WA"),
    ("exact", "5\n", b"5\r\n", if cfg!(windows) { "AC" } else { "WA" }),
    ("exact", "5\n", b"5", "WA"),
    ("exact", "\u{feff}5", b"\xef\xbb\xbf5", "AC"),
    ("exact", "\u{feff}5", b"5", "WA"),
    ("lines", "\u{feff}5", b"\xef\xbb\xbf5", "AC"),
    ("tokens", "1 2\n", b"\n1\x0b2", "AC"),
    ("tokens", "a\n", b"A\n", "WA"),
    ("float:0.5", "inf", b"0", "WA"),
    ("float:0.5", "inf", b"-inf", "WA"),
    ("float:0.5", "nan", b"nan", "AC"),
    ("float:0.5", "1", b"nan", "WA"),
    ("float:0.5", "5 1 0", b"5", "WA"),
    ("float:0.5", "5", b"5 1 0", "WA"),
    ("float:1e-6", "1000000000", b"1000000001", "AC"),
    ("float:1e-6", "0", b"-1e-7", "AC"),
    ("float:1e-6", "0.5", b"0.500001", "AC"),
    ("float:1e-6", "0.5", b"0.5000010001", "WA"),
    ("float:0", "9007199254740992", b"9007199254740993", "WA"),
    ("float:0", "0.1", b"1.00e-1", "AC"),
    ("float:1e-4", "100000 0.5", b"100001 0.5", "AC"),
    ("float:1e-4:exact-integers", "100000 0.5", b"100001 0.5", "WA"),
    ("float:1e-4:exact-integers", "100000 0.5", b"100000 0.50001", "AC"),
    ("kattis", "Yes 1.0", b"yES\n1.0", "AC"),
    ("kattis", "1.0", b"1", "WA"),
    ("kattis:case_sensitive", "Yes", b"yes", "WA"),
    ("kattis:space_change_sensitive", "a b\n", b"a b", "WA"),
    ("kattis:float_absolute_tolerance 0.1", "100", b"100.2", "WA"),
    ("kattis:float_relative_tolerance 0.1", "100 .5", b"+109. 5e-1", "AC"),
    ("kattis:float_tolerance 0.1", "0", b"0x0", "WA"),
    ("wcmp", "5", b"\xef\xbb\xbf5", "AC"),
    ("lcmp", "1 2\n", b"1  2\n\n", "AC"),
    ("lcmp", "1 2\n", b"1 2\n3\n", "WA"),
    ("fcmp", "a\n", b"a\r\n\n", "AC"),
    ("fcmp", "a\n", b"a \n", "WA"),
    ("ncmp", "1 -2", b"1\n-2", "AC"),
    ("ncmp", "1", b"01", "WA"),
    ("ncmp", "0", b"-0", "WA"),
    ("ncmp", "x", b"x", "JE"),
    ("icmp", "1", b"1 2", "WA"),
    ("uncmp", "1 2 2", b"2 1 2", "AC"),
    ("uncmp", "1 2 2", b"1 1 2", "WA"),
    ("hcmp", "123456789012345678901234567890", b"123456789012345678901234567890\n", "AC"),
    ("hcmp", "1 1", b"1 1", "JE"),
    ("rcmp", "1e400", b"1e400", "AC"),
    ("rcmp6", "1000000", b"1.0000009e6", "AC"),
    ("rcmp9", "1", b"1.000001", "WA"),
    ("rcmp4", "1", b"nan", "WA"),
    ("rncmp", "1000000", b"1000000.1", "WA"),
    ("yesno", "YES", b"yEs", "AC"),
    ("yesno", "YES", b"y", "WA"),
    ("nyesno", "YES no", b"yes NO", "AC"),
];

/// A checker in testlib's protocol. It also makes sure that its first argument is the input.
const TESTLIB_CHECKER: &str = "
    import sys
    given, output, answer = (open(path).read() for path in sys.argv[1:4])
    if ' 10' not in given:
        sys.exit(3)
    if output != answer:
        print('not so', file=sys.stderr)
        sys.exit(1)";

/// A checker in Kattis's protocol.
const KATTIS_CHECKER: &str = "
    import sys
    if sys.stdin.read() == open(sys.argv[2]).read():
        sys.exit(42)
    with open(sys.argv[3] + 'judgemessage.txt', 'w') as message:
        message.write('no way')
    sys.exit(43)";

/// Has `checker` judge a solution that prints `printed`, on a case with this `answer`.
fn check(checker: &str, answer: &str, printed: &[u8]) -> Output {
    let folder = TestFolder::new();
    folder.write_program("cat", CAT);
    folder.write_case("tests/1", "", answer);
    folder.write("out.txt", printed);
    folder.run(&format!("--command './cat out.txt' --tests tests --checker '{checker}'"))
}

#[test]
fn built_in_checkers_follow_their_definitions() {
    require!(PYTHON);
    for &(checker, answer, printed, verdict) in BUILT_IN_VERDICTS {
        let found = check(checker, answer, printed).column("verdict");
        assert_eq!(found, verdict, "{checker} on {} against {answer:?}", printed.escape_ascii());
    }
}

/// On Windows, a carriage return before a line feed is no part of an output.
#[cfg(unix)]
#[test]
fn what_cannot_be_seen_is_shown_and_a_looser_checker_is_suggested() {
    require!(PYTHON);
    for (checker, printed, answer, shown, hint) in [
        ("exact", "5\r\n", "5\n", "+ 5\\r", "--checker lines"),
        ("exact", "1 2 \n", "1 2\n", "+ 1 2·", "--checker lines"),
        ("lines", "\u{feff}5\n", "5\n", "+ <BOM>5", "column 1"),
        ("lines", "yes\n", "YES\n", "+ yes", "--checker kattis"),
        ("lines", "0.3333333\n", "0.33333334\n", "column 10", "--checker float:1e-6"),
    ] {
        check(checker, answer, printed.as_bytes()).has_verdicts("WA").says(shown).says(hint);
    }
}

#[test]
fn standard_error_fails_nothing_and_is_shown() {
    require!(PYTHON);
    let chatty = "
        import sys
        print('debug', file=sys.stderr)
        print(sum(map(int, input().split())))";
    let folder = TestFolder::with_sum();
    folder.write_program("chatty", chatty);
    folder.run("chatty").exits(0).says("stderr │ debug");
}

/// A folder with a checker in each protocol, where `sum` is wrong on case 2.
fn folder_with_checkers() -> TestFolder {
    let folder = TestFolder::with_sum();
    folder.write("tests/2.ans", "99\n");
    folder.write_program("testlib", TESTLIB_CHECKER);
    folder.write_program("kattis", KATTIS_CHECKER);
    folder
}

#[test]
fn a_checker_program_speaks_either_protocol() {
    require!(PYTHON);
    let folder = folder_with_checkers();
    let output = folder.run("sum --checker ./testlib");
    output.exits(1).has_verdicts("AC WA AC").says("not so");
    let output = folder.run("sum --checker ./kattis --protocol kattis");
    output.exits(1).has_verdicts("AC WA AC").says("no way");
}

#[test]
fn a_checker_called_in_the_wrong_protocol_is_an_error() {
    require!(PYTHON);
    let folder = folder_with_checkers();
    folder.run("sum --checker ./kattis").exits(2).says("--protocol kattis");
    folder.run("sum --checker ./testlib --protocol kattis").exits(2).has_verdicts("JE JE JE");
}

#[test]
fn a_broken_checker_is_never_the_solutions_fault() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    for script in [
        "import signal; signal.raise_signal(signal.SIGSEGV)",
        "import sys; sys.exit(3)",
        "import sys; sys.exit(101)",
    ] {
        folder.write_program("check", script);
        folder.run("sum --checker ./check").exits(2).has_verdicts("JE JE JE");
    }
    for (source, fault) in [("if then\n", "does not compile"), ("raise ValueError\n", "crashed")] {
        folder.write("check.py", source);
        folder.run("sum --checker check.py").exits(2).has_verdicts("JE JE JE").says(fault);
    }
}

#[test]
fn binary_files_that_start_like_utf16_are_matched_exactly() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_program("cat", CAT);
    folder.write_case("tests/1", b"\xff\xfeab", b"\xff\xfeab");
    folder.run("--command ./cat --tests tests --checker exact").has_verdicts("AC");
}

#[test]
fn a_tolerance_of_one_or_more_works_with_one_warning() {
    require!(PYTHON);
    for checker in ["float:1e6", "float:1", "kattis:float_absolute_tolerance 2"] {
        let output = check(checker, "5", b"6").exits(0);
        assert_eq!(output.stderr.matches("a tolerance of").count(), 1, "{}", output.stderr);
    }
    check("float:0.9", "5", b"6").omits("tolerance");
}

#[test]
fn a_score_is_shown_and_a_share_below_one_fails_without_groups_too() {
    require!(PYTHON);
    let gives_its_input = "
        import sys
        print('points', open(sys.argv[1]).read(), file=sys.stderr)
        sys.exit(7)";
    let folder = TestFolder::new();
    folder.write_program("cat", CAT);
    folder.write_program("check", gives_its_input);
    for (case, points) in ["0.6", "1", "7.5"].iter().enumerate() {
        folder.write_case(&format!("tests/{case}"), points, "");
    }
    let output = folder.run("--command ./cat --tests tests --checker ./check");
    assert_eq!(output.column("score"), r#"{"share":0.6} {"share":1.0} {"points":7.5}"#);
    output.exits(1).has_verdicts("WA AC AC").says("score 0.6").says("score 8.5");
}
