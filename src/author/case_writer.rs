//! Replaces the files of one case without changing any other case.
//!
//! Setters often link one case's file to another's. A write must not go through such a link, and a
//! link that leads to the file must not show the new content either. That link may belong to another
//! task or another problem.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::read::GzEncoder;

use crate::discover::Workspace;
use crate::model::{Case, Problem};
use crate::{cache, files, formats, text};

/// A system follows no more links in a row than this.
const MAX_LINKS_IN_A_ROW: usize = 40;
/// The folder around a problem may be a home folder, so the search for links in it is bounded. This
/// depth reaches the groups of another package, as in `hard/data/secret/big/1.ans`.
const DEPTH_AROUND: usize = 5;
const MAX_FILES_AROUND: usize = 50_000;

pub struct CaseWriter<'a> {
    problem: &'a Problem,
    /// For each entry of a folder, the test files that are that entry or that lead through it.
    users: OnceLock<HashMap<PathBuf, Vec<TestFile<'a>>>>,
    /// For each entry of a folder, the links among all the test files nearby that lead through it.
    links: OnceLock<HashMap<PathBuf, Vec<PathBuf>>>,
}

struct TestFile<'a> {
    case: &'a Case,
    path: &'a Path,
}

impl<'a> CaseWriter<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self { problem, users: OnceLock::new(), links: OnceLock::new() }
    }

    /// Whether the files of `case` are the user's own, and not copies of what an archive or an editor holds.
    pub fn can_write(&self, case: &Case) -> bool {
        !cache::is_cached_copy(self.problem.location.original_of(&case.input))
    }

    /// Makes a copy of `content` the answer to `case`, in place of any that it has, and returns its path.
    pub fn write_answer(&self, case: &Case, content: &Path) -> Result<PathBuf> {
        let location = &self.problem.location;
        let input = location.original_of(&case.input);
        ensure!(self.can_write(case), cannot_write_answers(self.problem));
        if let Some(answer) = &case.answer {
            self.replace(&case.input, answer, content)?;
            return Ok(location.original_of(answer).to_owned());
        }
        let answer = formats::answer_path(input);
        let is_written = files::write_new(&answer, files::open(content)?)?;
        ensure!(is_written, "{} is in the way of the answer to {}", text::path(&answer), case.name);
        Ok(answer)
    }

    /// Replaces `file`, of the case that has this `input`, by a copy of `content`.
    pub fn replace(&self, input: &Path, file: &Path, content: &Path) -> Result<()> {
        self.set_apart(input, file)?;
        let original = self.problem.location.original_of(file);
        let content = files::open(content)?;
        if original == file || files::extension(original) != "gz" {
            return files::replace_entry(original, content);
        }
        files::replace_entry(original, GzEncoder::new(content, Compression::default()))
    }

    /// Gives each other case that links to `file` a copy of its own, so that `file` may be changed.
    pub fn set_apart(&self, input: &Path, file: &Path) -> Result<()> {
        let location = &self.problem.location;
        let entry = files::entry_path(location.original_of(file));
        let own_input = files::entry_path(location.original_of(input));
        let users = self.users.get_or_init(|| self.list_users());
        for TestFile { case, path } in users.get(&entry).into_iter().flatten() {
            // With a link to its whole folder, one case goes by two names.
            if files::entry_path(location.original_of(&case.input)) == own_input {
                continue;
            }
            ensure!(
                files::entry_path(path) != entry,
                "{} also belongs to the case {}; give each case its own file",
                text::path(path),
                case.name
            );
            replace_link_by_copy(path)?;
        }
        let links = self.links.get_or_init(|| self.list_links());
        for link in links.get(&entry).into_iter().flatten().filter(|link| **link != own_input) {
            replace_link_by_copy(link)?;
        }
        Ok(())
    }

    fn list_links(&self) -> HashMap<PathBuf, Vec<PathBuf>> {
        let mut links: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
        for path in self.files_nearby() {
            if path.is_symlink() && formats::is_named_like_a_test_file(&path) {
                let entries = entries_on_the_way(&path);
                for entry in &entries[1..] {
                    links.entry(entry.clone()).or_default().push(entries[0].clone());
                }
            }
        }
        links
    }

    /// The files in the problem's own place, in the folder around that, and in its workspace.
    fn files_nearby(&self) -> impl Iterator<Item = PathBuf> {
        let place = self.problem.location.of_cases();
        let mut folders = vec![place.to_owned()];
        folders.extend(Workspace::around(place).iter().flat_map(Workspace::top_folders));
        let around = files::walk(files::folder_of(place), DEPTH_AROUND).take(MAX_FILES_AROUND);
        folders.into_iter().flat_map(|it| files::walk(&it, usize::MAX)).chain(around).flatten()
    }

    fn list_users(&self) -> HashMap<PathBuf, Vec<TestFile<'a>>> {
        let mut users: HashMap<PathBuf, Vec<TestFile>> = HashMap::new();
        for case in &self.problem.cases {
            for file in case.answer.iter().chain([&case.input]) {
                let path = self.problem.location.original_of(file);
                for entry in entries_on_the_way(path) {
                    users.entry(entry).or_default().push(TestFile { case, path });
                }
            }
        }
        users
    }
}

pub fn cannot_write_answers(problem: &Problem) -> String {
    let home = text::path(&problem.location.home);
    format!("{home} is an archive or an editor's file, so answers cannot be written into it")
}

fn replace_link_by_copy(path: &Path) -> Result<()> {
    if path.is_symlink() {
        files::replace_entry(path, files::open(path)?)?;
    }
    Ok(())
}

/// The entry at `path`, and each further one that its links lead through.
fn entries_on_the_way(path: &Path) -> Vec<PathBuf> {
    let mut entries = vec![files::entry_path(path)];
    while entries.len() <= MAX_LINKS_IN_A_ROW
        && let Some(last) = entries.last()
        && let Ok(target) = fs::read_link(last)
    {
        entries.push(files::entry_path(&files::folder_of(last).join(target)));
    }
    entries
}
