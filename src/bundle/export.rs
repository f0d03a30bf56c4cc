//! A solution as one file, which has been compiled alone.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::language::cargo::MANIFEST;
use crate::model::Source;
use crate::{files, text};

pub struct Export {
    /// The name of the solution that it was made from.
    pub solution: String,
    pub content: Vec<u8>,
    /// The name that the file should be submitted under.
    pub file_name: PathBuf,
    pub language: String,
    /// The online judge that it was made for, as `--judge` names it.
    pub judge_name: String,
    /// How to build and run this very file.
    pub source: Source,
    /// The files that it was made from.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The reasons for which the online judge would refuse it. The warnings say the same.
    pub refusals: Vec<String>,
}

impl Export {
    /// Writes it to `path`, in place of any file but one of the solution's.
    pub fn save(&self, path: &Path) -> Result<()> {
        ensure!(
            !self
                .inputs
                .iter()
                .any(|input| files::is_same_file(input, path) || refers_to(input, path)),
            "{} is one of the solution's own sources; give -o another file",
            text::path(path)
        );
        files::replace(path, self.content.as_slice())
    }
}

/// Whether `source` seems to use the `file` that exists. An export leaves out some files of its
/// solution, such as a module of tests or a header for debugging, and those must be kept too.
fn refers_to(source: &Path, file: &Path) -> bool {
    let Ok(file) = files::resolve(file) else { return false };
    let Ok(code) = files::read_text(source) else { return false };
    let name = files::file_name(&file);
    // A manifest names the files of its own package, which a file elsewhere only shares a name with.
    if source.ends_with(MANIFEST) && !file.starts_with(files::folder_of(source)) {
        return false;
    }
    if ["\"", "/"].iter().any(|before| code.contains(&format!("{before}{name}\""))) {
        return true;
    }
    // In Rust, `mod t;` takes in `t.rs` and all that is in `t/`.
    let Ok(below) = file.strip_prefix(files::folder_of(source)) else { return false };
    files::extension(&file) == "rs"
        && below.iter().any(|part| code.contains(&format!("mod {};", files::stem(part.as_ref()))))
}
