//! Colours. The console removes them again wherever they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::verdict::Verdict;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const EXPECTED: Style = AnsiColor::Green.on_default();
pub const FOUND: Style = AnsiColor::Red.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A verdict's code, three columns wide.
pub fn verdict(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Unchecked => CAUTION,
        Verdict::JudgeError => AnsiColor::Magenta.on_default().bold(),
        _ => BAD,
    };
    paint(style, format_args!("{verdict:<3}"))
}
