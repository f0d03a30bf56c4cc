//! Finding programs, and the command lines that start them.

use std::os::windows::process::CommandExt;

use crate::support::{JUDGE, Output, PYTHON, SUM, TestFolder, platform, python, require};

/// Arguments that some reader of a command line gives a meaning to.
const AWKWARD_WORDS: [&str; 12] = [
    "",
    "two words",
    "a\"b",
    r"dir\",
    r"my dir\",
    r#"\\"q" \"#,
    "%PATH%",
    "a&b|c",
    "^(x)",
    "$y`z",
    "*",
    "задача 漢",
];

const PRINTS_ARGUMENTS: &str = "import json, sys\nprint(json.dumps(sys.argv[1:]))";

/// Runs `judge LINE` with only these `folders` of the test on the search path.
fn judge_with_path(folder: &TestFolder, folders: &[&str], line: &str) -> Output {
    let own = folders.iter().map(|name| folder.path(name));
    let path = std::env::join_paths(own).unwrap();
    folder.output(folder.judge_command(line).env("PATH", path))
}

#[test]
fn an_executable_may_be_named_without_its_extension_unless_a_source_is() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    for line in ["sum.exe", "sum", r"'.\sum'", r"--command '.\sum'"] {
        folder.run(&format!("{line} --case 1")).exits(0);
    }
    folder.write("sum.py", SUM);
    assert_eq!(folder.run("sum --case 1").column("solution"), "sum.py");
}

#[test]
fn a_script_is_started_by_its_first_line() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[]);
    folder.write("one", "#!/usr/bin/env python3\r\nprint(1)\r\n");
    folder.run("one").exits(0);
    folder.write("other", b"\x7fELF\0\0\0\0");
    folder.run("other").exits(2).says("it was built for another system");
}

#[test]
fn a_command_line_may_use_cmd() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("a.py", "print(1)")]);
    folder.run("--command 'echo 2 >NUL && python a.py'").exits(0);
    folder.write("one.bat", "@echo 1\r\n");
    folder.run("one.bat").exits(0);
}

#[test]
fn the_stores_stand_in_is_no_python_and_py_is_one() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("a.py", "print(1)")]);
    for name in ["WindowsApps/python", "WindowsApps/python3"] {
        folder.write_program(name, "import sys\nprint('Python was not found')\nsys.exit(9009)");
    }
    let alone = judge_with_path(&folder, &["WindowsApps"], "run a.py");
    alone.exits(2).says("which is not installed (see https://www.python.org/downloads/)");

    folder.write("launcher/py.bat", format!("@\"{}\" %*\r\n", python::interpreter()));
    judge_with_path(&folder, &["WindowsApps", "launcher"], "run a.py").exits(0);
}

#[test]
fn arguments_reach_a_program_exactly() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", PRINTS_ARGUMENTS);
    let output = folder.output(folder.judge_command("exec a.py --").args(AWKWARD_WORDS)).exits(0);
    assert_eq!(serde_json::from_str::<Vec<String>>(&output.stdout).unwrap(), AWKWARD_WORDS);
}

#[test]
fn a_rerun_line_pastes_into_cmd() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("it's (a) & $b.py", "print(0)");
    folder.write_case("tests/5%OS% é^", "", "1");
    folder.write_case("tests/other", "", "0");
    let output = folder.run(r#""it's (a) & \$b.py""#).exits(1);
    let rerun = output.stdout.lines().find_map(|line| line.trim().strip_prefix("rerun: judge"));
    let judge = platform::real_path(JUDGE.as_ref());
    let mut cmd = folder.command("cmd");
    cmd.raw_arg(format!("/s /c \"\"{}\"{}\"", judge.display(), rerun.unwrap()));
    folder.output(&mut cmd).exits(1).says("0/1 passed").says("WA  5%OS% é^");
}

#[test]
fn wildcards_stand_for_files_but_not_in_the_names_of_cases() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("[x]/a.py", "print(1)"), ("[x]/B.PY", "print(1)")]);
    let output = folder.run(r"'[x]\*.py' --tests tests --case '*'").exits(0);
    assert_eq!(output.column("solution"), "[x]/B.PY [x]/a.py");
}
