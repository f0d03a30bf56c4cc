//! Skipping a test that needs something which this machine lacks.

use std::io::{self, Write};
use std::{env, thread};

/// Ends the test unless all these programs are installed, as in `require!(PYTHON, "gcc")`.
macro_rules! require {
    ($($program:expr),+) => {
        if !$crate::support::have(&[$($program),+]) {
            return;
        }
    };
}
pub(crate) use require;

/// Whether all these programs are installed. If one is not, this calls [`skip`].
pub fn have(programs: &[&str]) -> bool {
    for program in programs {
        if is_declared_absent(program) {
            announce_skip(&format!("this system's checks do without {program}"));
            return false;
        }
        if which::which(program).is_err() {
            skip(&format!("{program} is not installed"));
            return false;
        }
    }
    true
}

/// Whether `program` is among those that the checks on Wine, macOS or Windows say they cannot have.
fn is_declared_absent(program: &str) -> bool {
    env::var("JUDGE_TEST_ABSENT").is_ok_and(|list| list.split_whitespace().any(|it| it == program))
}

/// Tells the user that the current test, or a part of it, is skipped. In CI the test fails instead.
pub fn skip(reason: &str) {
    assert!(env::var_os("CI").is_none(), "CI skips nothing, but {reason}");
    announce_skip(reason);
}

fn announce_skip(reason: &str) {
    let current = thread::current();
    let notice = format!("skipped {}: {reason}\n", current.name().unwrap_or_default());
    // The test harness hides what `eprintln!` prints, but not what is written to the stream.
    io::stderr().write_all(notice.as_bytes()).unwrap();
}
