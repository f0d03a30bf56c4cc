//! Where text goes: results to standard output, and warnings and live progress to standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::style::{CAUTION, QUIET, paint};
use crate::run::{Event, lock};
use crate::text;

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    failures: usize,
    /// Why standard output could not be written, unless its reader has simply gone.
    fault: Option<io::Error>,
}

pub struct Console {
    state: Mutex<State>,
    is_live: bool,
    /// Set when standard output is kept for a report or a file.
    spares_stdout: bool,
}

impl Console {
    pub fn new(spares_stdout: bool) -> Self {
        let is_live = io::stderr().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        Self { state: Mutex::default(), is_live, spares_stdout }
    }

    fn write(&self, to_stderr: bool, text: &str) {
        let state = &mut *lock(&self.state);
        let text = format!("{text}\n");
        // The colours are removed piece by piece, so gather the pieces into one write.
        let write = || match to_stderr {
            true => write_in_one(io::stderr(), anstream::AutoStream::choice(&io::stderr()), &text),
            false => write_in_one(io::stdout(), anstream::AutoStream::choice(&io::stdout()), &text),
        };
        let written = state.bar.as_ref().map_or_else(write, |bar| bar.suspend(write));
        if let Some(fault) =
            written.err().filter(|fault| !to_stderr && fault.kind() != io::ErrorKind::BrokenPipe)
        {
            state.fault = Some(fault);
        }
    }

    /// Prints lines of text that the caller has made inert.
    pub fn say(&self, text: impl AsRef<str>) {
        self.write(self.spares_stdout, text.as_ref());
    }

    pub fn note(&self, note: impl AsRef<str>) {
        self.say(paint(QUIET, text::visible_lines(note.as_ref())));
    }

    pub fn warn(&self, warning: impl AsRef<str>) {
        self.write(
            true,
            &format!("{} {}", paint(CAUTION, "warning:"), text::visible_lines(warning.as_ref())),
        );
    }

    pub fn error(&self, error: &anyhow::Error) {
        self.rest();
        self.write(
            true,
            &format!(
                "{} {}",
                paint(super::style::BAD, "error:"),
                text::visible_lines(format!("{error:#}"))
            ),
        );
    }

    /// Shows the progress that an event stands for, on a terminal, and prints notes.
    pub fn follow(&self, event: &Event) {
        if let Event::Note(note) = event {
            return self.note(note);
        }
        if !self.is_live {
            return;
        }
        let state = &mut *lock(&self.state);
        match (event, &state.bar) {
            (&Event::Began { activity, steps }, _) => {
                state.bar.take().inspect(ProgressBar::finish_and_clear);
                (state.bar, state.failures) = (Some(progress_bar(activity, steps)), 0);
            }
            (Event::Compiling { source, header }, bar) => {
                let once =
                    header.map(|header| format!(": precompiling <{header}>, only this once"));
                let bar = bar.clone().unwrap_or_else(|| progress_bar("building", None));
                state.bar.insert(bar).set_message(source.label() + &once.unwrap_or_default());
            }
            (&Event::Stepped { failed }, Some(bar)) => {
                bar.inc(1);
                state.failures += usize::from(failed);
                match (bar.length(), failed) {
                    (None, _) => bar.set_message(format!(
                        "{} done, {:.0} a second",
                        bar.position(),
                        bar.per_sec()
                    )),
                    (Some(_), true) => bar.set_message(format!("{} failed", state.failures)),
                    (Some(_), false) => {}
                }
            }
            _ => {}
        }
    }

    /// Takes any progress off the screen.
    pub fn rest(&self) {
        lock(&self.state).bar.take().inspect(ProgressBar::finish_and_clear);
    }

    /// Fails if any results were lost on their way out.
    pub fn finish(&self) -> Result<()> {
        self.rest();
        lock(&self.state)
            .fault
            .take()
            .map_or(Ok(()), Err)
            .context("cannot write to standard output")
    }
}

fn write_in_one(
    mut stream: impl Write,
    colour: anstream::ColorChoice,
    text: &str,
) -> io::Result<()> {
    match colour {
        anstream::ColorChoice::Never => {
            stream.write_all(anstream::adapter::strip_str(text).to_string().as_bytes())
        }
        _ => stream.write_all(text.as_bytes()),
    }
}

fn progress_bar(activity: &str, steps: Option<usize>) -> ProgressBar {
    let (bar, layout) = match steps {
        Some(steps) => (
            ProgressBar::new(steps as u64),
            "{spinner} {prefix} [{bar:24}] {pos}/{len} {elapsed} {wide_msg}",
        ),
        None => (ProgressBar::no_length(), "{spinner} {prefix} {elapsed} {wide_msg}"),
    };
    let style =
        ProgressStyle::with_template(layout).unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = bar.with_style(style.progress_chars("=> ")).with_prefix(activity.to_owned());
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}
