//! Where text goes: results to standard output, and warnings and live progress to standard error.

use std::env;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::{Mutex, Once};

use anstream::adapter::strip_str;
use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use super::progress::ProgressLine;
use super::style::Tone;
use crate::run::{Activity, Event, TimeLimitNote};
use crate::sync::lock;
use crate::units::{show_number, show_time};
use crate::{os, process, text};

/// No more than this is read of the reply to a question.
const MAX_REPLY_BYTES: usize = 64;

pub struct Console {
    state: Mutex<State>,
    /// Whether standard error is a terminal that can show progress.
    shows_progress: bool,
    /// Where results go. That is standard error if standard output is kept for a report or a file.
    results: Stream,
}

#[derive(Default)]
struct State {
    progress: Option<ProgressLine>,
    /// Why standard output could not be written, if it could not.
    stdout_error: Option<io::Error>,
    /// For a console that prints nothing, all that it has been given, with its colours.
    collected: Option<String>,
    warnings_collected: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Stdout,
    Stderr,
}

impl Console {
    pub fn new(stdout_is_taken: bool) -> Self {
        let is_dumb = env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
        Self {
            state: Mutex::default(),
            shows_progress: io::stderr().is_terminal() && !is_dumb,
            results: if stdout_is_taken { Stream::Stderr } else { Stream::Stdout },
        }
    }

    /// A console that collects its text for a screen to show.
    pub fn collecting() -> Self {
        let state = State { collected: Some(String::new()), ..State::default() };
        Self { state: Mutex::new(state), shows_progress: false, results: Stream::Stdout }
    }

