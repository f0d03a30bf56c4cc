//! One problem's best scores, as a journal that is only ever added to.
//!
//! An output is written under a new name first, and one line that is then appended to the journal
//! makes it count. So a run that is killed leaves at worst a file that nothing names, or half a line,
//! which is passed over. Runs at the same time need no lock, since the system keeps appended lines
//! whole, and the best of them wins in any order.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::folder::{is_plain_file_name, plain_name};
use super::input_scores::{InputScores, ScoredOutput};
use crate::model::Objective;
use crate::{files, os, text};

const JOURNAL_NAME: &str = "scores.jsonl";
const FORMAT: u32 = ScoredOutput::FORMAT;

/// The one field that a line has in every version of the format.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// What a journal said when it was last read.
pub struct BestScores {
    folder: PathBuf,
    objective: Objective,
    /// The lines, by the digests of their inputs.
    by_input: HashMap<String, Vec<ScoredOutput>>,
    bytes_read: u64,
}

impl BestScores {
    /// Reads the journal in `folder`. Neither need exist.
    pub fn read(folder: PathBuf, objective: Objective) -> Result<Self> {
        let mut scores = Self { folder, objective, by_input: HashMap::new(), bytes_read: 0 };
        scores.read_new_lines()?;
        Ok(scores)
    }

    /// What is known of the input with this digest.
    pub fn of_input(&self, input: &str) -> InputScores<'_> {
        let lines = self.by_input.get(input).map_or(&[][..], Vec::as_slice);
        InputScores { lines, objective: self.objective }
    }

    pub fn output_of(&self, entry: &ScoredOutput) -> PathBuf {
        self.folder.join(&entry.output)
    }

    /// Reads the lines that have been added since, and deletes the outputs that have been beaten.
    pub fn tidy(&mut self) -> Result<()> {
        self.read_new_lines()?;
        let mut beaten: HashSet<&String> =
            self.by_input.values().flatten().map(|it| &it.output).collect();
        for input in self.by_input.keys() {
            for line in self.of_input(input).worth_keeping() {
                beaten.remove(&line.output);
            }
        }
        for file in fs::read_dir(&self.folder)?.flatten() {
            if beaten.contains(&text::name(file.file_name())) {
                _ = fs::remove_file(file.path());
            }
        }
        Ok(())
    }

    fn read_new_lines(&mut self) -> Result<()> {
        let path = self.folder.join(JOURNAL_NAME);
        let mut reader = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            file => BufReader::new(file.with_context(|| files::cannot_read(&path))?),
        };
        reader.seek(SeekFrom::Start(self.bytes_read))?;
        let mut line = Vec::new();
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            self.bytes_read += line.len() as u64;
            if let Some(entry) = parse_line(&line).with_context(|| text::path(&path))? {
                self.by_input.entry(entry.input.clone()).or_default().push(entry);
            }
            line.clear();
        }
        Ok(())
    }
}

/// A damaged line gives no entry. One of a later format is an error, so that nothing is added to it.
fn parse_line(line: &[u8]) -> Result<Option<ScoredOutput>> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let entry: Option<ScoredOutput> = serde_json::from_slice(line).ok();
    let format = match &entry {
        Some(entry) => entry.format,
        None => serde_json::from_slice::<Version>(line).map_or(FORMAT, |it| it.format),
    };
    ensure!(
        format == FORMAT,
        "it has format {format}, but this judge reads format {FORMAT}; use a newer one"
    );
    Ok(entry.filter(|entry| is_plain_file_name(&entry.output) && entry.output != JOURNAL_NAME))
}

/// A journal that is open for adding to.
pub struct Journal {
    folder: PathBuf,
    file: File,
}

impl Journal {
    /// The `folder` must exist.
    pub fn open(folder: PathBuf) -> Result<Self> {
        let path = folder.join(JOURNAL_NAME);
        let file = open_at_new_line(&path).with_context(|| files::cannot_write(&path))?;
        Ok(Self { folder, file })
    }

    /// Adds `entry`, with a copy of the file at `output`.
    pub fn add_with_output(&self, mut entry: ScoredOutput, output: &Path) -> Result<()> {
        let prefix = plain_name(&entry.case) + "-";
        let mut builder = os::ordinary_file_builder();
        let mut copy = builder
            .prefix(&prefix)
            .suffix(".txt")
            .tempfile_in(&self.folder)
            .with_context(|| files::cannot_write(&self.folder))?;
        io::copy(&mut files::open(output)?, copy.as_file_mut())
            .with_context(|| files::cannot_write(copy.path()))?;
        entry.output = files::file_name(&copy.keep()?.1);
        self.add(&entry)
    }

    /// Adds an entry whose output is beside the journal already.
    pub fn add(&self, entry: &ScoredOutput) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        let written = (&self.file).write_all(line.as_bytes());
        written.with_context(|| files::cannot_write(&self.folder.join(JOURNAL_NAME)))
    }
}

/// Opens a file for appending, and ends any half line that it has.
fn open_at_new_line(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut last_byte = [b'\n'];
    os::read_at(&file, &mut last_byte, file.metadata()?.len().saturating_sub(1))?;
    if last_byte != [b'\n'] {
        file.write_all(b"\n")?;
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds an output that holds its own score.
    fn add(journal: &Journal, rules: &str, score: u32) {
        let output = tempfile::NamedTempFile::new().unwrap();
        fs::write(&output, score.to_string()).unwrap();
        let entry = ScoredOutput::new("a", "input", rules, Some(score.into()));
        journal.add_with_output(entry, output.path()).unwrap();
    }

    #[test]
    fn the_best_score_wins_in_any_order_and_only_its_output_stays() {
        for seed in 0..20 {
            let folder = tempfile::tempdir().unwrap();
            let mut scores = BestScores::read(folder.path().into(), Objective::Min).unwrap();
            let journals = [(); 2].map(|()| Journal::open(folder.path().into()).unwrap());
            let mut random = fastrand::Rng::with_seed(seed);
            let offered: Vec<u32> = (0..8).map(|_| random.u32(1..9)).collect();
            for &score in &offered {
                add(&journals[random.usize(..2)], "rules", score);
            }
            scores.tidy().unwrap();
            let least = *offered.iter().min().unwrap();
            let best = scores.of_input("input").best_under(&["rules"]).unwrap();
            assert_eq!(best.score, Some(least.into()), "seed {seed}");
            assert_eq!(fs::read_to_string(scores.output_of(best)).unwrap(), least.to_string());
            assert_eq!(files::list(folder.path()).len(), 2, "seed {seed}");
        }
    }

    #[test]
    fn half_a_line_costs_no_other_line() {
        let folder = tempfile::tempdir().unwrap();
        let first = Journal::open(folder.path().into()).unwrap();
        add(&first, "old", 5);
        (&first.file).write_all(br#"{"format":1,"case":"a","sco"#).unwrap();
        add(&Journal::open(folder.path().into()).unwrap(), "new", 3);
        let scores = BestScores::read(folder.path().into(), Objective::Max).unwrap();
        assert_eq!(scores.of_input("input").best_under(&["old"]).unwrap().score, Some(5.0));
        assert_eq!(scores.of_input("input").best_under(&["new"]).unwrap().score, Some(3.0));
    }

    #[test]
    fn a_line_can_name_no_file_outside_its_folder() {
        let entry = ScoredOutput {
            output: "../a.cpp".into(),
            ..ScoredOutput::new("a", "input", "rules", None)
        };
        assert!(parse_line(&serde_json::to_vec(&entry).unwrap()).unwrap().is_none());
        assert!(parse_line(br#"{"format":2}"#).is_err());
    }
}
