//! What each piece of text is for, and the colour that this gives it in a terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use chrono::{DateTime, FixedOffset};

use crate::model::Verdict;
use crate::units::show_number;

/// This stands between the facts of one line.
pub const SEPARATOR: &str = " · ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Strong,
    Quiet,
    Good,
    Caution,
    Bad,
    /// For a fault of the problem or the harness, which should not look like a solution's.
    JudgeError,
    /// In a diff, a line of the answer.
    Expected,
    /// In a diff, a line of the output.
    Found,
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            Verdict::Unchecked => Self::Caution,
            Verdict::JudgeError => Self::JudgeError,
            _ => Self::Bad,
        }
    }

    /// `text` in this tone's colour. The console removes colours wherever they are not wanted.
    pub fn paint(self, text: impl Display) -> String {
        let style = self.terminal_style();
        format!("{style}{text}{style:#}")
    }

    pub fn terminal_style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Quiet => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Caution => AnsiColor::Yellow.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::JudgeError => AnsiColor::Magenta.on_default().bold(),
            Self::Expected => AnsiColor::Green.on_default(),
            Self::Found => AnsiColor::Red.on_default(),
        }
    }
}

/// A verdict's code in its own colour, three columns wide.
pub fn paint_verdict(verdict: Verdict) -> String {
    Tone::of(verdict).paint(format_args!("{verdict:<3}"))
}

/// A time to the minute, as the clock showed it where it was taken.
pub fn show_date(time: DateTime<FixedOffset>) -> String {
    time.format("%Y-%m-%d %H:%M").to_string()
}

pub fn describe_time_factor(factor: f64) -> String {
    format!("time limit × {}", show_number(factor, 2))
}

/// Each count with its label, as in "2 unchanged". Counts of zero are left out.
pub fn nonzero_counts(counts: &[(usize, &str)]) -> Vec<String> {
    let nonzero = counts.iter().filter(|(count, _)| *count > 0);
    nonzero.map(|(count, label)| format!("{count} {label}")).collect()
}
