//! Runs the grid puzzles' binaries as a user would.

use std::io::Write;
use std::process::{Command, Stdio};

use bins::rng::Rng;

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(program: &str, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // The program may rightly stop before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Ran {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The output of a run that must succeed.
pub fn answers(program: &str, arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let ran = run(program, arguments, input);
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
    ran.stdout
}

/// Requires that `clean`, with a few bytes changed, is either answered or refused with its line.
pub fn survives_mutations(program: &str, clean: &str) {
    let alphabet = b"0123456789 \n\r-+[],=x\0\xFF";
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let mut input = clean.as_bytes().to_vec();
        for _ in 0..=rng.below(3) {
            let (at, byte) = (rng.below(input.len()), alphabet[rng.below(alphabet.len())]);
            match rng.below(3) {
                0 => input[at] = byte,
                1 => input.insert(at, byte),
                _ => drop(input.remove(at)),
            }
        }
        let ran = run(program, &[], input);
        let refused = ran.status == Some(2) && ran.stderr.starts_with("error: line ");
        assert!(ran.status == Some(0) || refused, "seed {seed}: {}", ran.stderr);
    }
}
