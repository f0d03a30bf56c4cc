//! Saves every output of a run in a folder of the user's, for a visualiser.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};

use super::folder::plain_name;
use crate::model::Submission;
use crate::results::CaseResult;
use crate::run::{BuiltSubmission, OutputKeeper};
use crate::sync::lock;
use crate::{files, text};

pub struct OutputFolder {
    /// The folder of each submission, by its position.
    folders: HashMap<usize, PathBuf>,
    first_error: Mutex<Option<String>>,
}

impl OutputFolder {
    /// Several solutions get a folder each inside `folder`, and so do several problems. It is an error
    /// if an output would replace a test file.
    pub fn new(folder: &Path, submissions: &[Submission]) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| files::cannot_write(folder))?;
        let folder = files::resolve(folder)?;
        let has_one_problem = Submission::by_problem(submissions).count() == 1;
        let mut folders = HashMap::new();
        for of_problem in Submission::by_problem(submissions) {
            let mut of_all = folder.clone();
            if !has_one_problem {
                of_all.push(plain_name(&of_problem[0].problem.id));
            }
            let mut taken = HashSet::new();
            for submission in of_problem {
                let mut own = of_all.clone();
                if submissions.len() > 1 {
                    own.push(name_of_its_own(&submission.solution.name, &mut taken));
                }
                check_no_test_file_is_replaced(&own, submission)?;
                folders.insert(submission.position, own);
            }
        }
        Ok(Self { folders, first_error: Mutex::default() })
    }

    /// Why some output could not be saved, if that is so.
    pub fn into_error(self) -> Option<String> {
        lock(&self.first_error).take()
    }
}

impl OutputKeeper for OutputFolder {
    fn wants_outputs_of(&self, _: &BuiltSubmission) -> bool {
        true
    }

    fn keep(&self, built: &BuiltSubmission, result: &CaseResult, output: &Path) {
        let path = output_path(&self.folders[&built.submission.position], &result.case);
        if let Err(error) = save(output, &path) {
            lock(&self.first_error).get_or_insert(format!("{error:#}"));
        }
    }
}

/// An output is cheap to make again, so this does not wait for the disk.
fn save(output: &Path, path: &Path) -> Result<()> {
    let saved = files::draft(path, files::open(output)?).and_then(|draft| draft.persist(path));
    saved.with_context(|| files::cannot_write(path))
}

/// The file for the output of `case`. It is named as AtCoder's visualisers expect.
pub fn output_path(folder: &Path, case: &str) -> PathBuf {
    let name = format!("{case}.txt");
    let parts = Path::new(&name).components().filter(|part| matches!(part, Component::Normal(_)));
    folder.join(PathBuf::from_iter(parts))
}

/// A folder's name for a `solution`, which is not yet `taken`.
fn name_of_its_own(solution: &str, taken: &mut HashSet<String>) -> String {
    let mut name = plain_name(solution);
    while !taken.insert(name.to_lowercase()) {
        name.push('+');
    }
    name
}

fn check_no_test_file_is_replaced(folder: &Path, submission: &Submission) -> Result<()> {
    let problem = submission.problem;
    let test_files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    let test_files: HashSet<PathBuf> =
        test_files.map(|file| files::entry_path(problem.location.original_of(file))).collect();
    for &index in &submission.cases {
        let path = output_path(folder, &submission.case(index).name);
        if test_files.contains(&files::entry_path(&path)) {
            bail!("{} is a test file; give --keep-output another folder", text::path(&path));
        }
    }
    Ok(())
}
