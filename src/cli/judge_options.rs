//! The options that say which online judge an export is for.

use std::num::NonZeroUsize;

use anyhow::Result;

use crate::online_judge::{JudgeChoice, OnlineJudges};

#[derive(Clone, Default, clap::Args)]
pub struct JudgeArgs {
    /// The online judge to bundle for, such as codeforces, or none [default: by the problem's URL]
    #[arg(long, value_name = "NAME")]
    pub judge: Option<String>,
    /// The most bytes that the bundle may have [default: the online judge's limit]
    #[arg(long, value_name = "BYTES")]
    pub limit: Option<NonZeroUsize>,
}

impl JudgeArgs {
    pub fn choice<'a>(&self, judges: &'a OnlineJudges) -> Result<JudgeChoice<'a>> {
        JudgeChoice::new(judges, self.judge.as_deref(), self.limit.map(usize::from))
    }
}
