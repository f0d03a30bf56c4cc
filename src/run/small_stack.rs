//! Keeps the small stack of an executable that judge has not built from costing a solution `RE`.
//!
//! On Windows, such a program has the stack that it was linked with, which is usually 1 or 2 MiB. That
//! holds for an interpreter too. So a run that overflows it is repeated with a copy of the executable
//! whose stack may take the whole memory limit.

use anyhow::Result;

use super::case_run::CaseRun;
use super::judgement::Judgement;
use crate::model::Verdict;

/// Has `judge` judge `run`, a second time if a small stack may have caused the verdict.
pub fn judge_with_enough_stack(
    run: CaseRun,
    mut judge: impl FnMut(CaseRun) -> Result<Judgement>,
) -> Result<Judgement> {
    let first = judge(run)?;
    if first.verdict != Verdict::RuntimeError || !first.end.is_stack_overflow() {
        return Ok(first);
    }
    let folder = tempfile::Builder::new().prefix("judge-").tempdir()?;
    let Some(program) = run.program.with_wide_stack(folder.path()) else { return Ok(first) };
    let second = judge(CaseRun { program: &program, ..run })?;
    // The overflow tells more than the end of an endless recursion, or of a copy that cannot start.
    let has_failed_again = matches!(second.verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
    Ok(if has_failed_again { first } else { second })
}
