//! The table of report formats, and how a report in any of them gets to its file.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{html, json, junit, signature};
use crate::report::console::write_to_stdout;
use crate::results::{Conclusion, Report};
use crate::{files, formats, text};

pub struct ReportFormat {
    /// The name of the option that asks for it, without its dashes.
    pub option: &'static str,
    pub help: &'static str,
    render: fn(&Report, &Conclusion) -> Result<String>,
    /// A file with one of these extensions may be overwritten, whoever made it.
    extensions: &'static [&'static str],
    /// A file that has this near its start is a report of judge's, whatever it is called.
    signature: &'static str,
}

pub const REPORT_FORMATS: &[ReportFormat] = &[
    ReportFormat {
        option: "json",
        help: "Write a JSON report, which also serves as a baseline or a shard; - is standard output",
        render: json::render,
        extensions: &["json"],
        signature: "\"format\": 1,",
    },
    ReportFormat {
        option: "junit",
        help: "Write JUnit XML, for CI systems",
        render: junit::render,
        extensions: &["xml"],
        signature: "<testsuites name=\"judge\"",
    },
    ReportFormat {
        option: "html",
        help: "Write one self-contained web page",
        render: html::render,
        extensions: &["html", "htm"],
        signature: html::SIGNATURE,
    },
];

/// A report that the user has asked for.
pub struct ReportFile {
    pub format: &'static ReportFormat,
    /// The path `-` stands for standard output.
    pub path: PathBuf,
}

impl ReportFile {
    pub fn is_stdout(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Whether it goes to standard output, or to a pipe or a device.
    pub fn is_stream(&self) -> bool {
        self.is_stdout() || (self.path.exists() && !self.path.is_file() && !self.path.is_dir())
    }

    /// Whether its file holds a report that judge has written, in any format.
    pub fn holds_earlier_report(&self) -> bool {
        if self.is_stdout() {
            return false;
        }
        let start = signature::start_of(&self.path);
        REPORT_FORMATS.iter().any(|format| start.contains(format.signature))
    }

    /// Whether both reports would go to one file, so that one of them would be lost.
    pub fn collides_with(&self, other: &Self) -> bool {
        !self.is_stream() && !other.is_stream() && self.real_path() == other.real_path()
    }

    /// The path with its links resolved, as far as it exists.
    fn real_path(&self) -> PathBuf {
        files::resolve(&self.path).unwrap_or_else(|_| files::entry_path(&self.path))
    }

    /// Fails if the report would replace a file that is no report, as `--json a.cpp b.cpp` would.
    pub fn check_path(&self) -> Result<()> {
        if self.is_stdout() || !self.path.is_file() || self.holds_earlier_report() {
            return Ok(());
        }
        // An answer may well be empty, or be called `out/1.json`.
        ensure!(
            !formats::is_part_of_a_case(&self.real_path()),
            "{} is a test file, so it will not be overwritten; give the report another name",
            text::path(&self.path)
        );
        let extension = files::extension(&self.path);
        let has_content = self.path.metadata().is_ok_and(|it| it.len() > 0);
        ensure!(
            !has_content
                || REPORT_FORMATS.iter().any(|it| it.extensions.contains(&extension.as_str())),
            "{} is not a report, so it will not be overwritten; give the report another name",
            text::path(&self.path)
        );
        Ok(())
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        let content = (self.format.render)(report, &Conclusion::of(report))?;
        if self.is_stdout() {
            return write_to_stdout(content.as_bytes());
        }
        files::replace(&self.path, content.as_bytes())
    }
}
