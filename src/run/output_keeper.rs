//! The way in which a feature gets hold of solutions' outputs, which a run otherwise throws away.

use std::path::Path;

use super::built_submission::BuiltSubmission;
use crate::results::CaseResult;

pub trait OutputKeeper: Sync {
    /// Whether it wants the outputs of this submission. Writing them to files takes some time.
    fn wants_outputs_of(&self, built: &BuiltSubmission) -> bool;

    /// Receives the output behind `result`, on a worker's thread. The file lasts until this returns.
    fn keep(&self, built: &BuiltSubmission, result: &CaseResult, output: &Path);
}
