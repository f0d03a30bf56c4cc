//! What `judge init` and `judge new` print.

use std::path::{Path, PathBuf};

use crate::discover::Workspace;
use crate::report::console::Console;
use crate::text;

pub fn made_workspace(console: &Console, made: &[PathBuf]) {
    if made.is_empty() {
        console.say("This is a workspace already.");
    } else {
        let names: Vec<String> = made.iter().map(|path| text::path(path)).collect();
        console.say(format!("Made {}", names.join(", ")));
    }
    console.note(
        "Next, in that folder: `judge new ID`, or `judge listen` to take problems from the browser.",
    );
}

pub fn made_problem(console: &Console, workspace: &Workspace, id: &str, solution: &Path) {
    let data_folder = text::path(&workspace.data_folder(id));
    console.say(format!("Made {}", text::path(solution)));
    console
        .note(format!("Put cases such as 1.in and 1.ans in {data_folder}, then: judge run {id}"));
}

pub fn made_full_problem(console: &Console, id: &str, made: &[PathBuf]) {
    for path in made {
        console.say(format!("Made {}", text::path(path)));
    }
    console.note(format!("Change them into your own problem, then: judge verify {id} --strict"));
}
