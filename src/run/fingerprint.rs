//! Tells, without running anything, whether a case could get another verdict than it did before.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;

use serde::Serialize;

use super::built_submission::BuiltSubmission;
use super::history;
use crate::digest::Digest;
use crate::files;
use crate::model::Case;
use crate::os::{self, FileIdentity};

/// No more than this is read of a test file, so that a large one costs no more than a small one.
const STAMPED_BYTES: usize = 16 << 10;

/// Changes whenever a file does. A large file is not read whole, so touching it counts as a change.
#[derive(Serialize)]
struct FileStamp {
    /// A digest of the start of the file.
    start: Digest,
    /// This is left out if `start` covers the whole file.
    identity: Option<FileIdentity>,
}

impl FileStamp {
    fn of(path: &Path) -> Self {
        let start = File::open(path).and_then(|file| files::read_start(file, STAMPED_BYTES));
        let is_whole = start.as_ref().is_ok_and(|start| start.len() < STAMPED_BYTES);
        let start = start.unwrap_or_default();
        let identity = if is_whole { None } else { os::file_identity(path) };
        Self { start: Digest::of_bytes(&start), identity }
    }
}

/// A digest of all that bears on a submission's verdict for `case`. A submission that cannot be
/// run has none.
pub fn fingerprint(built: &BuiltSubmission, case: &Case) -> Option<Digest> {
    let runnable = built.runnable()?;
    let programs = (runnable.program.digest, runnable.judge.digest);
    let has_message = history::keeps_messages(built.submission.solution);
    Some(Digest::of(&(programs, built.limits_on(case), fingerprint_of_case(case), has_message)))
}

/// A digest of the files and the settings of `case`.
pub fn fingerprint_of_case(case: &Case) -> Digest {
    let settings = &case.settings;
    let test_files = (FileStamp::of(&case.input), case.answer.as_deref().map(FileStamp::of));
    let extra_files = settings.files.as_deref().map(stamps_below);
    let arguments = (&settings.solution_args, &settings.checker_args, settings.score_rule);
    let other_answers = Vec::from_iter(settings.other_answers.iter().map(|it| FileStamp::of(it)));
    let comparing = (settings.comparison, other_answers);
    Digest::of(&(settings.limits, arguments, comparing, test_files, extra_files))
}

/// The path and the stamp of each file below `folder`.
fn stamps_below(folder: &Path) -> Vec<(OsString, FileStamp)> {
    let files = files::walk(folder, usize::MAX).flatten();
    files.map(|file| (file.as_os_str().to_owned(), FileStamp::of(&file))).collect()
}
