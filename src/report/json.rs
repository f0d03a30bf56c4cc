//! The JSON format, which serves as report, baseline and shard.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::run::Report;
use crate::units::GIB;
use crate::{files, text};

const MAX_BYTES: u64 = 2 * GIB;

pub fn json(report: &Report) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(report)?;
    bytes.push(b'\n');
    Ok(bytes)
}

pub fn read_json(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let (json, name) = (files::read_text_within(path, MAX_BYTES)?, text::path(path));
    let not_ours = || format!("{name} is not a report; make one with `judge run --json`");
    let Header { format } = serde_json::from_str(&json).with_context(not_ours)?;
    ensure!(
        format == Report::FORMAT,
        "{name} has format {format}, but this judge reads format {}; use a newer one",
        Report::FORMAT
    );
    let mut report: Report = serde_json::from_str(&json).with_context(not_ours)?;
    report.complete();
    Ok(report)
}
