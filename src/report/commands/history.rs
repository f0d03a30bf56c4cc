//! What `judge history` prints.

use std::path::Path;

use crate::report::console::Console;
use crate::report::grid::{align_right, grid};
use crate::report::score_words::show_relative;
use crate::report::style::{Tone, show_date};
use crate::results::PastRun;
use crate::scores::{Listing, RecordedRun};
use crate::text::{self, count_of};
use crate::units::show_score;

const TITLES: [&str; 8] =
    ["run", "time", "problem", "solution", "passed", "total", "relative", "note"];
/// The columns that hold numbers.
const NUMBER_COLUMNS: [usize; 4] = [0, 4, 5, 6];

pub fn listing(console: &Console, listing: &Listing) {
    console.warn_of_all(&listing.warnings);
    if listing.has_more {
        console.note("  … --all shows earlier runs");
    }
    table(console, &listing.runs);
}

/// One run's `line`, and the names of its files.
pub fn run(console: &Console, run: &RecordedRun, line: PastRun) {
    table(console, &[line]);
    if run.sources.is_empty() {
        return;
    }
    console.say("");
    console.note("--source prints the first of its files, and --file NAME any other:");
    for source in &run.sources {
        console.say(format!("  {}", text::visible(&source.name)));
    }
}

pub fn copied_best_outputs(console: &Console, count: usize, folder: &Path) {
    console.say(format!("Wrote {} to {}", count_of(count, "best output"), text::path(folder)));
}

fn table(console: &Console, runs: &[PastRun]) {
    let mut rows = vec![Vec::from(TITLES.map(|title| Tone::Quiet.paint(title)))];
    rows.extend(runs.iter().map(row));
    align_right(&mut rows, &NUMBER_COLUMNS);
    console.say(grid(&rows));
}

fn row(run: &PastRun) -> Vec<String> {
    let tone = if run.passed < run.cases { Tone::Bad } else { Tone::Plain };
    let remarks = [run.note.as_str(), &run.options].join("  ");
    vec![
        run.run.to_string(),
        show_date(run.time),
        text::visible(&run.problem),
        text::visible(&run.solution),
        tone.paint(format_args!("{}/{}", run.passed, run.cases)),
        show_score(run.score),
        Tone::Strong.paint(show_relative(run.relative)),
        text::visible(remarks.trim()),
    ]
}
