//! What `judge exec` prints. All of it goes to standard error.

use std::io::{self, IsTerminal};

use crate::compile::Program;
use crate::model::{Source, Verdict};
use crate::process::{self, End, Usage};
use crate::report::compiler_warnings::{MAX_WARNINGS, warning_lines};
use crate::report::console::Console;
use crate::report::style::{SEPARATOR, Tone, paint_verdict};
use crate::text;
use crate::units::{show_size, show_time};

pub fn does_not_compile(console: &Console, source: &Source, message: &str) {
    console.clear_progress();
    let verdict = paint_verdict(Verdict::CompileError);
    console.say(format!("{verdict} {} does not compile", source.label()));
    console.say(text::visible_lines(message));
}

/// Shows the compiler's warnings, and leaves the terminal to the program.
pub fn built(console: &Console, program: &Program) {
    console.clear_progress();
    console.warn_of_all(program.toolchain_warning.as_slice());
    let output = program.compiler_output.as_deref().map(text::path).unwrap_or_default();
    for line in warning_lines(&program.warnings(), &output, MAX_WARNINGS) {
        console.say(line);
    }
}

/// Says what the program has used, and how it ended if that was not well. Under a `tool`, those are
/// the tool's figures and end.
pub fn ended(
    console: &Console,
    tool: Option<&String>,
    end: End,
    usage: Usage,
    is_debug_build: bool,
) {
    let subject = tool.map_or("the program".to_owned(), text::visible);
    let mut parts = Vec::new();
    if end != End::Exited(0) {
        parts.push(Tone::Bad.paint(format!("{subject} {end}")));
    } else if tool.is_some() {
        parts.push(Tone::Quiet.paint(format!("with {subject}")));
    }
    let [cpu, wall] = [usage.cpu, usage.wall].map(show_time);
    let memory = show_size(usage.memory_bytes);
    let figures = if process::has_lacked_cpu_time() {
        format!("{wall} in all; this system tells neither CPU time nor memory")
    } else {
        format!("{cpu} of CPU time{SEPARATOR}{wall} in all{SEPARATOR}{memory}")
    };
    parts.push(Tone::Quiet.paint(figures));
    // The program's last line may not have ended.
    let gap = if io::stdout().is_terminal() { "\n" } else { "" };
    console.say(format!("{gap}{}", parts.join(SEPARATOR)));
    if end.is_crash() && tool.is_none() && !is_debug_build {
        console.say(format!("{} --debug may show the line", Tone::Caution.paint("hint:")));
    }
}
