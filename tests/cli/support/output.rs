//! What a finished command printed, and assertions on it.

use std::path::Path;
use std::process;

use regex::Regex;
use serde_json::Value;

use super::platform;
use super::text::with_slashes;

/// What stands for the test folder's path in all output, and so in snapshots.
const FOLDER_MASK: &str = "[DESK]";
/// Under Wine this follows every run, so it is left out of all output.
const NO_CPU_TIME: &str = "warning: this system does not tell how much CPU time a program uses, so wall time stands for it\n";

/// The end of a command. Each assertion returns the output, so that another can follow.
pub struct Output {
    /// The exit status, or -1 if a signal ended the command.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// The JSON report, if the command was `TestFolder::run` and wrote one. Otherwise null.
    pub report: Value,
}

impl Output {
    /// The output of a command that ran in the test folder `root`.
    pub fn new(output: process::Output, root: &Path) -> Self {
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: mask_folder(output.stdout, root),
            stderr: mask_folder(output.stderr, root).replace(NO_CPU_TIME, ""),
            report: Value::Null,
        }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}", self.transcript());
        self
    }

    /// Asserts that one of the two streams holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let transcript = self.transcript();
        assert!(transcript.contains(text), "{text:?} is not in:\n{transcript}");
        self
    }

    /// Asserts that neither stream holds `text`.
    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        let transcript = self.transcript();
        assert!(!transcript.contains(text), "{text:?} is in:\n{transcript}");
        self
    }

    /// Asserts the verdicts of all the report's results, in order, such as `"AC WA AC"`.
    #[track_caller]
    pub fn has_verdicts(self, verdicts: &str) -> Self {
        assert_eq!(self.column("verdict"), verdicts, "\n{}", self.transcript());
        self
    }

    /// Asserts the cases of all the report's results, in order, such as `"1 2 large/1"`.
    #[track_caller]
    pub fn has_cases(self, cases: &str) -> Self {
        assert_eq!(self.column("case"), cases, "\n{}", self.transcript());
        self
    }

    /// The standard output of a program other than judge, which ends its lines as its system does.
    pub fn printed(&self) -> String {
        if cfg!(windows) { self.stdout.replace("\r\n", "\n") } else { self.stdout.clone() }
    }

    /// One field of each of the report's results, with spaces between.
    pub fn column(&self, field: &str) -> String {
        column(&self.report, field)
    }

    /// A numeric field of the report's first result.
    pub fn number(&self, field: &str) -> f64 {
        self.report["results"][0][field].as_f64().unwrap()
    }

    /// What the user saw, for a snapshot: what differs from run to run is masked.
    pub fn screen(&self) -> String {
        const TIME: &str = r"[\d.]+ m?s";
        const MEMORY: &str = r"[\d.]+ (?:.iB|B)";
        let slowest = format!(r"slowest {TIME} (of {TIME}) \(.*\) · {MEMORY}");
        let masks = [
            (slowest, "slowest [TIME] $1 ([CASE]) · [MEMORY]"),
            (format!("{TIME}, {MEMORY}"), "[TIME], [MEMORY]"),
            (format!("(?m) · {TIME}$"), " · [TIME]"),
            (format!(r"(after|used|run \() ?{TIME}"), "$1 [TIME]"),
            (r"\d{4}-\d\d-\d\d \d\d:\d\d".to_owned(), "[DATE AND TIME] "),
            (r"(?m): .*[/\\]texts[/\\]\w+[/\\]".to_owned(), ": [TEXTS]/"),
        ];
        let mut screen = platform::as_on_linux(self.transcript());
        for (pattern, mask) in masks {
            screen = Regex::new(&pattern).unwrap().replace_all(&screen, mask).into_owned();
        }
        screen
    }

    fn transcript(&self) -> String {
        format!("{}{}exit {}", self.stdout, self.stderr, self.status)
    }
}

/// One field of each result of a JSON report, with spaces between.
pub fn column(report: &Value, field: &str) -> String {
    let mut cells = Vec::new();
    for result in report["results"].as_array().into_iter().flatten() {
        match &result[field] {
            Value::String(text) => cells.push(text.clone()),
            other => cells.push(other.to_string()),
        }
    }
    cells.join(" ")
}

fn mask_folder(printed: Vec<u8>, root: &Path) -> String {
    let text = String::from_utf8(printed).unwrap();
    // judge writes paths with slashes, but other programs on Windows do not.
    text.replace(root.to_str().unwrap(), FOLDER_MASK).replace(&with_slashes(root), FOLDER_MASK)
}
