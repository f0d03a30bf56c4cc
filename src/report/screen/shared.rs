//! The screen as its two users see it: the run, which updates it, and the loop that reads keys.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ratatui::crossterm::event::{self, Event as Input};

use super::display::Display;
use super::draw::draw;
use super::keys::Request;
use super::state::State;
use crate::discover::Target;
use crate::model::Submission;
use crate::report::console::Console;
use crate::report::progress;
use crate::report::score_words::show_relative;
use crate::report::style::{SEPARATOR, Tone};
use crate::report::terminal::last_line;
use crate::results::{Conclusion, Outcome, Report, Summary};
use crate::run::Event;
use crate::sync::lock;
use crate::units::show_score;
use crate::{process, text};

/// Results may come by the thousand, so they are drawn at most this often.
const FRAME_INTERVAL: Duration = Duration::from_millis(50);

pub struct Screen {
    inner: Mutex<Inner>,
    /// What the run would print goes here, and becomes the report.
    pub console: Console,
}

#[derive(Default)]
struct Inner {
    state: State,
    /// There is none while another program has the terminal.
    display: Option<Display>,
    /// When a result of the present run was last drawn, if one has been.
    result_drawn_at: Option<Instant>,
    has_undrawn_results: bool,
}

impl Inner {
    fn draw(&mut self) {
        self.has_undrawn_results = false;
        if let Some(display) = &mut self.display {
            display.draw(|frame| draw(frame, &mut self.state));
        }
    }
}

/// For the loop that reads keys.
impl Screen {
    pub fn open() -> Result<Self> {
        let inner = Inner { display: Some(take_terminal()?), ..Inner::default() };
        Ok(Self { inner: Mutex::new(inner), console: Console::collecting() })
    }

    /// Gives the terminal back, and leaves the last report on it.
    pub fn close(self, console: &Console) {
        let mut inner = lock(&self.inner);
        inner.display = None;
        console.say(inner.state.report.trim_end());
    }

    /// Waits a moment for a key, and returns what it asks of the caller, if anything.
    pub fn next_request(&self) -> Result<Option<Request>> {
        // While judge was stopped, a shell may have changed the terminal.
        if process::was_continued() {
            self.step_aside(|| {})?;
        }
        let has_input = event::poll(FRAME_INTERVAL).context("cannot read from the terminal")?;
        let input = if has_input { Some(event::read()?) } else { None };
        let mut inner = lock(&self.inner);
        let request = match input {
            Some(Input::Key(key)) if key.is_press() => inner.state.press(key),
            _ => None,
        };
        // Drawing also adapts to a new size.
        if has_input || inner.has_undrawn_results {
            inner.draw();
        }
        Ok(request)
    }

    /// Leaves the terminal to `work`, which may start an editor.
    pub fn step_aside<R>(&self, work: impl FnOnce() -> R) -> Result<R> {
        lock(&self.inner).display = None;
        let result = work();
        let mut inner = lock(&self.inner);
        inner.display = Some(take_terminal()?);
        inner.draw();
        Ok(result)
    }

    /// Says what has come of a request.
    pub fn tell(&self, outcome: Result<String>) {
        self.update(|state| {
            state.notice = match outcome {
                Ok(notice) => text::visible(notice),
                Err(error) => {
                    format!("{} {}", Tone::Bad.paint("error:"), text::visible(format!("{error:#}")))
                }
            };
        });
    }

    /// Selects the case with this `input` as soon as a run has it.
    pub fn select_later(&self, input: PathBuf) {
        lock(&self.inner).state.choose_later(input);
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut inner = lock(&self.inner);
        change(&mut inner.state);
        inner.draw();
    }
}

/// For the run, in the order in which it calls them.
impl Screen {
    pub fn begin_run(&self, is_debug: bool, is_local: bool) {
        self.console.take_collected();
        lock(&self.inner).result_drawn_at = None;
        self.update(|state| {
            (state.is_debug, state.is_local) = (is_debug, is_local);
            state.status = Tone::Caution.paint("starting…");
            state.cases.outdate();
            state.has_listed_cases = false;
            // The question was about an output that this run will replace.
            if state.to_replace.take().is_some() {
                state.notice.clear();
            }
        });
    }

    pub fn list_cases(&self, targets: &[Target], submissions: &[Submission]) {
        let state = &mut lock(&self.inner).state;
        let cases = std::mem::take(&mut state.cases).for_next_run(targets, submissions);
        state.set_cases(cases);
    }

    pub fn follow(&self, event: &Event) {
        match event {
            Event::Began { activity, .. } => {
                self.update(|state| {
                    state.status = Tone::Caution.paint(format!("{}…", progress::name_of(*activity)))
                });
            }
            Event::CaseJudged(result) => {
                let mut inner = lock(&self.inner);
                inner.state.record(result);
                inner.has_undrawn_results = true;
                if result.has_run()
                    && inner.result_drawn_at.is_none_or(|time| time.elapsed() > FRAME_INTERVAL)
                {
                    inner.result_drawn_at = Some(Instant::now());
                    inner.draw();
                }
            }
            _ => {}
        }
    }

    pub fn conclude(&self, report: &Report, conclusion: &Conclusion) {
        let state = &mut lock(&self.inner).state;
        let of_solutions =
            report.solutions.iter().map(|it| it.compiler_warnings.len() + it.warnings.len());
        state.warning_count = self.console.warnings_collected() + of_solutions.sum::<usize>();
        state.status = last_line(&with_unchanged_cases(conclusion), None);
        if let [Summary { score: Some(score), relative: Some(relative), .. }] = report.solutions[..]
        {
            let relative = show_relative(relative);
            state.status += &format!("{SEPARATOR}score {} ({relative})", show_score(score));
        }
    }

    /// Shows the report of a run that was not cancelled, or the `error` that it has ended with.
    pub fn end_run(&self, error: Option<anyhow::Error>) {
        if let Some(error) = error {
            self.console.error(error);
            lock(&self.inner).state.status = Tone::Bad.paint("Could not judge");
        }
        self.update(|state| state.end_run(self.console.take_collected()));
    }
}

/// The list still shows the cases that were skipped as unchanged, so the title counts them like the rest.
fn with_unchanged_cases(conclusion: &Conclusion) -> Conclusion {
    let Conclusion { mut outcome, mut counts } = *conclusion;
    counts.cases_checked += std::mem::take(&mut counts.cases_unchanged);
    if outcome == Outcome::Unchanged {
        outcome = Outcome::Passed;
    }
    Conclusion { outcome, counts }
}

fn take_terminal() -> Result<Display> {
    Display::take().context("cannot use the terminal as a full screen")
}
