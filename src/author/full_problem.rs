//! The small working problem that `judge new --full` writes, for a setter to turn into their own.
//!
//! Its files are in `full_problem/`. Its own programs are in Python, which needs no other library.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::scaffold::{check_new_id, limit_lines, solution_table, toml_line};
use crate::discover::Workspace;
use crate::language::Language;
use crate::model::Limits;
use crate::{files, text};

/// The keys that follow the title and the limits, and then the tables that follow the right solution.
const SETTINGS: &str = include_str!("full_problem/problem.toml");
const STATEMENT: &str = include_str!("full_problem/statement.md");
const PROGRAMS: [(&str, &str); 4] = [
    ("validator.py", include_str!("full_problem/validator.py")),
    ("generator.py", include_str!("full_problem/generator.py")),
    ("checker.py", include_str!("full_problem/checker.py")),
    ("wrong.py", include_str!("full_problem/wrong.py")),
];
/// The right solution for each usual extension. The first also serves for any other language.
const SOLUTIONS: [(&str, &str); 8] = [
    ("py", include_str!("full_problem/solution.py")),
    ("c", include_str!("full_problem/solution.c.txt")),
    ("cpp", include_str!("full_problem/solution.cpp.txt")),
    ("go", include_str!("full_problem/solution.go.txt")),
    ("java", include_str!("full_problem/solution.java.txt")),
    ("js", include_str!("full_problem/solution.js.txt")),
    ("kt", include_str!("full_problem/solution.kt.txt")),
    ("rs", include_str!("full_problem/solution.rs.txt")),
];
const TEST_FILES: [(&str, &str); 4] = [
    ("sample/1.in", "4\n3 7 -2 7\n"),
    ("sample/1.ans", "2\n"),
    ("secret/single.in", "1\n-1000000000\n"),
    ("secret/single.ans", "1\n"),
];

/// Makes the problem with its right solution in `language`, and returns the paths of its files.
/// If any of them is there already, it makes none.
pub fn new_full_problem(
    workspace: &Workspace,
    id: &str,
    language: &Language,
    limits: Limits,
) -> Result<Vec<PathBuf>> {
    check_new_id(workspace, id)?;
    let own = SOLUTIONS.iter().find(|(extension, _)| *extension == language.extensions[0]);
    let (extension, solution) = own.unwrap_or(&SOLUTIONS[0]);
    let solution_name = format!("solution.{extension}");
    let (keys, tables) = SETTINGS.split_once("\n\n").expect("a blank line follows the keys");
    let manifest = format!(
        "{}{}{keys}\n\n{}\n{tables}",
        toml_line("title", id),
        limit_lines(limits),
        solution_table(&solution_name, own.map(|_| language))
    );
    let statement = format!("# {id}\n\n{STATEMENT}");

    let (folder, data_folder) = (workspace.problem_folder(id), workspace.data_folder(id));
    let mut new_files = vec![(folder.join("statement.md"), statement.as_str())];
    new_files.push((folder.join(solution_name), solution));
    new_files.extend(PROGRAMS.map(|(name, content)| (folder.join(name), content)));
    new_files.extend(TEST_FILES.map(|(name, content)| (data_folder.join(name), content)));
    new_files.push((workspace.manifest(id), &manifest));
    for (path, _) in &new_files {
        ensure!(
            !path.exists(),
            "{} already exists; move it, or choose another id",
            text::path(path)
        );
    }
    for (path, content) in &new_files {
        files::write_new(path, content.as_bytes())?;
    }
    Ok(new_files.into_iter().map(|(path, _)| path).collect())
}
