//! Gathers what helps a reader with a failure. Each excerpt is short, whatever the size of the case,
//! and `review.rs` may then complete it.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

use super::capture::Capture;
use super::crash;
use super::test_file::TestFile;
use crate::check::{self, Compared};
use crate::compile::Program;
use crate::model::{Comparison, Verdict};
use crate::process::{self, Finished, Transcript};
use crate::results::{Details, Part};
use crate::units::show_size;
use crate::{files, text};

/// No more than this is read of any input or output.
const SAMPLE_BYTES: usize = 4096;
const INPUT_LINES: usize = 6;
const TEST_LINES: usize = 12;
const WRONG_OUTPUT_LINES: usize = 6;
/// More is shown of an output that has no answer, since the user has to check it by eye.
const UNCHECKED_OUTPUT_LINES: usize = 20;
const STDERR_LINES: usize = 8;
const CONVERSATION_LINES: usize = 10;
/// Lines of data are cut to this many characters, so that they fit a terminal.
const DATA_WIDTH: usize = 76;
const MESSAGE_WIDTH: usize = 160;
/// This is shown in place of a text that is empty.
pub const EMPTY: &str = "(empty)";

/// What Rust, the address sanitizer and a shell print for a program that has run out of stack.
const STACK_OVERFLOW_MARKS: [&str; 3] =
    ["overflowed its stack", "stack-overflow", "Segmentation fault"];

const CRLF_HINT: &str =
    "the input has CRLF (Windows) line ends, which may explain this: a line read whole ends in \\r";

/// Adds the start of the input, and a hint if its line ends may have caused the `verdict`.
pub fn add_input(details: &mut Details, verdict: Verdict, input: &TestFile) -> Result<()> {
    let start = files::read_start(input.reader(), SAMPLE_BYTES)?;
    details.input = first_lines(&start, INPUT_LINES, DATA_WIDTH);
    let may_come_from_crlf =
        matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::TimeLimit);
    if may_come_from_crlf && files::has_crlf(&input.file, &start)? {
        details.hints.push(CRLF_HINT.to_owned());
    }
    Ok(())
}

/// Adds the start of an output for which there is no diff.
pub fn add_output(details: &mut Details, verdict: Verdict, output: impl Read) -> Result<()> {
    let start = files::read_start(output, SAMPLE_BYTES)?;
    // An interactor often leaves nothing for the checker, and so does a crash. That is not worth showing.
    let has_ended_well = matches!(verdict, Verdict::WrongAnswer | Verdict::Unchecked);
    if start.is_empty() && (!has_ended_well || !details.conversation.is_empty()) {
        return Ok(());
    }
    let count = if verdict.is_failure() { WRONG_OUTPUT_LINES } else { UNCHECKED_OUTPUT_LINES };
    details.output = first_lines(&start, count, DATA_WIDTH);
    Ok(())
}

/// Adds the telling part of standard error. For a crash, it also adds the line where that happened.
pub fn add_stderr(details: &mut Details, verdict: Verdict, stderr: &[u8], program: &Program) {
    if stderr.trim_ascii().is_empty() {
        return;
    }
    if verdict != Verdict::RuntimeError {
        let end = &stderr[stderr.len().saturating_sub(SAMPLE_BYTES)..];
        details.stderr = last_lines(&text::visible_lines(end), STDERR_LINES);
        return;
    }
    let stderr = text::visible_lines(stderr);
    details.crash = crash::quote_line(&stderr, program, MESSAGE_WIDTH).unwrap_or_default();
    // A sanitizer's report ends in a map of memory, and a backtrace ends in the runtime's own
    // frames. What matters in those is the start.
    let diagnosis: Vec<&str> = stderr.lines().skip_while(|it| !crash::is_diagnosis(it)).collect();
    details.stderr = if diagnosis.len() > STDERR_LINES {
        first_lines(diagnosis.join("\n").as_bytes(), STDERR_LINES, MESSAGE_WIDTH)
    } else {
        last_lines(&stderr, STDERR_LINES)
    };
}

