//! The files of a package, and the zip that is made of them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use crate::discover::Target;
use crate::{files, text};

/// The zip's comment, by which a later run knows that it may replace the file.
const MARK: &str = "Written by judge pack";
/// A file of this size may need the zip format's 64-bit fields, even once it is compressed.
const LARGE_FILE_BYTES: u64 = 1 << 31;

#[derive(Default)]
pub struct Package {
    /// The files by their paths, which have slashes.
    pub(super) files: BTreeMap<String, Content>,
    pub warnings: Vec<String>,
    pub submission_count: usize,
    /// The size of the largest submission.
    pub(super) code_bytes: usize,
}

pub enum Content {
    Bytes(Vec<u8>),
    /// The file is not read until the zip is written.
    CopyOf(PathBuf),
}

impl Package {
    pub(super) fn write(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let path = path.into();
        let bytes = runnable_on_linux(&path, bytes.into());
        self.files.insert(path, Content::Bytes(bytes));
    }

    pub(super) fn copy(&mut self, path: impl Into<String>, file: &Path) {
        self.files.insert(path.into(), Content::CopyOf(file.to_owned()));
    }

    /// Writes files by their paths from `folder`.
    pub(super) fn write_all(&mut self, folder: &str, files: &BTreeMap<String, Vec<u8>>) {
        for (name, bytes) in files {
            self.write(format!("{folder}/{name}"), bytes.as_slice());
        }
    }

    /// Warns that some parts of the problem are left out, if `names` has any.
    pub(super) fn leave_out<S: AsRef<str>>(&mut self, names: &[S], reason: &str) {
        if !names.is_empty() {
            let names: Vec<&str> = names.iter().map(S::as_ref).collect();
            self.warnings.push(format!("left out {}: {reason}", names.join(", ")));
        }
    }

    /// Writes the zip whole or not at all, and returns its size. The files lie at its top, where
    /// DOMjudge looks for them.
    pub fn save(&self, path: &Path) -> Result<u64> {
        self.write_zip(path).with_context(|| files::cannot_write(path))
    }

    fn write_zip(&self, path: &Path) -> Result<u64> {
        let draft = files::draft(path, io::empty())?;
        let mut zip = ZipWriter::new(BufWriter::new(&draft.file));
        for (name, content) in &self.files {
            // Only an entry that says it is from Unix keeps its permissions.
            let options = SimpleFileOptions::default()
                .system(zip::System::Unix)
                .last_modified_time(DateTime::default())
                .unix_permissions(if is_executable(name, content) { 0o755 } else { 0o644 });
            match content {
                Content::Bytes(bytes) => {
                    zip.start_file(name, options)?;
                    zip.write_all(bytes)?;
                }
                Content::CopyOf(original) => {
                    let mut file = files::open(original)?;
                    let is_large = file.metadata()?.len() >= LARGE_FILE_BYTES;
                    zip.start_file(name, options.large_file(is_large))?;
                    io::copy(&mut file, &mut zip)?;
                }
            }
        }
        zip.set_comment(MARK)?;
        zip.finish()?.flush()?;
        draft.file.sync_all()?;
        let size = draft.file.metadata()?.len();
        draft.persist(path)?;
        Ok(size)
    }
}

/// The `bytes` of the file `name`. If it is a script, it loses any `\r\n`, which a shell cannot read.
fn runnable_on_linux(name: &str, bytes: Vec<u8>) -> Vec<u8> {
    let file_name = name.rsplit('/').next().unwrap_or(name);
    let is_for_shell = ["build", "run"].contains(&file_name) || file_name.ends_with(".sh");
    let is_script = !name.starts_with("data/") && (is_for_shell || bytes.starts_with(b"#!"));
    match str::from_utf8(&bytes) {
        Ok(text) if is_script => text.replace("\r\n", "\n").into(),
        _ => bytes,
    }
}

fn is_executable(name: &str, content: &Content) -> bool {
    let is_script = matches!(content, Content::Bytes(bytes) if bytes.starts_with(b"#!"));
    is_script || name.ends_with("/build") || name.ends_with("/run")
}

/// Fails unless `path` is free, or holds a zip that is no part of the problem.
pub fn check_destination(path: &Path, target: &Target) -> Result<()> {
    let shown = text::path(path);
    ensure!(
        ["zip", "kpp"].contains(&files::extension(path).as_str()),
        "{shown} is not the name of a zip; give -o a name that ends in .zip"
    );
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let Some(archive) = open_zip(path) else {
        bail!("{shown} exists and is not a zip; remove it, or give -o another file");
    };
    let location = &target.problem.location;
    let resolved = files::resolve(path)?;
    let mut folders = location.data_folder.iter().chain([&location.home]);
    let lies_in_problem = folders.any(|folder| resolved.starts_with(folder));
    let is_own_file = target.has_file(path)
        || files::is_same_file(path, &location.home)
        || (lies_in_problem && archive.comment() != MARK.as_bytes());
    ensure!(!is_own_file, "{shown} is one of the problem's own files; give -o another file");
    Ok(())
}

fn open_zip(path: &Path) -> Option<ZipArchive<BufReader<File>>> {
    if !path.is_file() {
        return None;
    }
    ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()
}

/// A warning if the name of the zip at `path` is not allowed as the problem's short name.
pub fn warning_of_short_name(path: &Path) -> Option<String> {
    let stem = files::stem(path);
    let mut allowed = stem.to_ascii_lowercase();
    allowed.retain(|character| character.is_ascii_alphanumeric());
    if allowed == stem {
        return None;
    }
    let example = if allowed.is_empty() { "problem" } else { &allowed };
    Some(format!(
        "the zip's name is the problem's short name, in which Kattis allows only a to z and 0 to \
         9; call it {example}.zip"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_scripts_lose_their_carriage_returns() {
        let cases = [
            ("output_validator/run", "exec a\r\n", "exec a\n"),
            ("submissions/accepted/a.py", "#!/usr/bin/python3\r\n", "#!/usr/bin/python3\n"),
            ("submissions/accepted/a.c", "int a;\r\n", "int a;\r\n"),
            ("data/sample/1.in", "#!\r\n", "#!\r\n"),
        ];
        for (name, text, expected) in cases {
            assert_eq!(runnable_on_linux(name, text.into()), expected.as_bytes(), "{name}");
        }
    }
}
