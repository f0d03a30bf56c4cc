//! Makes a program's digest cover what it reads while it runs, which no build has seen.

use std::path::{Path, PathBuf};

use super::program::{Program, under_own_name};
use super::stamp::input_digest;
use crate::digest::Digest;
use crate::language::dependencies::{self, RunTimeInputs, python};
use crate::language::{Language, Languages};
use crate::os;

/// With this variable, Python keeps its bytecode below a folder of its own.
const BYTECODE_VARIABLE: &str = "PYTHONPYCACHEPREFIX";

impl Program {
    /// Takes in what its `sources` in `language` read. The first of them starts it.
    pub(super) fn follow(
        &mut self,
        sources: &[PathBuf],
        language: &Language,
        languages: &Languages,
    ) {
        let RunTimeInputs { mut inputs, maybe_written } =
            dependencies::read_at_run_time(sources, language, languages);
        for path in paths_in_run_command(language) {
            inputs.add_tree(&path);
        }
        let has_loader = language.dependency_finder().rules().loader.is_some();
        if inputs.is_incomplete || (language.is_script() && !has_loader) {
            self.count_as_changed();
        } else {
            let paths = inputs.read.iter().chain(&inputs.consulted).chain(&maybe_written);
            let digests: Vec<Digest> = paths.filter_map(|path| input_digest(path)).collect();
            self.digest = Digest::of(&(self.digest, digests));
        }
        self.files.extend(inputs.read.iter().map(|file| under_own_name(file)));
        self.consulted.extend(inputs.consulted);
        if self.source_files().any(python::has_doubtful_bytecode) {
            self.env.insert(BYTECODE_VARIABLE.to_owned(), os::NULL_DEVICE.into());
        }
    }

    /// Gives it a digest that no other program has had, because not all of its inputs are known.
    pub(super) fn count_as_changed(&mut self) {
        self.digest = Digest::of(&(self.digest, os::now_ns()));
    }
}

/// The user's files and folders that the language's own settings hand to the runtime, such as an
/// archive on the class path. Only absolute paths can reach them from where a program runs.
fn paths_in_run_command(language: &Language) -> Vec<PathBuf> {
    let mut words = [&language.run.0[1..], &language.run_flags.0].concat();
    // The modules that a script imports through this variable are found one by one.
    let module_path = language.dependency_finder().rules().module_path_variable;
    for (name, value) in &language.env {
        if Some(name.as_str()) != module_path {
            words.push(value.clone());
        }
    }
    let named = dependencies::named_paths(&words, Path::new("")).into_iter();
    named.filter(|path| path.is_absolute() && path.parent().is_some() && path.exists()).collect()
}