/// A hint for a crash that may have come from a stack which is smaller than the memory limit.
pub fn hint_of_small_stack(
    finished: &Finished,
    program: &Program,
    memory_limit_bytes: u64,
) -> Option<String> {
    let stderr = String::from_utf8_lossy(&finished.stderr);
    let may_be_overflow = finished.end.is_invalid_access()
        || STACK_OVERFLOW_MARKS.iter().any(|mark| stderr.contains(mark));
    let (stack_bytes, advice) = match program.linked_stack_bytes() {
        Some(bytes) => (bytes, ""),
        None => (process::max_stack_bytes(), "; see `ulimit -Hs`"),
    };
    if !may_be_overflow || stack_bytes >= memory_limit_bytes {
        return None;
    }
    Some(format!(
        "the stack is capped at {} here, which is less than the memory limit{advice}",
        show_size(stack_bytes)
    ))
}

/// A hint for a solution that printed nothing, if it wrote a file in `folder` instead.
pub fn hint_of_output_file(folder: &Path) -> Option<String> {
    let written = files::list(folder);
    let file = written.iter().find(|file| matches!(&*files::extension(file), "out" | "txt"))?;
    Some(format!(
        "it wrote the file {}; if the problem uses files, name them with --input-file and \
         --output-file",
        text::visible(files::file_name(file))
    ))
}

/// A hint for an output that `used` has rejected, if another built-in checker would accept it.
pub fn hint_of_looser_checker(
    used: Comparison,
    output: &mut Capture,
    answer: &TestFile,
) -> Result<Option<String>> {
    for (comparison, name, finding) in check::looser_checkers() {
        if comparison != used
            && check::compare(comparison, output.reader()?, answer.reader())? == Compared::Accepted
        {
            return Ok(Some(format!("{finding}: --checker {name} would accept it")));
        }
    }
    Ok(None)
}

/// The end of a conversation, with each line marked by who said it.
pub fn conversation(transcript: &Transcript) -> String {
    let turns = transcript.turns();
    if turns.is_empty() {
        return "(nothing was said)".to_owned();
    }
    let mut lines = Vec::new();
    for (speaker, said) in turns {
        let mark = speaker.mark();
        lines.extend(lines_of(said).map(|line| format!("{mark}{}", text::visible(line))));
    }
    last_lines(&lines.join("\n"), CONVERSATION_LINES)
}

/// The start of one test's own input, or all of it if `is_verbose`.
pub fn test_input(input: &[u8], is_verbose: bool) -> String {
    if is_verbose && text::is_of_ordinary_size(input) {
        return whole(Part::Input, input);
    }
    first_lines(input, TEST_LINES, DATA_WIDTH)
}

/// All of a text, made inert in the way that its excerpt is.
pub fn whole(part: Part, bytes: &[u8]) -> String {
    match part {
        Part::Stderr | Part::Message => text::visible_lines(bytes),
        _ => first_lines(bytes, usize::MAX, usize::MAX),
    }
}

/// Splits at line feeds alone, so that a carriage return stays to be seen.
fn lines_of(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.strip_suffix(b"\n").unwrap_or(bytes).split(|&byte| byte == b'\n')
}

/// The first `count` lines, made inert and cut to `width`, with a mark if there are more.
fn first_lines(bytes: &[u8], count: usize, width: usize) -> String {
    if bytes.is_empty() {
        return EMPTY.to_owned();
    }
    let mut shown = Vec::new();
    for line in lines_of(bytes) {
        if shown.len() == count {
            shown.push("…".to_owned());
            break;
        }
        shown.push(text::clip(&text::visible(line), width));
    }
    shown.join("\n")
}

/// The last `count` lines of an inert text, with a mark if there are earlier ones.
fn last_lines(text: &str, count: usize) -> String {
    let mut shown = Vec::new();
    for line in text.lines().rev() {
        if shown.len() == count {
            shown.push("…".to_owned());
            break;
        }
        shown.push(text::clip(line, MESSAGE_WIDTH));
    }
    shown.reverse();
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_is_left_out_is_marked() {
        assert_eq!(first_lines(b"a\r\nb\n", 2, 10), "a\\r\nb");
        assert_eq!(first_lines(b"abcdef\nb\nc\n", 2, 3), "abc…\nb\n…");
        assert_eq!(first_lines(b"", 2, 3), "(empty)");
        assert_eq!(last_lines("a\nb\nc", 2), "…\nb\nc");
        assert_eq!(last_lines("a\nb", 2), "a\nb");
    }
}
