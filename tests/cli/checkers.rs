//! Built-in checkers and checker programs. The expected verdicts come from the checkers' definitions.

use crate::support::{Desk, have};

#[test]
fn built_in_checkers_follow_their_definitions() {
    // The checker, the answer, the output and the verdict.
    let table: &[(&str, &str, &[u8], &str)] = &[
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
        ("exact", "5\n", b"5\r\n", "WA"),
        ("exact", "5\n", b"5", "WA"),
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
    let desk = Desk::new();
    for (checker, answer, output, verdict) in table {
        let ran = desk
            .case("tests/1", "", answer)
            .write("out.txt", output)
            .run(&format!("--command 'cat out.txt' --tests tests --checker '{checker}'"));
        assert_eq!(
            ran.column("verdict"),
            *verdict,
            "{checker} on {:?} against {answer:?}",
            output.escape_ascii().to_string()
        );
    }
}

#[test]
fn what_cannot_be_seen_is_shown_and_a_looser_checker_is_suggested() {
    let desk = Desk::new();
    let says = |checker: &str, output: &str, answer: &str, shown: &str, hint: &str| {
        desk.case("tests/1", "", answer).write("out.txt", output);
        desk.run(&format!("--command 'cat out.txt' --tests tests --checker {checker}"))
            .gives("WA")
            .says(shown)
            .says(hint);
    };
    says("exact", "5\r\n", "5\n", "+ 5\\r", "--checker lines");
    says("exact", "1 2 \n", "1 2\n", "+ 1 2·", "--checker lines");
    says("lines", "\u{feff}5\n", "5\n", "+ <BOM>5", "column 1");
    says("lines", "yes\n", "YES\n", "+ yes", "--checker kattis");
    says("lines", "0.3333333\n", "0.33333334\n", "column 10", "--checker float:1e-6");
}

#[test]
fn standard_error_fails_nothing_and_is_shown() {
    let desk = Desk::with_sums();
    desk.script("chatty", "#!/bin/sh\nread a b\necho debug >&2\necho $((a + b))\n")
        .run("chatty")
        .exits(0)
        .says("stderr │ debug");
}

#[test]
fn a_checker_program_speaks_either_protocol() {
    let desk = Desk::with_sums();
    desk.write("tests/2.ans", "99\n");
    desk.script("testlib", "#!/bin/sh\ngrep -q ' 10' \"$1\" || exit 3\ncmp -s \"$2\" \"$3\" && exit 0\necho not so >&2\nexit 1\n");
    desk.run("sum --checker ./testlib").exits(1).gives("AC WA AC").says("not so");
    desk.script(
        "kattis",
        "#!/bin/sh\ncmp -s - \"$2\" && exit 42\necho no way > \"$3judgemessage.txt\"\nexit 43\n",
    );
    desk.run("sum --checker ./kattis --protocol kattis").exits(1).gives("AC WA AC").says("no way");
    desk.run("sum --checker ./kattis").exits(2).says("--protocol kattis");
    desk.run("sum --checker ./testlib --protocol kattis").exits(2).gives("JE JE JE");
}

#[test]
fn a_broken_checker_is_never_the_solutions_fault() {
    let desk = Desk::with_sums();
    for body in ["kill -SEGV $$", "exit 3", "exit 101"] {
        desk.script("check", &format!("#!/bin/sh\n{body}\n"))
            .run("sum --checker ./check")
            .exits(2)
            .gives("JE JE JE");
    }
    desk.write("broken.sh", "if then\n")
        .run("sum --checker broken.sh")
        .exits(2)
        .gives("JE JE JE")
        .says("does not compile");
    if have(&["python3"]) {
        desk.write("check.py", "raise ValueError\n")
            .run("sum --checker check.py")
            .exits(2)
            .gives("JE JE JE")
            .says("crashed");
    }
}
