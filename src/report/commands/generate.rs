//! What `judge gen` prints, and what other commands say of the cases that they have generated.

use crate::author::generate::{Generated, GeneratedCase, repeated_cases};
use crate::generation::Provided;
use crate::model::Problem;
use crate::report::console::Console;
use crate::report::style::{SEPARATOR, Tone, nonzero_counts};
use crate::text;

/// Sums up what came of a problem's recipes.
pub fn generated(console: &Console, problem: &Problem, results: &[GeneratedCase]) {
    let differing = cases_that_are(Generated::Differing, results);
    let counts = nonzero_counts(&[
        (cases_that_are(Generated::New, results).len(), "new"),
        (cases_that_are(Generated::Unchanged, results).len(), "unchanged"),
        (cases_that_are(Generated::Replaced, results).len(), "replaced"),
        (differing.len(), "differing"),
    ]);
    let id = Tone::Strong.paint(text::visible(&problem.id));
    console.say(format!("{id}  {}", counts.join(SEPARATOR)));
    if !differing.is_empty() {
        console.warn(format!(
            "the files of {} differ from what is generated now, and were kept; --replace replaces \
             them",
            text::some_of(&differing)
        ));
    }
    let repeated = repeated_cases(results);
    if !repeated.is_empty() {
        console.warn(format!(
            "the generator printed an earlier case's input again for {}; it should seed its random \
             numbers with the seed that it gets as an argument",
            text::some_of(&repeated)
        ));
    }
}

/// Says what had to be generated before a problem's cases could be used.
pub fn provided(console: &Console, Provided { problem, made, outdated }: &Provided) {
    console.clear_progress();
    if !outdated.is_empty() {
        console.warn(format!(
            "{problem}: the files of {} do not have the hashes that the problem states, so they are \
             not used; `judge gen --replace` renews them",
            text::some_of(outdated)
        ));
    }
    if *made > 0 {
        console.note(format!("{problem}: generated {}", text::count_of(*made, "case")));
    }
}

fn cases_that_are(kind: Generated, results: &[GeneratedCase]) -> Vec<&str> {
    let alike = results.iter().filter(|result| result.state == kind);
    alike.map(|result| result.name.as_str()).collect()
}
