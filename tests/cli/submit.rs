//! `judge submit`, with stand-ins for the judge's client and the clipboard.

use std::env;
use std::fs::File;
use std::path::MAIN_SEPARATOR;

use insta::assert_snapshot;

use crate::support::{Output, PYTHON, SUM, TestFolder, require};

/// Passes the first of the two cases only.
const WRONG: &str = "print(11)\n";

/// Records its arguments, the file that the last one names, and the rest of its input.
const CLIENT: &str = r"
    import sys
    from pathlib import Path
    Path('arguments').write_bytes(''.join(word + '\n' for word in sys.argv[1:]).encode())
    Path('received').write_bytes(Path(sys.argv[-1]).read_bytes())
    Path('input').write_bytes(sys.stdin.buffer.read())
    print('Submission received')";

const CLIPBOARD: &str = "
    import sys
    with open('clipboard', 'wb') as clipboard:
        clipboard.write(sys.stdin.buffer.read())";

/// A folder with `a.py`, `wrong.py`, two cases and the stand-ins. `command` is the TOML value that
/// says how to submit.
fn folder_with_client(command: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("a.py", SUM);
    folder.write("wrong.py", WRONG);
    folder.write_sum_cases("tests", 2);
    folder.write_program("bin/client", CLIENT);
    folder.write_program("bin/pbcopy", CLIPBOARD);
    folder.write_program("bin/false", "raise SystemExit(1)");
    folder.write("judge.toml", format!("[submit]\ncommand = {command}\n"));
    folder
}

/// Runs `judge submit LINE` with the stand-ins first on the search path. The user types `reply`.
fn submit(folder: &TestFolder, line: &str, reply: &str) -> Output {
    let mut search_path = vec![folder.path("bin")];
    search_path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    folder.write("reply", reply);

    let mut command = folder.judge_command(&format!("submit {line}"));
    command.env("PATH", env::join_paths(search_path).unwrap());
    command.stdin(File::open(folder.path("reply")).unwrap());
    folder.output(&mut command)
}

/// Submits the right solution `a.EXTENSION` with every placeholder, and asserts that the client
/// gets their values, the file and the rest of the input untouched.
fn submit_with_every_placeholder(language: &str, extension: &str, source: &str) -> Output {
    let folder = folder_with_client("'client --language={language} -p {problem} {url} {file}'");
    folder.write(format!("a.{extension}"), source);
    let options = "--problem 'A; $(touch hacked)' --url https://judge.example/a";
    let line = format!("a.{extension} -o out.{extension} {options}");
    let output = submit(&folder, &line, "Yes\r\nfor the client\n").exits(0);

    let export = folder.path(format!("out.{extension}"));
    let arguments = format!(
        "--language={language}\n-p\nA; $(touch hacked)\nhttps://judge.example/a\n{}\n",
        export.display()
    );
    assert_eq!(folder.read("arguments"), arguments);
    assert_eq!(folder.read("received"), source);
    assert_eq!(folder.read("input"), "for the client\n");
    assert!(!folder.exists("hacked"));
    assert!(!folder.exists("clipboard"));
    output
}

#[test]
fn each_placeholder_reaches_the_client_as_one_argument() {
    require!(PYTHON);
    submit_with_every_placeholder("python", "py", SUM).says("Submission received");
}

/// The snapshot names a Bash solution.
#[cfg(unix)]
#[test]
fn the_client_gets_the_file_once_it_has_passed_and_the_user_agrees() {
    require!(PYTHON, "bash");
    let output = submit_with_every_placeholder("bash", "sh", "read a b\necho $((a + b))\n");
    assert_snapshot!(output.screen());
}

#[test]
fn anything_but_yes_is_no() {
    require!(PYTHON);
    let folder = folder_with_client("['client', '{file}']");
    for reply in ["", "\n", "n\n", "yeah no\n"] {
        submit(&folder, "a.py", reply).exits(1).says("Not submitted.");
    }
    assert!(!folder.exists("arguments"));

    submit(&folder, "a.py --yes", "").exits(0).omits("Go ahead?");
    assert!(folder.read("arguments").ends_with(&format!("{MAIN_SEPARATOR}a.py\n")));
}

