//! What a comparison with an earlier version found.

use super::style::{BAD, CAUTION, GOOD, QUIET, STRONG, paint};
use super::tables;
use crate::run::{Change, Comparison, Kind};
use crate::text::{self, count_of};
use crate::units::{KIB, show_ms, show_size};

/// How many cases are listed for each kind of change.
const LISTED: usize = 10;

/// The figures behind one kind of change.
pub fn figures(change: &Change, kind: Kind) -> String {
    let (before, after) = (change.before, change.after);
    match kind {
        Kind::NewlyFailing | Kind::NewlyFixed => format!("{} → {}", before.verdict, after.verdict),
        Kind::Hungrier => {
            let [old, new] =
                [before, after].map(|side| show_size(side.memory_kib.saturating_mul(KIB)));
            format!(
                "{old} → {new}, {:.2}×",
                after.memory_kib as f64 / before.memory_kib.max(1) as f64
            )
        }
        Kind::Slower | Kind::Faster | Kind::Unclear => {
            format!(
                "{} → {}, {:.2}× over {}",
                show_ms(before.cpu_ms),
                show_ms(after.cpu_ms),
                change.ratio,
                count_of(change.runs, "run")
            )
        }
    }
}

pub fn describe(comparison: &Comparison, verbose: bool) -> String {
    let mut found: Vec<(Kind, &Change)> = comparison
        .cases
        .iter()
        .flat_map(|case| case.changes.iter().map(move |&kind| (kind, case)))
        .collect();
    found.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.ratio.ln().abs().total_cmp(&a.1.ratio.ln().abs())));
    let (mut rows, mut counts) = (Vec::new(), Vec::new());
    for group in found.chunk_by(|a, b| a.0 == b.0) {
        let kind = group[0].0;
        let style = if kind.is_regression() {
            BAD
        } else if kind == Kind::Unclear {
            CAUTION
        } else {
            GOOD
        };
        counts.push(paint(style, format_args!("{} {}", group.len(), kind.label())));
        let shown = if verbose { group.len() } else { LISTED };
        rows.extend(group.iter().take(shown).map(|(_, change)| {
            let name = text::visible(format!("{}/{}", change.problem, change.solution));
            vec![
                paint(style, kind.label()),
                name,
                text::visible(&change.case),
                figures(change, kind),
            ]
        }));
        rows.extend(
            (group.len() > shown)
                .then(|| vec![paint(QUIET, format_args!("… {} more", group.len() - shown))]),
        );
    }
    counts.push(format!(
        "{} unchanged",
        comparison.cases.iter().filter(|case| case.changes.is_empty()).count()
    ));
    let mut text = format!(
        "{}  {}",
        paint(STRONG, format_args!("Against {}", text::visible(&comparison.against))),
        counts.join(" · ")
    );
    if !rows.is_empty() {
        text += &format!("\n{}", tables::grid(&rows));
    }
    if found.iter().any(|(kind, _)| *kind == Kind::Unclear) {
        text += &format!(
            "\n  {}",
            paint(QUIET, "Give it a larger --budget, or fewer cases with --case.")
        );
    }
    text
}
