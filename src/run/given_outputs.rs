//! Judges a solution that consists of outputs, by finding the one for each case.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::judgement::Judgement;
use crate::model::{Case, Verdict};
use crate::{files, text};

/// The words that a file's name may have before the name of its case, longest first.
const PREFIXES: [&str; 4] = ["output", "input", "out", "in"];

/// A solution's outputs, and the cases that they may be for.
pub struct GivenOutputs<'a> {
    /// Each file by its path within the solution.
    pub files: &'a BTreeMap<PathBuf, PathBuf>,
    pub cases: &'a [Case],
}

impl GivenOutputs<'_> {
    /// Copies the output for `case` to `output`. The judgement is only on whether there is one.
    pub fn hand_in(&self, case: &Case, output: &mut dyn Write) -> Result<Judgement> {
        let fault = match self.names_for(case).as_slice() {
            [name] => {
                io::copy(&mut files::open(&self.files[*name])?, output)?;
                return Ok(Judgement::without_run(Verdict::Accepted, String::new()));
            }
            [] => format!("there is no output for this case; call it {}.out", case.name),
            several => format!("there are several outputs for this case: {}", list(several)),
        };
        Ok(Judgement::without_run(Verdict::WrongAnswer, fault))
    }

    /// A warning of the files that are the output of no case.
    pub fn warning_of_unused(&self) -> Option<String> {
        let used: Vec<&Path> = self.cases.iter().flat_map(|case| self.names_for(case)).collect();
        let unused: Vec<&Path> = self.names().filter(|name| !used.contains(name)).collect();
        if unused.is_empty() {
            return None;
        }
        Some(format!("no case has the name of {}", list(&unused)))
    }

    /// The names of the files, apart from any inputs that lie among them.
    fn names(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path).filter(|name| !is_input(name))
    }

    /// The files that are named after `case`. Its group can be left out where that is unambiguous.
    fn names_for(&self, case: &Case) -> Vec<&Path> {
        if self.cases.len() == 1 && self.names().count() == 1 {
            return self.names().collect();
        }
        let own_name = Path::new(&case.name);
        let exact: Vec<&Path> =
            self.names().filter(|name| name.with_extension("").ends_with(own_name)).collect();
        if !exact.is_empty() {
            return exact;
        }
        let key = key_of_case(case);
        if self.cases.iter().filter(|other| key_of_case(other) == key).count() > 1 {
            return Vec::new();
        }
        self.names().filter(|name| key_of(&files::stem(name)) == key).collect()
    }
}

fn list(names: &[&Path]) -> String {
    text::some_of(&names.iter().map(text::name).collect::<Vec<_>>())
}

fn is_input(name: &Path) -> bool {
    let extension = files::extension(name);
    extension == "in" || (extension == "txt" && files::stem(name).starts_with("input"))
}

fn key_of_case(case: &Case) -> &str {
    key_of(case.name.rsplit('/').next().unwrap_or_default())
}

/// What is left of a name without a prefix and leading zeros, so that `output_003` meets `input3`.
fn key_of(name: &str) -> &str {
    let rest = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    rest.trim_start_matches(['_', '-', '.']).trim_start_matches('0')
}