/// Submits a solution that fails a case: first plainly, which must write and send nothing, and
/// then by force. Returns the output of the first attempt.
fn submit_wrong_solution(extension: &str, source: &str) -> Output {
    let folder = folder_with_client("'client {file}'");
    let solution = format!("wrong.{extension}");
    let export = format!("out.{extension}");
    folder.write(&solution, source);
    let refusal = submit(&folder, &format!("{solution} --yes -o {export}"), "").exits(1);
    assert!(!folder.exists("arguments"));
    assert!(!folder.exists(export));

    submit(&folder, &format!("{solution} --force"), "").exits(1).says("Go ahead?");
    submit(&folder, &format!("{solution} --force --yes"), "").exits(0);
    assert_eq!(folder.read("received"), source);
    refusal
}

#[test]
fn a_refusal_tells_how_to_force_it() {
    require!(PYTHON);
    submit_wrong_solution("py", WRONG).says("Not submitted. Fix it, or pass --force.");
}

/// The snapshot names a Bash solution.
#[cfg(unix)]
#[test]
fn a_failure_stops_it_unless_it_is_forced() {
    require!(PYTHON, "bash");
    assert_snapshot!(submit_wrong_solution("sh", "echo 11\n").screen());
}

#[test]
fn a_solution_that_is_declared_wrong_or_has_no_cases_is_stopped_too() {
    require!(PYTHON);
    let folder = folder_with_client("'client {file}'");
    folder.write("problems/p/problem.toml", "[[solutions]]\nsource = 'bad.py'\nexpect = 'WA'\n");
    folder.write("problems/p/bad.py", "print(0)\n");
    folder.write_sum_cases("testdata/p", 1);
    submit(&folder, "p/bad --yes", "").exits(1).says("Not submitted.");

    folder.remove_folder("testdata");
    submit(&folder, "p/bad --yes", "").exits(2).says("no cases");
    assert!(!folder.exists("arguments"));
    submit(&folder, "p/bad --yes --force", "").exits(0).says("Submission received");
}

/// Windows has no program for the clipboard that a test could stand in for.
#[cfg(unix)]
#[test]
fn with_no_client_the_bundle_is_written_and_copied() {
    require!(PYTHON, "gcc");
    let manifest = "url = 'https://judge.example/p'\n[[solutions]]\nsource = 'p.c'\n";
    let header = "#include <stdio.h>\nint main(void) { puts(\"11\"); }\n";
    let folder = folder_with_client("[]");
    folder.write("problems/p/problem.toml", manifest);
    folder.write("problems/p/p.c", "#include \"all.h\"\n");
    folder.write("problems/p/all.h", header);
    folder.write_sum_cases("testdata/p", 1);

    let output = submit(&folder, "p -o p.c", "").exits(0);
    assert_eq!(folder.read("p.c"), header);
    assert_eq!(folder.read("clipboard"), header);
    assert_snapshot!(output.screen());
}

#[test]
fn a_faulty_command_is_explained() {
    require!(PYTHON);
    for (command, options, status, fault) in [
        ("'client {fiel}'", "", 2, "did you mean `file`?"),
        ("'client'", "", 2, "has no {file}"),
        ("'client {url} {file}'", "", 2, "pass --url"),
        ("'client {problem} {file}'", "--problem=-f", 2, "for an option"),
        ("'./absent {file}'", "", 2, "cannot run ./absent"),
        ("'false {file}'", "", 1, "false ended with"),
    ] {
        let folder = folder_with_client(command);
        submit(&folder, &format!("a.py --yes {options}"), "").exits(status).says(fault);
        assert!(!folder.exists("arguments"));
    }
}
