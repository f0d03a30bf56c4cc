//! Turns a folder of test files into cases, and accounts for every file in it.
//!
//! A file becomes part of a case, or is plainly no case, or is named in a warning. A case that is
//! there but cannot be read is an omission, and stops no other case.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, ensure};

use super::gzip;
use super::naming::{self, OtherFile, PairedCase};
use super::reader::Reader;
use crate::files::{self, Entry, EntryKind};
use crate::model::{Case, MAX_CASES, Omission, Problem, Stray, StrayKind};
use crate::text;

/// Each case has two files, and a folder may hold as many others.
const MAX_FILES: usize = 4 * MAX_CASES;
/// How executables begin on Linux and on macOS.
const EXECUTABLE_MAGIC: [&[u8]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];

/// What a folder is there to hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    /// Any file might be meant as a case.
    OnlyTests,
    /// It holds sources or the rest of a problem too, so only a file's name makes it a likely case.
    Mixed,
}

pub struct TestFiles<'a> {
    pub folder: &'a Path,
    /// These all lie below `folder`.
    pub entries: Vec<Entry>,
    pub contents: Contents,
}

/// Gives `problem` the cases below `folder`, which need not exist yet.
pub fn add_cases_below(
    problem: &mut Problem,
    folder: &Path,
    contents: Contents,
    reader: &Reader,
) -> Result<()> {
    let mut entries = Vec::new();
    if folder.exists() {
        entries = files::entries_below(folder, usize::MAX).take(MAX_FILES + 1).collect();
    }
    ensure!(entries.len() <= MAX_FILES, too_many_cases(folder));
    TestFiles { folder, entries, contents }.add_to(problem, reader)
}

/// Makes an input of each file whose name follows no convention, as `0000.txt` does not. This is for
/// a problem that has no cases otherwise, and whose files are known to be inputs.
pub fn take_unknown_files_as_inputs(problem: &mut Problem) {
    let Some(folder) = problem.location.data_folder.clone() else { return };
    let unknown = problem.strays.extract_if(.., |stray| stray.kind == StrayKind::Unknown);
    let mut paths: Vec<String> = unknown.map(|stray| stray.name).collect();
    paths.sort_by(|first, second| natord::compare(first, second));
    for path in paths {
        let name = path.strip_suffix(".txt").unwrap_or(&path).to_owned();
        problem.cases.push(Case::new(name, folder.join(path), None));
    }
    Case::make_names_distinct(&mut problem.cases);
}

fn too_many_cases(folder: &Path) -> String {
    format!("{} holds more than {MAX_CASES} cases; split it", text::path(folder))
}

