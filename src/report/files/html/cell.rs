//! One solution on one case: its verdict, its time and memory as bars, and why it failed.

use maud::{Markup, html};

use crate::model::Verdict;
use crate::report::changes;
use crate::report::explanation::{Explanation, Line, Span, plain_text};
use crate::report::score_words::{show_change, show_relative};
use crate::report::style::{SEPARATOR, Tone};
use crate::results::{CaseChange, CaseResult, Measurement, ScorePair, Standing, Summary};
use crate::units::{show_kib, show_ms, show_number, show_score};

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub summary: &'a Summary,
    pub result: &'a CaseResult,
    /// How the case stands to an earlier run, if it was compared with one.
    pub change: Option<&'a CaseChange>,
}

/// A time or an amount of memory, as a bar shows it.
struct Amount {
    label: String,
    /// Its share of the limit.
    percent: String,
}

/// The class that gives a verdict of this solution its colour.
pub fn class_of_verdict(verdict: Verdict, summary: &Summary) -> &'static str {
    match verdict {
        Verdict::Accepted => "good",
        Verdict::Unchecked => "unsure",
        _ if summary.as_expected => "foreseen",
        _ => "bad",
    }
}

impl Cell<'_> {
    /// Whether it stays in view when the reader asks for only surprises and changes.
    pub fn is_notable(&self) -> bool {
        let verdict = self.result.verdict;
        let is_surprise = verdict.is_failure() && !self.summary.as_expected;
        let has_changed = self.change.is_some_and(|change| !change.changes.is_empty());
        is_surprise || has_changed || self.moved_score().is_some() || verdict == Verdict::Unchecked
    }

    pub fn markup(&self) -> Markup {
        let verdict = self.result.verdict;
        // A comparison has run the case several times, so its figures are the better ones.
        let now = self.change.map_or(self.result.measurement(), |change| change.after);
        let before = self.change.map(|change| change.before);
        html! {
            div.cell {
                b class=(class_of_verdict(verdict, self.summary)) { (verdict.code()) }
                (bar("time", self.time(now), before.map(|before| self.time(before))))
                (bar("memory", self.memory(now), before.map(|before| self.memory(before))))
            }
            @if let Some(score) = self.describe_score() { div { (score) } }
            @if let Some(change) = self.change { (list_of_changes(change)) }
            @if verdict != Verdict::Accepted { (folded(&Explanation::of_result(self.result))) }
        }
    }

    fn describe_score(&self) -> Option<String> {
        let mut words = format!("score {}", show_score(self.result.score_number()?));
        if let Some(Standing { best: Some(best), relative, .. }) = self.result.standing {
            words += &format!("{SEPARATOR}{} of {}", show_relative(relative), show_score(best));
        }
        if let Some(pair) = self.moved_score() {
            words += &format!(
                "{SEPARATOR}{} from {}",
                show_change(pair.change()),
                show_score(pair.before)
            );
        }
        Some(words)
    }

    fn moved_score(&self) -> Option<ScorePair> {
        self.change?.score.filter(|pair| pair.has_moved())
    }

    fn time(&self, Measurement { cpu_ms, .. }: Measurement) -> Amount {
        Amount { label: show_ms(cpu_ms), percent: percent(cpu_ms, self.result.time_limit_ms) }
    }

    fn memory(&self, Measurement { memory_kib, .. }: Measurement) -> Amount {
        let percent = percent(memory_kib as f64, self.result.memory_limit_kib as f64);
        Amount { label: show_kib(memory_kib), percent }
    }
}

/// A limit of zero is one that the report does not give, and the bar then stays empty.
fn percent(value: f64, limit: f64) -> String {
    let share = if limit > 0.0 { (value / limit).clamp(0.0, 1.0) } else { 0.0 };
    show_number(100.0 * share, 1)
}

fn bar(class: &str, now: Amount, before: Option<Amount>) -> Markup {
    html! {
        div class={ "bar " (class) } {
            i style={ "width:" (now.percent) "%" } {}
            @if let Some(before) = &before { u style={ "width:" (before.percent) "%" } {} }
            span {
                @if let Some(before) = &before { small { (before.label) " →" } " " }
                (now.label)
            }
        }
    }
}

fn list_of_changes(change: &CaseChange) -> Markup {
    html! {
        @for &kind in &change.changes {
            @let class = if kind.is_regression() { "change bad" } else { "change unsure" };
            div class=(class) { (changes::describe(change, kind)) }
        }
    }
}

/// An explanation of which only the first line shows until it is clicked.
fn folded(explanation: &Explanation) -> Markup {
    html! {
        @if let Some((first, rest)) = explanation.lines.split_first() {
            details {
                summary { (plain_text(first)) }
                (block(rest))
            }
        }
    }
}

/// A whole explanation.
pub fn explanation_block(explanation: &Explanation) -> Markup {
    block(&explanation.lines)
}

fn block(lines: &[Line]) -> Markup {
    html! {
        pre {
            @for line in lines {
                @for span in line { (coloured(span)) }
                "\n"
            }
        }
    }
}

fn coloured(Span { tone, text }: &Span) -> Markup {
    match tone {
        Tone::Expected => html! { span.expected { (text) } },
        Tone::Found => html! { span.found { (text) } },
        _ => html! { (text) },
    }
}
