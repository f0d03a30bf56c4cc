//! Running a cube program in a test.

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Finished {
    pub stdout: String,
    pub stderr: String,
    pub status: i32,
}

pub fn run(program: &str, arguments: &[&str], input: &str) -> Finished {
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A program that refuses its input may close the pipe before the end.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    Finished {
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
        status: output.status.code().expect("not killed by a signal"),
    }
}
