//! `judge exec`, with its streams redirected. `terminal.rs` has the tests that need a terminal.

use std::fs::File;

use crate::support::{PYTHON, SUM, TestFolder, require};

#[test]
fn the_streams_and_the_status_are_the_programs_own() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write(
        "a.py",
        "import sys\nprint(input(), sys.argv[1:], open('here').read())\nsys.exit(7)",
    );
    folder.write("here", "found");
    folder.write("typed", "hello\n");
    let mut command = folder.judge_command("exec a.py -- --local 'b c'");
    let output = folder.output(command.stdin(File::open(folder.path("typed")).unwrap())).exits(7);
    assert_eq!(output.printed(), "hello ['--local', 'b c'] found\n");
    output.says("the program exited with status 7").says("CPU time").says("in all");
}

#[test]
fn a_case_is_fed_by_its_name() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("a.py", SUM);
    folder.write("tests/marked.in", "\u{feff}20 22\n");
    assert_eq!(folder.judge("exec a.py --case 2").exits(0).printed(), "12\n");
    assert_eq!(folder.judge("exec a.py --case marked.in").exits(0).printed(), "42\n");
    folder.judge("exec a.py --case '[12]'").exits(2).says("matches several cases: 1, 2");
    folder.judge("exec a.py --case 9").exits(2).says("no case matches");
}

#[test]
fn a_case_with_named_files_runs_in_a_folder_of_its_own() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("a.py", "open('x.out', 'w').write(open('x.in').read().upper())");
    folder.write("tests/1.in", "quiet\n");
    let output = folder.judge("exec a.py --case 1 --input-file x.in --output-file x.out").exits(0);
    assert_eq!(output.printed(), "QUIET\n");
    assert!(!folder.exists("x.in") && !folder.exists("x.out") && folder.is_scratch_empty());
}

#[test]
#[cfg(unix)]
fn warnings_and_a_crash_go_to_standard_error() {
    require!("gcc");
    let folder = TestFolder::new();
    folder.write("a.c", "#warning careful\nint main(void) { *(volatile int *)0 = 1; }");
    let output = folder.judge("exec a.c").exits(139).says("warning: a.c:1: #warning careful");
    assert_eq!(output.says("killed by SIGSEGV").says("--debug may show the line").printed(), "");

    folder.write("a.c", "oops");
    assert_eq!(folder.judge("exec a.c").exits(1).says("a.c does not compile").printed(), "");
}

#[test]
#[cfg(target_os = "linux")]
fn the_stack_is_as_large_as_under_run() {
    require!("gcc");
    let folder = TestFolder::new();
    folder
        .write("a.c", "int main(void) { volatile char big[99 << 20]; big[0] = 0; return big[0]; }");
    folder.judge("exec a.c").exits(0);
}

#[test]
fn a_tool_gets_the_programs_command_and_its_input() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write_program(
        "tool",
        "import subprocess, sys\nprint(sys.argv[1], flush=True)\nsubprocess.run(sys.argv[2:])",
    );
    assert_eq!(
        folder.judge("exec sum --case 1 --with './tool first'").exits(0).stdout,
        "first\n11\n"
    );
    folder
        .judge("exec sum --with no-such-tool")
        .exits(2)
        .says("no-such-tool, which is not installed");
}

#[test]
#[cfg(target_os = "linux")]
fn gdb_keeps_its_own_input_and_knows_the_lines() {
    require!("gcc", "gdb");
    let source = r#"
        #include <stdio.h>
        int main(int count, char **args) {
            int a, b;
            if (scanf("%d %d", &a, &b) == 2) fprintf(stderr, "%s read %d\n", args[1], a + b);
            __builtin_trap();
        }"#;
    let folder = TestFolder::new();
    folder.write_text("a.c", source);
    folder.write_sum_cases("tests", 1);
    folder.write("commands", "run\nbacktrace\n");
    let mut command =
        folder.judge_command("exec a.c --case 1 --with 'gdb -q -nx --args' -- 'it has'");
    let output = folder.output(command.stdin(File::open(folder.path("commands")).unwrap()));
    output.says("it has read 11").says("a.c:5");
}