    pub(super) fn take_collected(&self) -> String {
        let mut state = lock(&self.state);
        state.warnings_collected = 0;
        state.collected.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn warnings_collected(&self) -> usize {
        lock(&self.state).warnings_collected
    }

    /// Prints lines that the caller has made inert.
    pub(super) fn say(&self, text: impl AsRef<str>) {
        self.write(self.results, text.as_ref());
    }

    /// Prints something of lesser importance among the results.
    pub(super) fn note(&self, note: impl AsRef<str>) {
        self.say(Tone::Quiet.paint(text::visible_lines(note.as_ref())));
    }

    pub fn warn(&self, warning: impl AsRef<str>) {
        lock(&self.state).warnings_collected += 1;
        let label = Tone::Caution.paint("warning:");
        self.write(Stream::Stderr, &format!("{label} {}", text::visible_lines(warning.as_ref())));
    }

    pub fn warn_of_all(&self, warnings: &[String]) {
        for warning in warnings {
            self.warn(warning);
        }
    }

    /// Says so if any program has been run whose CPU time the system did not tell, unless that has
    /// been said already. Returns the warning if it applies.
    pub fn warn_of_missing_cpu_time(&self) -> Option<String> {
        static HAS_WARNED: Once = Once::new();
        const WARNING: &str = "this system does not tell how much CPU time a program uses, so wall time stands for it";
        if !process::has_lacked_cpu_time() {
            return None;
        }
        HAS_WARNED.call_once(|| self.warn(WARNING));
        Some(WARNING.to_owned())
    }

    /// Prints an error, with all its causes if it has any.
    pub fn error(&self, error: impl std::fmt::Display) {
        self.clear_progress();
        let message = text::visible_lines(format!("{error:#}"));
        self.write(Stream::Stderr, &format!("{} {message}", Tone::Bad.paint("error:")));
    }

    /// Asks a question whose answer is yes or no. Anything but a yes is a no.
    pub(super) fn confirm(&self, question: &str) -> Result<bool> {
        write!(io::stderr(), "{question} [y/N] ")?;
        // Nothing after the first line is read, since another program may have questions too.
        let mut input = os::unbuffered_stdin()?;
        let mut reply = Vec::new();
        let mut byte = [0];
        while reply.len() < MAX_REPLY_BYTES && input.read(&mut byte)? == 1 && byte != *b"\n" {
            reply.push(byte[0].to_ascii_lowercase());
        }
        let has_echoed_line_end = byte == *b"\n" && input.is_terminal();
        if !has_echoed_line_end {
            writeln!(io::stderr())?;
        }
        Ok(matches!(reply.trim_ascii(), b"y" | b"yes"))
    }

    /// Shows what an event says about a session's work. The results of solutions are for a
    /// [`RunView`](super::RunView) to show.
    pub fn follow(&self, event: &Event) {
        match event {
            Event::TimeLimitSettled { problem, note } => {
                self.note(format!("{problem}: {}", describe_time_limit(note)));
            }
            Event::ReferenceTooSlow { size, max_size } => self.note(format!(
                "the reference is too slow at size {size}; staying at {max_size} and below"
            )),
            Event::Began { .. } | Event::Stepped { .. } | Event::Compiling { .. } => {
                if self.shows_progress {
                    update_progress(&mut lock(&self.state).progress, event);
                }
            }
            Event::CaseJudged(_) | Event::Judged(_) => {}
        }
    }

    pub fn clear_progress(&self) {
        lock(&self.state).progress = None;
    }

    /// Fails if any results were lost on their way out.
    pub fn finish(&self) -> Result<()> {
        self.clear_progress();
        match lock(&self.state).stdout_error.take() {
            Some(error) => stdout_result(Err(error)),
            None => Ok(()),
        }
    }

    fn write(&self, stream: Stream, text: &str) {
        let mut state = lock(&self.state);
        if let Some(collected) = &mut state.collected {
            return collected.extend([text, "\n"]);
        }
        let written = match &state.progress {
            Some(progress) => progress.hidden_during(|| stream.write_line(text)),
            None => stream.write_line(text),
        };
        if stream == Stream::Stdout
            && let Err(error) = written
        {
            state.stdout_error = Some(error);
        }
    }
}

impl Stream {
    /// Writes a line in one call, without its colours unless the stream takes them.
    fn write_line(self, text: &str) -> io::Result<()> {
        match self {
            Self::Stdout => write_line_to(io::stdout(), text),
            Self::Stderr => write_line_to(io::stderr(), text),
        }
    }
}

fn write_line_to(mut stream: impl RawStream + AsLockedWrite, text: &str) -> io::Result<()> {
    match AutoStream::choice(&stream) {
        ColorChoice::Never => stream.write_all(format!("{}\n", strip_str(text)).as_bytes()),
        // This also turns on the colours of a console of Windows.
        colours => AutoStream::new(stream, colours).write_all(format!("{text}\n").as_bytes()),
    }
}

/// Writes a report, a bundle or a script to standard output, byte for byte.
pub fn write_to_stdout(bytes: &[u8]) -> Result<()> {
    stdout_result(io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()))
}

/// A reader that has gone away, as `head` does, has had all that it wanted. That is no error.
fn stdout_result(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

fn update_progress(progress: &mut Option<ProgressLine>, event: &Event) {
    match event {
        Event::Began { activity, steps } => {
            // The old line has to leave the screen before the new one is drawn.
            *progress = None;
            *progress = Some(ProgressLine::new(*activity, *steps));
        }
        Event::Compiling { source, header } => {
            let line = progress.get_or_insert_with(|| ProgressLine::new(Activity::Building, None));
            line.show_compiler(source, header.as_deref());
        }
        Event::Stepped { failed } => {
            if let Some(line) = progress {
                line.step(*failed);
            }
        }
        _ => {}
    }
}

fn describe_time_limit(note: &TimeLimitNote) -> String {
    match note {
        TimeLimitNote::Default(limit) => format!(
            "no accepted solution can be run to derive a time limit; using {}",
            show_time(*limit)
        ),
        TimeLimitNote::Derived { limit, slowest, factor, too_tight } => {
            let mut sentence = format!(
                "the time limit is {}, from the slowest accepted run ({}) × {}",
                show_time(*limit),
                show_time(*slowest),
                show_number(*factor, 2)
            );
            if let Some(suggested) = too_tight {
                let time = show_time(suggested.time);
                sentence += &format!(", since {}'s {time} is too tight here", suggested.system);
            }
            sentence
        }
    }
}
