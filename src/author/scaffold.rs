//! Makes workspaces and problems. It only ever adds files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::starter::{Facts, Starter, TEMPLATES_FOLDER};
use crate::config::SETTINGS_FILE;
use crate::discover::Workspace;
use crate::language::Language;
use crate::model::Limits;
use crate::units::{MIB, show_number};
use crate::{files, formats, os};

const MAX_ID_CHARACTERS: usize = 60;

const SETTINGS_BEFORE_LANGUAGE: &str =
    "# The language of new solutions. They start as the file of that language in templates/.\n";
const SETTINGS_AFTER_LANGUAGE: &str = r#"
# To change how a language is built:
# [languages.cpp]
# flags = "-O2 -std=c++17 -Wall"
"#;
const CHECKER_COMMENT: &str =
    r#"# checker = "float:1e-6"  # or "tokens", "exact", or a program; "lines" by default"#;

/// Makes a workspace at `root`, and returns the files and folders that were not there before.
pub fn init(root: &Path, starter: &Starter) -> Result<Vec<PathBuf>> {
    let mut made = Vec::new();
    for folder in (Workspace { root: root.to_owned() }).top_folders() {
        if !folder.is_dir() {
            make_folder(&folder)?;
            made.push(folder);
        }
    }
    let language = toml_line("language", &starter.language.name);
    let settings = [SETTINGS_BEFORE_LANGUAGE, &language, SETTINGS_AFTER_LANGUAGE].concat();
    let new_files = [
        (root.join(SETTINGS_FILE), settings.as_bytes()),
        (root.join(TEMPLATES_FOLDER).join(starter.file_name()), &starter.content),
    ];
    for (path, content) in new_files {
        if files::write_new(&path, content)? {
            made.push(path);
        }
    }
    Ok(made)
}

/// Makes a problem with no cases, and returns the path of its solution.
pub fn new_problem(
    workspace: &Workspace,
    id: &str,
    starter: &Starter,
    limits: Limits,
) -> Result<PathBuf> {
    check_new_id(workspace, id)?;
    let facts = Facts { id, name: id, url: "", limits };
    write_problem(&workspace.problem_folder(id), starter, &facts, &toml_line("title", id))
}

pub(super) fn check_new_id(workspace: &Workspace, id: &str) -> Result<()> {
    ensure!(is_valid_id(id), "{id:?} cannot be a problem's id; try `{}`", id_for(id));
    ensure!(!workspace.manifest(id).exists(), "the problem {id} already exists; choose another id");
    Ok(())
}

fn is_valid_id(id: &str) -> bool {
    id.starts_with(char::is_alphanumeric)
        && id.chars().all(|character| character.is_alphanumeric() || "-_.+".contains(character))
        && id.chars().count() <= MAX_ID_CHARACTERS
        && id != "all"
        && os::is_plain_name(id.as_ref())
}

/// An id for a problem with this title: its letters and digits, with a hyphen for anything else.
pub(super) fn id_for(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let id: String = words.join("-").to_lowercase().chars().take(MAX_ID_CHARACTERS).collect();
    match id.trim_end_matches('-') {
        "" | "all" => "problem".to_owned(),
        id if !os::is_plain_name(id.as_ref()) => format!("{id}-problem"),
        id => id.to_owned(),
    }
}

/// Writes a problem's solution and manifest, unless they are there, and returns the solution's path.
/// The manifest starts with `first_lines`.
pub(super) fn write_problem(
    folder: &Path,
    starter: &Starter,
    facts: &Facts,
    first_lines: &str,
) -> Result<PathBuf> {
    let manifest = format!(
        "{first_lines}{}{CHECKER_COMMENT}\n\n{}",
        limit_lines(facts.limits),
        solution_table(&starter.file_name(), Some(starter.language))
    );

    make_folder(&formats::usual_data_folder(folder))?;
    let solution = folder.join(starter.file_name());
    files::write_new(&solution, starter.filled_in(facts).as_slice())?;
    files::write_new(&folder.join(formats::MANIFEST), manifest.as_bytes())?;
    Ok(solution)
}

/// The lines of a manifest that set the time and the memory.
pub(super) fn limit_lines(limits: Limits) -> String {
    let seconds = show_number(limits.time.as_secs_f64(), 3);
    let mebibytes = show_number(limits.memory_bytes as f64 / MIB as f64, 3);
    toml_line("time_limit", &format!("{seconds}s"))
        + &toml_line("memory_limit", &format!("{mebibytes}MiB"))
}

/// The table of a manifest that lists a solution. It names the `language` if the extension alone means
/// another.
pub(super) fn solution_table(file_name: &str, language: Option<&Language>) -> String {
    let mut table = format!("[[solutions]]\n{}", toml_line("source", file_name));
    if let Some(language) = language.filter(|language| language.shebang.is_some()) {
        table += &toml_line("language", &language.name);
    }
    table
}

/// A line of TOML that sets `key` to a string, whatever characters that has.
pub(super) fn toml_line(key: &str, value: &str) -> String {
    format!("{key} = {}\n", toml::Value::from(value))
}

fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| files::cannot_write(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_gives_a_valid_id() {
        let long_title = "x ".repeat(50);
        let long_id = ["x"; 30].join("-");
        let table = [
            ("A. Two Sum (easy)", "a-two-sum-easy"),
            ("../../etc", "etc"),
            ("All", "problem"),
            ("?!", "problem"),
            (&long_title, &long_id),
        ];
        for (title, id) in table {
            assert_eq!(id_for(title), id);
            assert!(is_valid_id(id), "{id}");
        }
    }
}