impl TestFiles<'_> {
    pub fn add_to(mut self, problem: &mut Problem, reader: &Reader) -> Result<()> {
        problem.location.data_folder = Some(self.folder.to_owned());
        self.set_aside_odd_entries(problem);
        let names: Vec<String> = self.entries.iter().map(|it| self.plain_name(it)).collect();
        let pairing = naming::pair(&names);
        ensure!(pairing.cases.len() <= MAX_CASES, too_many_cases(self.folder));
        for &index in &pairing.orphans {
            problem.strays.push(self.stray(index, StrayKind::AnswerWithoutInput));
        }
        self.name_unused_files(&pairing.unmarked, problem, reader);

        let used = pairing.cases.iter().flat_map(|case| [Some(case.input), case.answer]).flatten();
        problem.location.compressed_originals =
            gzip::replace_by_copies(&mut self.entries, used, reader.cache)?.into();
        self.add_cases(pairing.cases, problem);
        Ok(())
    }

    /// Takes out the entries that must not be paired, whatever they are called.
    fn set_aside_odd_entries(&mut self, problem: &mut Problem) {
        let mut special = Vec::new();
        for entry in std::mem::take(&mut self.entries) {
            match &entry.kind {
                EntryKind::Special => special.push(relative_name(&entry.path, self.folder)),
                EntryKind::Unreadable(cause) if entry.path.is_dir() => {
                    let reason = format!("{}: {cause}", files::cannot_read(&entry.path));
                    problem.omissions.push(Omission::of_problem(reason));
                }
                EntryKind::File if is_compiled_program(&entry.path) => {}
                EntryKind::File | EntryKind::Unreadable(_) => self.entries.push(entry),
            }
        }
        if self.contents == Contents::Mixed {
            special.retain(|name| OtherFile::called(name) == OtherFile::LikeACase);
        }
        if !special.is_empty() {
            let names = text::some_of(&special);
            problem.warnings.push(format!("pipes and devices are not read as cases: {names}"));
        }
    }

    /// The name that an entry is paired by, which is that of its content if it is compressed.
    fn plain_name(&self, entry: &Entry) -> String {
        relative_name(&gzip::without_extension(&entry.path), self.folder)
    }

    fn stray(&self, index: usize, kind: StrayKind) -> Stray {
        Stray { name: relative_name(&self.entries[index].path, self.folder), kind }
    }

    fn list_names(&self, indices: &[usize]) -> String {
        let paths = indices.iter().map(|&index| &self.entries[index].path);
        let mut names: Vec<String> = paths.map(|path| relative_name(path, self.folder)).collect();
        names.sort_by(|first, second| natord::compare(first, second));
        text::some_of(&names)
    }

    /// Warns of those of the `unmarked` entries that may be meant as cases or as their settings.
    fn name_unused_files(&self, unmarked: &[usize], problem: &mut Problem, reader: &Reader) {
        let mut settings = Vec::new();
        for &index in unmarked {
            let path = &self.entries[index].path;
            match (OtherFile::called(&files::file_name(path)), self.contents) {
                (OtherFile::LikeACase, _) | (OtherFile::Unknown, Contents::OnlyTests) => {
                    problem.strays.push(self.stray(index, StrayKind::Unknown));
                }
                (OtherFile::Archive, Contents::OnlyTests) => {
                    problem.strays.push(self.stray(index, StrayKind::Archive));
                }
                (OtherFile::Settings, _) if !reader.has_read(path) => settings.push(index),
                (OtherFile::Checker, Contents::OnlyTests) => {
                    problem.location.bundled_checker = Some(path.clone());
                }
                _ => {}
            }
        }
        if !settings.is_empty() {
            problem.warnings.push(warning_of_settings(&self.list_names(&settings)));
        }
    }

    /// Adds the cases that can be read, and one omission for all the others.
    fn add_cases(&self, paired: Vec<PairedCase>, problem: &mut Problem) {
        let mut unreadable = UnreadableCases::default();
        for PairedCase { name, input, answer } in paired {
            let input = &self.entries[input];
            let answer = answer.map(|index| &self.entries[index]);
            if let Some(fault) = fault_of(input).or_else(|| answer.and_then(fault_of)) {
                unreadable.add(name, fault);
            } else {
                let answer = answer.map(|answer| answer.path.clone());
                problem.cases.push(Case::new(name, input.path.clone(), answer));
            }
        }
        problem.omissions.extend(unreadable.into_omission());
    }
}

/// Cases that cannot be read. They often have one cause, so only the first fault is told.
#[derive(Default)]
pub struct UnreadableCases {
    names: Vec<String>,
    first_fault: Option<String>,
}

impl UnreadableCases {
    pub fn add(&mut self, name: String, fault: String) {
        self.names.push(name);
        self.first_fault.get_or_insert(fault);
    }

    pub fn into_omission(self) -> Option<Omission> {
        let reason = format!("cannot run {}: {}", text::some_of(&self.names), self.first_fault?);
        Some(Omission { reason, cases: self.names })
    }
}

pub fn warning_of_settings(file_names: &str) -> String {
    format!("the settings in {file_names} are not used; give any limits and checker as options")
}

/// Why a test file cannot be read, with the next step.
pub fn fault_of(entry: &Entry) -> Option<String> {
    if let Err(pointer) = files::check_is_fetched(&entry.path) {
        return Some(pointer.to_string());
    }
    let EntryKind::Unreadable(cause) = &entry.kind else { return None };
    Some(format!("{}: {cause}; mend or remove it", files::cannot_read(&entry.path)))
}

/// The path from `folder` to `file`, with `/` between its parts on every system.
pub fn relative_name(file: &Path, folder: &Path) -> String {
    let relative = file.strip_prefix(folder).unwrap_or(file);
    let parts: Vec<String> = relative.iter().map(text::name).collect();
    parts.join("/")
}

/// Whether this is a program with a name such as `1000` or `a.out`, which a test file could have.
fn is_compiled_program(file: &Path) -> bool {
    if !["", "out"].contains(&files::extension(file).as_str()) {
        return false;
    }
    let start = File::open(file).and_then(|file| files::read_start(file, 4));
    start.is_ok_and(|start| EXECUTABLE_MAGIC.contains(&start.as_slice()))
}
