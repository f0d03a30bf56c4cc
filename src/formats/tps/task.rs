//! Finds a task's programs, and says how they are built.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::settings::Settings;
use crate::formats::fields::stays_inside;
use crate::formats::programs::source_at;
use crate::formats::reader::Reader;
use crate::model::Source;
use crate::{files, text};

/// TPS takes the first of these that a generator's name has. It builds an `.exe` from a `.cpp`.
const PROGRAM_EXTENSIONS: [&str; 6] = ["sh", "py", "cpp", "cc", "c", "java"];
/// Each version of TPS compiles solutions by one of these scripts.
const COMPILE_SCRIPTS: [&str; 2] = ["scripts/internal/compile_solution.sh", "scripts/compile.sh"];
/// The script of TPS that reads `problem.json`.
const SETTINGS_SCRIPT: &str = "scripts/internal/problem_data.sh";

pub struct Task<'a> {
    pub folder: &'a Path,
    pub settings: Settings,
    pub reader: &'a Reader<'a>,
}

impl Task<'_> {
    /// The program that `name` stands for in one of the task's folders. It may lack its extension.
    pub fn program(&self, folder: &str, name: &str) -> Result<Option<Source>> {
        let folder = self.folder.join(folder);
        let Some(path) = find_program(&folder, name) else { return Ok(None) };
        let cpp_standard = cpp_standard_in(&folder.join("Makefile"));
        Ok(Some(Source { cpp_standard, ..source_at(&path)? }))
    }

    /// Fails if the programs in one of the task's folders lack a header that is only linked to there.
    pub fn check_headers(&self, folder: &str) -> Result<()> {
        for path in files::list(&self.folder.join(folder)) {
            if files::extension(&path) == "h" && !path.exists() {
                bail!(
                    "{} is a link to a file that is missing; if that lies in a submodule, run `git \
                     submodule update --init`",
                    text::path(&path)
                );
            }
        }
        Ok(())
    }

    /// Whether the task's own copy of TPS is new enough to know the setting `has_checker`.
    pub fn has_scripts_with_optional_checker(&self) -> bool {
        let script = files::read_text(&self.folder.join(SETTINGS_SCRIPT));
        script.is_ok_and(|text| text.contains("has_checker"))
    }

    /// The version of C++ that the task's own scripts compile its solutions as.
    pub fn cpp_standard_of_solutions(&self) -> Option<String> {
        COMPILE_SCRIPTS.iter().find_map(|script| cpp_standard_in(&self.folder.join(script)))
    }
}

fn find_program(folder: &Path, name: &str) -> Option<PathBuf> {
    let name = name.strip_prefix("./").unwrap_or(name);
    if !stays_inside(name) {
        return None;
    }
    let stem = name.strip_suffix(".exe").unwrap_or(name);
    let with_extensions = PROGRAM_EXTENSIONS.map(|extension| format!("{stem}.{extension}"));
    let names = with_extensions.iter().map(String::as_str).chain([name]);
    names.map(|name| folder.join(name)).find(|path| path.is_file())
}

/// The version of C++ that the first `-std=` of a makefile or a script names.
fn cpp_standard_in(script: &Path) -> Option<String> {
    let text = files::read_text(script).ok()?;
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let Some((_, rest)) = line.split_once("-std=") else { continue };
        let standard = rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '+').next()?;
        if standard.contains("++") {
            return Some(standard.to_owned());
        }
    }
    None
}
