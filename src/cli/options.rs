//! Groups of options that several commands share.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::problem::{Checker, Jury, Overrides, Problem, Protocol, Source};
use crate::run::{Report, Settings};
use crate::{files, report, units};

const MAX_JOBS: u64 = 1024;

#[derive(clap::Args, Clone, Copy, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// CPU time for each case, such as 1s or 500ms [default: the problem's, or 2s]
    #[arg(long, short = 't', value_name = "TIME", value_parser = units::parse_time)]
    time_limit: Option<Duration>,
    /// Resident memory, such as 256MiB [default: the problem's, or 1024MiB]
    #[arg(long, short = 'm', value_name = "SIZE", value_parser = units::parse_size)]
    memory_limit: Option<u64>,
    /// Standard output, such as 64MiB [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    output_limit: Option<u64>,
}

impl LimitArgs {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            time: self.time_limit,
            memory_bytes: self.memory_limit,
            output_bytes: self.output_limit,
        }
    }
}

/// What changes a problem's rules.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Judging")]
pub struct RuleArgs {
    /// Where the cases are: a folder, a zip, a package or a problem's name [default: found beside the source]
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// lines (the default), tokens, exact, float:1e-6, kattis[:FLAGS], one of testlib's such as wcmp, or a program
    #[arg(long, value_name = "SPEC")]
    checker: Option<String>,
    /// A program that talks with the solution
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<PathBuf>,
    /// How a checker, interactor or validator is called [default: testlib]
    #[arg(long, value_enum)]
    pub protocol: Option<Protocol>,
    /// The solution's language, such as pypy [default: by its extension]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// The solution reads its input from this file in its folder
    #[arg(long, value_name = "NAME", value_parser = plain_name)]
    input_file: Option<String>,
    /// The solution writes its output to this file in its folder
    #[arg(long, value_name = "NAME", value_parser = plain_name)]
    output_file: Option<String>,
    #[command(flatten)]
    pub limits: LimitArgs,
}

fn plain_name(name: &str) -> Result<String> {
    ensure!(
        Path::new(name).file_name().is_some_and(|own| own == name),
        "give a file's name, without a folder"
    );
    Ok(name.to_owned())
}

impl RuleArgs {
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let protocol = self.protocol.unwrap_or_default();
        if let Some(path) = &self.interactor {
            problem.interactor = Some(Jury { source: Source::existing(path)?, protocol });
            (problem.checker, problem.answer_optional) = (Checker::Programs(Vec::new()), true);
        }
        if let Some(spec) = &self.checker {
            problem.checker = Checker::parse(spec, Path::new(""), protocol)?;
            problem.answer_optional &= matches!(problem.checker, Checker::Programs(_));
            for case in problem.cases.iter_mut().filter(|case| {
                !case.settings.checker_args.is_empty() && problem.interactor.is_none()
            }) {
                std::sync::Arc::make_mut(&mut case.settings).checker_args.clear();
            }
        }
        if self.protocol.is_some() && self.checker.is_none() && self.interactor.is_none() {
            let checkers = if let Checker::Programs(programs) = &mut problem.checker {
                programs.as_mut_slice()
            } else {
                &mut []
            };
            checkers
                .iter_mut()
                .chain(&mut problem.interactor)
                .for_each(|jury| jury.protocol = protocol);
        }
        problem.input_file = self.input_file.clone().or(problem.input_file.take());
        problem.output_file = self.output_file.clone().or(problem.output_file.take());
        Ok(())
    }

    /// These options as they would be typed.
    pub fn words(&self) -> Vec<OsString> {
        let size = |bytes: u64| format!("{}MiB", bytes as f64 / units::MIB as f64).into();
        let values: [(&str, Option<OsString>); 10] = [
            ("--tests", self.tests.clone().map(Into::into)),
            ("--checker", self.checker.clone().map(Into::into)),
            ("--interactor", self.interactor.clone().map(Into::into)),
            (
                "--protocol",
                self.protocol
                    .and_then(|protocol| Some(protocol.to_possible_value()?.get_name().into())),
            ),
            ("--language", self.language.clone().map(Into::into)),
            ("--input-file", self.input_file.clone().map(Into::into)),
            ("--output-file", self.output_file.clone().map(Into::into)),
            (
                "--time-limit",
                self.limits.time_limit.map(|time| format!("{}s", time.as_secs_f64()).into()),
            ),
            ("--memory-limit", self.limits.memory_limit.map(size)),
            ("--output-limit", self.limits.output_limit.map(size)),
        ];
        values
            .into_iter()
            .filter_map(|(flag, value)| Some(with_value(flag, value?)))
            .flatten()
            .collect()
    }
}

/// An option and its value, joined if the value could be taken for an option.
pub fn with_value(flag: &str, value: OsString) -> Vec<OsString> {
    if value.as_encoded_bytes().starts_with(b"-") {
        return vec![
            [flag.as_ref(), "=".as_ref(), value.as_os_str()].into_iter().collect::<OsString>(),
        ];
    }
    vec![flag.into(), value]
}

#[derive(clap::Args, Clone, Copy, Default)]
#[command(next_help_heading = "Running")]
pub struct SessionArgs {
    /// How many cases run at once [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_JOBS))]
    jobs: Option<u64>,
    /// Confine compilers and programs: no network, and no files but their own
    #[arg(long)]
    pub sandbox: bool,
}

impl SessionArgs {
    pub fn settings(&self, debug: bool) -> Settings {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Settings {
            jobs: self.jobs.map_or_else(cores, |jobs| jobs as usize),
            sandboxed: self.sandbox,
            debug,
        }
    }
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Write a JSON report, which also serves as a baseline or a shard; - is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML, for CI systems
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// List every case, and explain every failure
    #[arg(long, short = 'v')]
    pub verbose: bool,
}

/// Writes bytes to standard output. A reader that has gone away has had all that it wanted.
pub fn to_stdout(bytes: &[u8]) -> Result<()> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(fault) if fault.kind() != io::ErrorKind::BrokenPipe => {
            Err(fault).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

impl ReportArgs {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.junit, &self.html].into_iter().flatten()
    }

    pub fn take_stdout(&self) -> bool {
        self.paths().any(|path| path.as_os_str() == "-")
    }

    /// Fails if a report would replace a file that is no report, as `--json a.cpp b.cpp` would.
    pub fn check(&self) -> Result<()> {
        for path in self.paths().filter(|path| path.is_file()) {
            let mut start = Vec::new();
            io::Read::read_to_end(&mut io::Read::take(files::open(path)?, 16), &mut start)?;
            let is_report = ["json", "xml", "html", "htm"]
                .contains(&files::extension(path).as_str())
                || start.is_empty()
                || ["{\n  \"format\"", "<?xml", "<!doctype"]
                    .iter()
                    .any(|mark| start.starts_with(mark.as_bytes()));
            ensure!(
                is_report,
                "{} is not a report, so it will not be overwritten; give the report another name",
                crate::text::path(path)
            );
        }
        Ok(())
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        type Renderer = fn(&Report) -> Result<Vec<u8>>;
        for (path, render) in [
            (&self.json, report::json as Renderer),
            (&self.junit, report::junit),
            (&self.html, report::html),
        ] {
            match path {
                Some(path) if path.as_os_str() == "-" => to_stdout(&render(report)?)?,
                Some(path) => files::replace(path, render(report)?.as_slice())?,
                None => {}
            }
        }
        Ok(())
    }
}
