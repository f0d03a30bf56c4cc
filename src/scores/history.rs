//! The recorded runs of one project. Each is a file that is named by its number, and never changes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::best_scores::BestScores;
use super::folder::{ScoreFolder, is_plain_file_name};
use super::output_folder::output_path;
use super::recorded_run::RecordedRun;
use super::sources;
use crate::digest::Digest;
use crate::results::PastRun;
use crate::units::GIB;
use crate::{files, text};

const MAX_RECORD_BYTES: u64 = GIB;

/// How the user names a recorded run.
#[derive(Clone, Copy, PartialEq)]
pub enum RunName {
    Number(u64),
    Last,
}

impl RunName {
    pub fn parse(word: &str) -> Option<Self> {
        if word == "last" { Some(Self::Last) } else { word.parse().ok().map(Self::Number) }
    }
}

/// The one field that every version of a record has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Some lines of the history, from the oldest to the latest.
#[derive(Default)]
pub struct Listing {
    pub runs: Vec<PastRun>,
    /// Whether the history goes further back.
    pub has_more: bool,
    /// Why some records could not be read.
    pub warnings: Vec<String>,
}

pub struct History {
    pub(super) folder: ScoreFolder,
}

impl History {
    /// The history at or above `folder`, or else one not far below it.
    pub fn around(folder: &Path) -> Result<Self> {
        let folder = ScoreFolder::around(folder).context(
            "no scored run has been recorded around this folder; make one with \
             `judge run FILE --scorer PROGRAM` or `judge run FILE --objective max`",
        )?;
        Ok(Self { folder })
    }

    fn runs_folder(&self) -> PathBuf {
        self.folder.path().join("runs")
    }

    fn path_of(&self, number: u64) -> PathBuf {
        self.runs_folder().join(format!("{number}.json"))
    }

    /// The numbers of all runs, with the latest first.
    fn numbers(&self) -> Vec<u64> {
        let records = files::list(&self.runs_folder());
        let names = records.iter().map(|path| files::file_name(path));
        let mut numbers: Vec<u64> =
            names.filter_map(|name| name.strip_suffix(".json")?.parse().ok()).collect();
        numbers.sort_unstable_by(|first, second| second.cmp(first));
        numbers
    }

    /// Stores `run` under the next free number, and returns that.
    pub(super) fn add(&self, run: &RecordedRun) -> Result<u64> {
        let json = serde_json::to_string(run)? + "\n";
        let mut number = self.numbers().first().map_or(1, |latest| latest.saturating_add(1));
        // Another run may take a number first.
        while !files::write_new(&self.path_of(number), json.as_bytes())? {
            number = number.checked_add(1).context("the history has no number left")?;
        }
        Ok(number)
    }

    pub fn named(&self, name: RunName) -> Result<RecordedRun> {
        let numbers = self.numbers();
        let latest = *numbers.first().context("the history has no runs")?;
        let number = if let RunName::Number(number) = name { number } else { latest };
        ensure!(
            numbers.contains(&number),
            "there is no run {number}; `judge history` lists the runs"
        );
        self.read(number)
    }

    /// Every run that can be read, with the latest first. Each is read only when it is reached.
    pub fn latest_first(&self) -> impl Iterator<Item = RecordedRun> {
        self.numbers().into_iter().filter_map(|number| self.read(number).ok())
    }

    fn read(&self, number: u64) -> Result<RecordedRun> {
        let path = self.path_of(number);
        let json = files::read_text_within(&path, MAX_RECORD_BYTES)?;
        let run = serde_json::from_str::<RecordedRun>(&json);
        let format = match &run {
            Ok(run) => run.format,
            Err(_) => {
                serde_json::from_str::<Version>(&json).map_or(RecordedRun::FORMAT, |it| it.format)
            }
        };
        let name = text::path(&path);
        ensure!(
            format == RecordedRun::FORMAT,
            "{name} has format {format}, but this judge reads format {}; use a newer one",
            RecordedRun::FORMAT
        );
        let run = run.with_context(|| format!("{name} is damaged; delete it"))?;
        ensure!(is_plain_file_name(&run.board), "{name} is damaged; delete it");
        Ok(RecordedRun { number, ..run })
    }

    /// The latest `count` of the runs that are wanted.
    pub fn list(&self, count: usize, is_wanted: impl Fn(&RecordedRun) -> bool) -> Result<Listing> {
        let mut listing = Listing::default();
        let mut bests_by_board = HashMap::new();
        for number in self.numbers() {
            if listing.runs.len() == count {
                listing.has_more = true;
                break;
            }
            match self.read(number) {
                Ok(run) if is_wanted(&run) => {
                    let bests = match bests_by_board.entry(run.board.clone()) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(place) => place.insert(self.bests_for(&run)?),
                    };
                    listing.runs.push(run.line(bests));
                }
                Ok(_) => {}
                Err(error) => listing.warnings.push(format!("{error:#}")),
            }
        }
        listing.runs.reverse();
        Ok(listing)
    }

    pub fn line_of(&self, run: &RecordedRun) -> Result<PastRun> {
        Ok(run.line(&self.bests_for(run)?))
    }

    fn bests_for(&self, run: &RecordedRun) -> Result<BestScores> {
        BestScores::read(self.folder.boards().join(&run.board), run.objective)
    }

    /// The content that one of the files of `run` had. Without a `name`, it is the solution's own.
    pub fn source(&self, run: &RecordedRun, name: Option<&str>) -> Result<Vec<u8>> {
        let names: Vec<&String> = run.sources.iter().map(|source| &source.name).collect();
        ensure!(!names.is_empty(), "run {} has no recorded source", run.number);
        let mut source = &run.sources[0];
        if let Some(name) = name {
            let exact = run.sources.iter().find(|source| source.name == name);
            let by_end = run.sources.iter().find(|source| Path::new(&source.name).ends_with(name));
            let Some(found) = exact.or(by_end) else {
                bail!("run {} has no file {name:?}; {}", run.number, text::suggest(name, &names));
            };
            source = found;
        }
        let path = sources::path_of_copy(&self.folder, source)?;
        fs::read(&path).with_context(|| files::cannot_read(&path))
    }

    /// Copies the best output ever for each case of `run` into `folder`, and returns their number.
    /// Nothing is written if that would replace a file with another content.
    pub fn copy_best_outputs(&self, run: &RecordedRun, folder: &Path) -> Result<usize> {
        let bests = self.bests_for(run)?;
        let mut copies = Vec::new();
        for case in &run.cases {
            let Some(entry) = bests.of_input(&case.input).best_on_scale_of(&case.rules) else {
                continue;
            };
            let (from, to) = (bests.output_of(entry), output_path(folder, &case.case));
            ensure!(
                !to.exists() || Digest::of_file(&from).ok() == Digest::of_file(&to).ok(),
                "{} is there already; name a new folder",
                text::path(&to)
            );
            copies.push((from, to));
        }
        for (from, to) in &copies {
            files::write_new(to, files::open(from)?)?;
        }
        Ok(copies.len())
    }
}
