//! Copies of the source files of recorded runs. Each content is stored once, under its digest.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::folder::{ScoreFolder, is_plain_file_name};
use super::recorded_run::RecordedSource;
use crate::digest::Digest;
use crate::files;
use crate::run::BuiltSubmission;
use crate::units::MIB;

/// A larger file is an executable or data, and no source.
const MAX_SOURCE_BYTES: u64 = 2 * MIB;

/// A solution's files as they were when its run began. The user may well go on editing them.
#[derive(Default)]
pub struct Snapshot {
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Snapshot {
    /// It is empty if a file has been saved since the build, since it would not be what has run.
    pub fn take(built: &BuiltSubmission) -> Self {
        let Some(runnable) = built.runnable() else { return Self::default() };
        let own = built.submission.solution.source.path();
        let others = runnable.program.source_files().filter(|path| Some(*path) != own);
        let files = own.into_iter().chain(others).filter_map(read_source).collect();
        if runnable.program.is_outdated() { Self::default() } else { Self { files } }
    }

    pub fn store(&self, folder: &ScoreFolder) -> Result<Vec<RecordedSource>> {
        let mut sources = Vec::new();
        for (path, content) in &self.files {
            let copy = Digest::of_bytes(content).hex();
            let source = RecordedSource { name: folder.name_of(path), copy };
            let place = path_of_copy(folder, &source)?;
            if !place.exists() {
                files::write_new(&place, content.as_slice())?;
            }
            sources.push(source);
        }
        Ok(sources)
    }
}

fn read_source(path: &Path) -> Option<(PathBuf, Vec<u8>)> {
    let metadata = path.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > MAX_SOURCE_BYTES {
        return None;
    }
    let content = fs::read(path).ok()?;
    // Text has no null character, once it is decoded.
    let mut text = Vec::new();
    files::without_bom(content.as_slice()).read_to_end(&mut text).ok()?;
    if text.contains(&0) { None } else { Some((path.to_owned(), content)) }
}

pub fn path_of_copy(folder: &ScoreFolder, source: &RecordedSource) -> Result<PathBuf> {
    ensure!(is_plain_file_name(&source.copy), "the record of {} is damaged", source.name);
    Ok(folder.path().join("sources").join(&source.copy))
}
