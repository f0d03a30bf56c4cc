//! `judge submit`, with stand-ins for the judge's client and the clipboard.

use std::fs::File;

use crate::support::{Desk, Ran, have};

const RIGHT: &str = "read a b\necho $((a + b))\n";
/// Records its arguments, the file that the last one names, and the rest of its input.
const CLIENT: &str = "#!/bin/sh\nprintf '%s\\n' \"$@\" > arguments\nfor file; do :; done\ncat \"$file\" > received\ncat > input\necho Submission received\n";

fn desk(command: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a.sh", RIGHT).write("wrong.sh", "echo 11\n").sums("tests", 2);
    desk.script("bin/client", CLIENT).script("bin/pbcopy", "#!/bin/sh\ncat > clipboard\n");
    desk.write("judge.toml", format!("[submit]\ncommand = {command}\n"));
    desk
}

fn submit(desk: &Desk, line: &str, reply: &str) -> Ran {
    let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
    let reply = File::open(desk.write("reply", reply).path("reply")).unwrap();
    desk.finish(desk.command(&format!("submit {line}")).env("PATH", path).stdin(reply))
}

#[test]
fn the_client_gets_the_file_once_it_has_passed_and_the_user_agrees() {
    let desk = desk("'client --language={language} -p {problem} {url} {file}'");
    let line = "a.sh -o out.sh --problem 'A; $(touch hacked)' --url https://judge.example/a";
    let ran = submit(&desk, line, "Yes\r\nfor the client\n").exits(0);
    let arguments = "--language=bash\n-p\nA; $(touch hacked)\nhttps://judge.example/a\n";
    assert_eq!(desk.read("arguments"), format!("{arguments}{}\n", desk.path("out.sh").display()));
    assert_eq!(
        (desk.read("received"), desk.read("input")),
        (RIGHT.into(), "for the client\n".into())
    );
    assert!(!desk.path("hacked").exists() && !desk.path("clipboard").exists());
    insta::assert_snapshot!(ran.screen());
}

#[test]
fn anything_but_yes_is_no() {
    let desk = desk("['client', '{file}']");
    for reply in ["", "\n", "n\n", "yeah no\n"] {
        submit(&desk, "a.sh", reply).exits(1).says("Not submitted.");
    }
    assert!(!desk.path("arguments").exists());
    submit(&desk, "a.sh --yes", "").exits(0).omits("Go ahead?");
    assert!(desk.read("arguments").ends_with("/a.sh\n"));
}

#[test]
fn a_failure_stops_it_unless_it_is_forced() {
    let desk = desk("'client {file}'");
    let ran = submit(&desk, "wrong.sh --yes -o out.sh", "").exits(1);
    assert!(!desk.path("arguments").exists() && !desk.path("out.sh").exists());
    insta::assert_snapshot!(ran.screen());
    submit(&desk, "wrong.sh --force", "").exits(1).says("Go ahead?");
    submit(&desk, "wrong.sh --force --yes", "").exits(0);
    assert_eq!(desk.read("received"), "echo 11\n");
}

#[test]
fn a_solution_that_is_declared_wrong_or_has_no_cases_is_stopped_too() {
    let desk = desk("'client {file}'");
    desk.write("problems/p/problem.toml", "[[solutions]]\nsource = \"bad.sh\"\nexpect = \"WA\"\n");
    desk.write("problems/p/bad.sh", "echo 0\n").sums("testdata/p", 1);
    submit(&desk, "p/bad --yes", "").exits(1).says("Not submitted.");
    std::fs::remove_dir_all(desk.path("testdata")).unwrap();
    submit(&desk, "p/bad --yes", "").exits(2).says("no cases");
    assert!(!desk.path("arguments").exists());
    submit(&desk, "p/bad --yes --force", "").exits(0).says("Submission received");
}

#[test]
fn with_no_client_the_bundle_is_written_and_copied() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = desk("[]");
    desk.write(
        "problems/p/problem.toml",
        "url = \"https://judge.example/p\"\n[[solutions]]\nsource = \"p.c\"\n",
    );
    desk.write("problems/p/p.c", "#include \"all.h\"\n").sums("testdata/p", 1);
    let code = "#include <stdio.h>\nint main(void) { puts(\"11\"); }\n";
    desk.write("problems/p/all.h", code);
    let ran = submit(&desk, "p -o p.c", "").exits(0);
    assert_eq!([desk.read("p.c"), desk.read("clipboard")], [code, code]);
    insta::assert_snapshot!(ran.screen());
}

#[test]
fn a_faulty_command_is_explained() {
    for (command, line, status, fault) in [
        ("'client {fiel}'", "", 2, "did you mean `file`?"),
        ("'client'", "", 2, "has no {file}"),
        ("'client {url} {file}'", "", 2, "pass --url"),
        ("'client {problem} {file}'", "--problem=-f", 2, "for an option"),
        ("'./absent {file}'", "", 2, "cannot run ./absent"),
        ("'false {file}'", "", 1, "false ended with"),
    ] {
        let desk = desk(command);
        submit(&desk, &format!("a.sh --yes {line}"), "").exits(status).says(fault);
        assert!(!desk.path("arguments").exists());
    }
}
