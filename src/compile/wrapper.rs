//! Sees through a compiler or an interpreter that is a script, to the programs that it hands on to.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::digest::Digest;
use crate::language::environment::{self, Variables};
use crate::units::KIB;
use crate::{files, os};

/// No more than this is read of a script.
const MAX_SCRIPT_BYTES: usize = 64 * KIB as usize;

/// Some programs, with whatever the scripts among them name.
pub struct Wrapped {
    pub programs: BTreeSet<PathBuf>,
    variables: Variables<'static>,
}

impl Wrapped {
    /// Follows `programs` through as many as `depth` scripts in a row.
    pub fn follow(programs: impl IntoIterator<Item = PathBuf>, depth: usize) -> Self {
        let mut unread: Vec<PathBuf> = programs.into_iter().collect();
        let mut wrapped =
            Self { programs: unread.iter().cloned().collect(), variables: Variables::new() };
        for _ in 0..depth {
            for script in std::mem::take(&mut unread) {
                let Some(text) = script_text(&script) else { continue };
                wrapped.variables.extend(environment::mentioned_in(&text));
                for program in programs_named(&text, &script) {
                    if wrapped.programs.insert(program.clone()) {
                        unread.push(program);
                    }
                }
            }
        }
        wrapped
    }

    /// A digest that changes when any of the programs or variables does.
    pub fn digest(&self) -> Digest {
        let programs = self.programs.iter().map(|path| (path.as_os_str(), os::file_identity(path)));
        Digest::of(&(programs.collect::<Vec<_>>(), &self.variables))
    }
}

/// The text of `program`, if it starts with a `#!` line.
pub fn script_text(program: &Path) -> Option<String> {
    if files::read_start(files::open(program).ok()?, 2).ok()? != b"#!" {
        return None;
    }
    let text = files::read_start(files::open(program).ok()?, MAX_SCRIPT_BYTES).ok()?;
    Some(String::from_utf8_lossy(&text).into_owned())
}

/// The program that the `#!` line of `script` asks for, directly or through `env`.
pub fn interpreter_name(script: &Path) -> Option<String> {
    let text = script_text(script)?;
    let mut words = text[2..].split('\n').next()?.split([' ', '\t']).filter(|it| !it.is_empty());
    let first = words.next()?;
    if !first.ends_with("/env") {
        return Some(first.to_owned());
    }
    words.find(|word| !word.starts_with('-') && !word.contains('=')).map(str::to_owned)
}

/// The words that start `program`. They name its interpreter, if the system would not find that itself.
pub fn starting_words(program: &Path) -> Vec<OsString> {
    let mut words = vec![program.into()];
    if !os::READS_SHEBANG
        && let Some(interpreter) =
            interpreter_name(program).and_then(|name| find_interpreter(&name))
    {
        words.insert(0, interpreter.into());
    }
    words
}

/// The program that a `#!` line means by `name`. Where those lines are not the system's own, a path in
/// one is another system's, and only its last part counts.
pub fn find_interpreter(name: &str) -> Option<PathBuf> {
    if os::READS_SHEBANG {
        return os::find_program(name);
    }
    os::find_program(Path::new(name.trim_end()).file_name()?)
}

/// The programs that words of `text` name: by a path, on the search path, or beside the `script`.
fn programs_named(text: &str, script: &Path) -> Vec<PathBuf> {
    let mut words = BTreeSet::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        words.extend(line.split(['"', '\'']));
        words.extend(line.split(|it: char| !it.is_alphanumeric() && !"/._+-".contains(it)));
    }
    let real_script = os::real_path(script).unwrap_or_default();
    let mut programs = Vec::new();
    for word in words {
        // The folder may be computed, as in `$(dirname "$0")/gcc` or `$here/gcc`.
        let name = word.split_once('/').map_or(word, |(_folder, name)| name);
        programs.push(files::folder_of(&real_script).join(name));
        if word.starts_with('/') {
            programs.push(word.into());
        } else if !word.contains(['/', ' ']) {
            programs.extend(which::which_all(word).into_iter().flatten());
        }
    }
    programs.retain(|program| os::is_executable(program));
    programs
}
