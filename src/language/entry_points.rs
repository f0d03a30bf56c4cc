//! Finds the files of a folder that each start a program.
//!
//! In a compiled language that is a file that defines `main`. A script has no such mark, so it is one
//! that no other file uses.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::definition::Language;
use super::dependencies::{self, Script};
use super::tokens::tokens;
use crate::{files, os};

/// The stems of the file that usually starts a program of several files, best first.
pub const MAIN_STEMS: [&str; 3] = ["__main__", "Main", "main"];
/// Files that build, test or package a program. They can be run, but are never its entry point.
const SERVING_FILES: [&str; 8] = [
    "__init__.py",
    "setup.py",
    "build.rs",
    "build.sh",
    "compile.sh",
    "make.sh",
    "run.sh",
    "test.sh",
];
/// A script's line that starts with one of these words does nothing by itself.
const DECLARING_WORDS: [&str; 9] =
    ["import", "from", "def", "class", "async", "function", "export", "declare", "local"];

/// Those of `sources` that start a program. They are the files of `language` below `folder`.
pub fn entry_points(folder: &Path, sources: &[PathBuf], language: &Language) -> Vec<PathBuf> {
    let usual = sources.iter().find(|file| has_usual_name(file, folder));
    let candidates: Vec<PathBuf> =
        sources.iter().filter(|it| !serves_others(it)).cloned().collect();
    if !language.is_script() {
        let mut starts = with_main(&candidates);
        // A module or a class may have a `main` of its own, for trying it out.
        let used = usual.map(|main| dependencies::used_by(main, language)).unwrap_or_default();
        starts.retain(|file| !used.contains(&real_path(file)));
        // A compiler that takes all the sources at once will itself complain of a missing `main`.
        if !starts.is_empty() || language.compile.0.iter().any(|word| word == "{sources}") {
            return starts;
        }
    }

    let mut imported = BTreeSet::new();
    let mut mentioned = BTreeSet::new();
    for file in sources {
        imported.extend(imported_by(file, folder, sources, language));
        mentioned.extend(dependencies::used_by(file, language));
    }
    let mut starts = candidates;
    starts.retain(|file| {
        // A file that only declares things is a library if there is a sign of who may load it.
        let may_be_loaded = usual.is_some() || mentioned.contains(&real_path(file));
        let is_library = imported.contains(&real_path(file)) || (may_be_loaded && !acts(file));
        Some(file) == usual || !is_library
    });
    starts
}

/// Whether `file` lies right in `folder`, and has one of the [`MAIN_STEMS`].
pub fn has_usual_name(file: &Path, folder: &Path) -> bool {
    file.parent() == Some(folder) && MAIN_STEMS.contains(&files::stem(file).as_str())
}

/// Whether `file` builds, tests or packages the program beside it.
fn serves_others(file: &Path) -> bool {
    let name = files::file_name(file);
    SERVING_FILES.contains(&name.as_str()) || name.ends_with("_test.go")
}

fn real_path(file: &Path) -> PathBuf {
    os::real_path(file).unwrap_or_default()
}

/// The real paths of the other `sources` that the script `file` loads or starts.
fn imported_by(
    file: &Path,
    folder: &Path,
    sources: &[PathBuf],
    language: &Language,
) -> Vec<PathBuf> {
    let text = files::read_text(file).unwrap_or_default();
    let finder = language.dependency_finder();
    let mut loaded = Vec::new();
    if finder.lists_modules()
        && let Some(loader) = finder.rules().loader
    {
        // Either the file itself starts the program, or one at the top of the folder does.
        for main in [file, &folder.join("main")] {
            loaded.extend(loader(&Script { file, text: &text, main, language }).read);
        }
    } else {
        loaded.extend(dependencies::used_by(file, language));
        // A script that is started or sourced is named in full.
        let nearby = sources.iter().filter(|other| other.starts_with(files::folder_of(file)));
        loaded.extend(nearby.filter(|other| text.contains(&files::file_name(other))).cloned());
    }
    loaded.iter().map(|other| real_path(other)).filter(|real| *real != real_path(file)).collect()
}

