//! One case's result, in full.

use super::style::{self, CAUTION, EXPECTED, FOUND, QUIET, STRONG, paint};
use crate::run::{CaseResult, Details};
use crate::text;
use crate::units::{KIB, show_ms, show_size};
use crate::verdict::Verdict;

/// Its verdict, name, time and memory.
pub fn headline(result: &CaseResult) -> String {
    let usage =
        format!("{}, {}", show_ms(result.cpu_ms), show_size(result.memory_kib.saturating_mul(KIB)));
    let usage =
        if result.wall_ms > 0.0 { format!("  {}", paint(QUIET, usage)) } else { String::new() };
    format!(
        "{} {}{usage}",
        style::verdict(result.verdict),
        paint(STRONG, text::visible(&result.case))
    )
}

/// Its headline and the first line of its message.
pub fn brief(result: &CaseResult) -> String {
    let message = result.message.lines().next().filter(|_| result.verdict != Verdict::Accepted);
    headline(result)
        + &message
            .map(|line| format!("  {}", text::clip(&text::visible(line), 80)))
            .unwrap_or_default()
}

/// Lines under a label, with a rule down their side.
pub fn labelled(label: &str, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .map(|(label, line)| format!("{} {line}", paint(QUIET, format_args!("{label:<6} │"))))
        .collect()
}

pub fn inert(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(text::visible)
}

/// All that is known of why it got its verdict, a line at a time.
pub fn explanation(message: &str, details: Option<&Details>) -> Vec<String> {
    let mut lines: Vec<String> = text::visible_lines(message).lines().map(str::to_owned).collect();
    let Some(details) = details else { return lines };
    let width = details.diff.iter().map(|line| line.number.to_string().len()).max().unwrap_or(0);
    let diff = details.diff.iter().map(|line| {
        let (style, sign) = match line.sign {
            '-' => (EXPECTED, '-'),
            '+' => (FOUND, '+'),
            _ => (anstyle::Style::new(), ' '),
        };
        format!(
            "{} {}",
            paint(QUIET, format_args!("{:>width$}", line.number)),
            paint(style, format_args!("{sign} {}", text::visible(&line.text)))
        )
    });
    lines.extend(labelled("at", inert(&details.crash)));
    lines.extend(labelled("input", inert(&details.input)));
    lines.extend(labelled("diff", diff));
    lines.extend(labelled("talk", inert(&details.conversation)));
    lines.extend(labelled("output", inert(&details.output)));
    lines.extend(labelled("stderr", inert(&details.stderr)));
    lines.extend(
        details
            .hints
            .iter()
            .map(|hint| format!("{} {}", paint(CAUTION, "hint:"), text::visible(hint))),
    );
    lines
}

/// [`explanation`] as a block of text, indented by `indent` spaces.
pub fn describe(message: &str, details: Option<&Details>, indent: usize) -> String {
    let lines =
        explanation(message, details).into_iter().map(|line| format!("{:indent$}{line}", ""));
    lines.collect::<Vec<_>>().join("\n")
}

/// [`explanation`] without colours, for a file.
pub fn plain(result: &CaseResult) -> String {
    anstream::adapter::strip_str(&describe(&result.message, result.details.as_deref(), 0))
        .to_string()
}
