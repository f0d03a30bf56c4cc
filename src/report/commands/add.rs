//! What `judge add` prints.

use std::path::Path;

use crate::author::add::Added;
use crate::os::END_OF_INPUT_KEY;
use crate::report::console::Console;
use crate::text;

pub const NOTHING_ADDED: &str = "The input was left empty, so nothing was added.";

pub fn ask_for_input(console: &Console) {
    console
        .note(format!("Type or paste the input, then press {END_OF_INPUT_KEY} on an empty line."));
}

pub fn ask_for_answer(console: &Console) {
    console.note(format!(
        "Now the answer, and {END_OF_INPUT_KEY} again. Leave it empty if you have none."
    ));
}

pub fn added(console: &Console, added: &Added, needs_answer: bool) {
    console.say(describe(added));
    if added.answer.is_none() && needs_answer {
        console
            .note("It has no answer, so a run only shows its output; `judge accept` records one.");
    }
}

pub fn describe(added: &Added) -> String {
    let paths: Vec<String> =
        [&added.input].into_iter().chain(&added.answer).map(|it| text::path(it)).collect();
    format!("Added the case {}: {}", text::visible(&added.name), paths.join(" and "))
}

pub fn describe_answer(path: &Path) -> String {
    format!("Saved the answer as {}", text::path(path))
}