/// Whether the source `file` does more than declare things for others to use.
pub fn can_start(file: &Path, language: &Language) -> bool {
    if language.is_script() { acts(file) } else { Main::of_file(file) != Main::None }
}

/// Whether the script `file` does something when it is run.
pub fn acts(file: &Path) -> bool {
    has_action(&files::read_text(file).unwrap_or_default())
}

/// Whether a line of `script` that is not indented does more than declare or assign.
fn has_action(script: &str) -> bool {
    let outside_docstrings = script.split("\"\"\"").step_by(2).flat_map(str::lines);
    outside_docstrings.filter(|line| line.starts_with(char::is_alphabetic)).any(|line| {
        let first_word = line.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
        let before_call = line.split('(').next().unwrap_or_default();
        let is_assignment = before_call.contains('=') && !before_call.contains("==");
        let reads_input = line.contains("input(") || line.contains("stdin");
        let defines_function = line.replace(' ', "").contains("(){");
        !DECLARING_WORDS.contains(&first_word)
            && !defines_function
            && (!is_assignment || reads_input)
    })
}

/// How surely a source defines the function that starts a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Main {
    None,
    /// It has a `main` that is a method of an object, or that a condition may leave out.
    Doubtful,
    Certain,
}

/// Those of `sources` that most surely define `main`.
fn with_main(sources: &[PathBuf]) -> Vec<PathBuf> {
    let best = sources.iter().map(|file| Main::of_file(file)).max().unwrap_or(Main::None);
    sources
        .iter()
        .filter(|file| best != Main::None && Main::of_file(file) == best)
        .cloned()
        .collect()
}

impl Main {
    pub fn of_file(file: &Path) -> Self {
        Self::of(&files::read_text(file).unwrap_or_default())
    }

    fn of(source: &str) -> Self {
        let tokens = tokens(source);
        let mut best = Self::None;
        let mut braces = 0usize;
        let mut conditions = usize::from(source.contains("//go:build"));
        for index in 0..tokens.len() {
            match tokens[index..] {
                ["{", ..] => braces += 1,
                ["}", ..] => braces = braces.saturating_sub(1),
                ["#", "if" | "ifdef" | "ifndef", ..] => conditions += 1,
                ["#", "endif", ..] => conditions = conditions.saturating_sub(1),
                ["main", "(", ..] => {
                    let modifiers = &tokens[index.saturating_sub(4)..index];
                    let is_static = modifiers.iter().any(|it| ["static", "JvmStatic"].contains(it));
                    let is_certain = (braces == 0 || is_static) && conditions == 0;
                    best = best.max(if is_certain { Self::Certain } else { Self::Doubtful });
                }
                _ => {}
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_is_certain_only_where_a_program_would_start() {
        let cases = [
            ("int n = 1'000; signed main() {}", Main::Certain),
            ("fn f<'a>() {}\nfn main() {}", Main::Certain),
            ("class A { static public void main(String[] a) {} }", Main::Certain),
            ("object A { @JvmStatic fun main(a: Array<String>) {} }", Main::Certain),
            ("class A { void main() {} }", Main::Doubtful),
            ("#ifdef TEST\nint main() {}\n#endif", Main::Doubtful),
            ("//go:build ignore\npackage main\nfunc main() {}", Main::Doubtful),
            ("package main\n// func main() {}\nvar s = \"main(\"", Main::None),
        ];
        for (source, expected) in cases {
            assert_eq!(Main::of(source), expected, "{source}");
        }
    }

    #[test]
    fn a_script_acts_unless_it_only_declares() {
        for script in
            ["print(1)", "n = int(input())", "if __name__ == '__main__':\n  f()", "echo 1"]
        {
            assert!(has_action(script), "{script}");
        }
        let libraries = [
            "\"\"\"\nAdds (two) numbers.\n\"\"\"\nimport sys\nN = f(1)\ndef f(a):\n  print(a)",
            "function f() {\n  g();\n}\nmodule.exports = { f };",
            "add() {\n  echo 1\n}",
        ];
        for script in libraries {
            assert!(!has_action(script), "{script}");
        }
    }
}
