//! Loads the problems that sources name, each only once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::attributes::{Attributes, Subject};
use super::catalogue::Catalogue;
use super::library::Library;
use super::problem_url::ProblemUrl;
use crate::cache::Cache;
use crate::discover::target::{Target, TargetSpec, solution_name};
use crate::model::{Case, Checker, Comparison, Judging, Problem, Source};
use crate::{files, formats, text};

pub struct NamedProblems<'a> {
    /// The `problem_folders` of `judge.toml`.
    folders: &'a [PathBuf],
    current_folder: &'a Path,
    cache: &'a Cache,
    /// One for each of the `folders`, once a problem has been looked for.
    catalogues: Vec<Catalogue>,
    libraries: HashMap<PathBuf, Library>,
    problems: HashMap<PathBuf, Arc<Problem>>,
}

impl<'a> NamedProblems<'a> {
    pub fn new(folders: &'a [PathBuf], current_folder: &'a Path, cache: &'a Cache) -> Self {
        let (libraries, problems) = (HashMap::new(), HashMap::new());
        Self { folders, current_folder, cache, catalogues: Vec::new(), libraries, problems }
    }

    pub fn folders(&self) -> &'a [PathBuf] {
        self.folders
    }

    /// The source at `path`, which can find the library that it verifies.
    pub fn source_at(&mut self, path: &Path) -> Result<Source> {
        let mut source = formats::source_at(path)?;
        self.library_around(&files::entry_path(path)).configure(&mut source);
        Ok(source)
    }

    /// The source at `path` on the problem that it names, unless that is in none of the listed folders.
    pub fn target_for(&mut self, path: &Path, attributes: &Attributes) -> Result<Option<Target>> {
        let found = self.find(attributes, &files::entry_path(path));
        let Some(problem) = found.with_context(|| format!("cannot judge {}", text::path(path)))?
        else {
            return Ok(None);
        };
        let mut target = Target::of_source(problem, solution_name(path), self.source_at(path)?);
        target.solutions[0].limits = attributes.limits;
        target.spec = TargetSpec::Word(solution_name(path).into());
        Ok(Some(target))
    }

    fn find(&mut self, attributes: &Attributes, path: &Path) -> Result<Option<Arc<Problem>>> {
        let problem = match &attributes.subject {
            Subject::Problem(url) => self.at_url(url)?,
            Subject::LocalCases(written) => {
                let place = self.library_around(path).resolve(written, files::folder_of(path));
                Some(self.load(&files::resolve(&place).context("its LOCALCASE is missing")?, None)?)
            }
            Subject::Standalone => Some(self.standalone()?),
            Subject::UnitTest => None,
        };
        Ok(problem.map(|problem| with_tolerance(problem, attributes.tolerance)))
    }

    /// What the user can do about problems that were not found.
    pub fn advice(&self) -> String {
        if self.folders.is_empty() {
            return "list the folders that hold your problems in judge.toml, as in \
                    problem_folders = [\"../library-checker-problems\"]"
                .to_owned();
        }
        let names: Vec<String> = self.folders.iter().map(|folder| text::path(folder)).collect();
        match self.folders.iter().find(|folder| !folder.is_dir()) {
            Some(missing) => {
                format!(
                    "problem_folders in judge.toml lists {}, which is no folder",
                    text::path(missing)
                )
            }
            None => format!(
                "give each missing problem a folder that is named as its URL ends, in {} or in \
                 another of the problem_folders in judge.toml",
                names.join(" or ")
            ),
        }
    }

    fn library_around(&mut self, path: &Path) -> &Library {
        let root = Library::root_around(path, self.current_folder);
        self.libraries.entry(root.to_owned()).or_insert_with(|| Library::at(root))
    }

    fn at_url(&mut self, url: &str) -> Result<Option<Arc<Problem>>> {
        if self.catalogues.is_empty() {
            self.catalogues.extend(self.folders.iter().map(|folder| Catalogue::of_folder(folder)));
        }
        let parsed = ProblemUrl::new(url);
        for catalogue in &self.catalogues {
            if let Some(place) = catalogue.find(&parsed)?.map(Path::to_owned) {
                return self.load(&place, Some(url)).map(Some);
            }
        }
        Ok(None)
    }

    /// The problem at `place`. If it was found by a `url`, it goes by the name in that.
    fn load(&mut self, place: &Path, url: Option<&str>) -> Result<Arc<Problem>> {
        if let Some(known) = self.problems.get(place) {
            return Ok(known.clone());
        }
        let mut problems = formats::load(place, self.cache).complete()?;
        if problems.len() > 1 {
            bail!("{} is named like its problem, but holds several", text::path(place));
        }
        let mut problem = problems.remove(0);
        if let Some(url) = url
            && problem.url.is_none()
        {
            problem.id = ProblemUrl::new(url).id;
            problem.url = Some(url.to_owned());
        }
        let problem = Arc::new(problem);
        self.problems.insert(place.to_owned(), problem.clone());
        Ok(problem)
    }

    /// A problem with one empty input, which accepts any program that ends well.
    fn standalone(&mut self) -> Result<Arc<Problem>> {
        const INPUT: &str = "empty.in";
        let folder = self
            .cache
            .folder("standalone", &INPUT, |folder| Ok(fs::write(folder.join(INPUT), "")?))?;
        let problem = self.problems.entry(folder.clone()).or_insert_with(|| {
            Arc::new(Problem {
                id: "standalone".to_owned(),
                judging: Judging::Batch { checker: Checker::NONE },
                answer_optional: true,
                cases: vec![Case::new("empty".to_owned(), folder.join(INPUT), None)],
                ..formats::empty_problem(&folder)
            })
        });
        Ok(problem.clone())
    }
}

/// Says that the source at `path` is not judged for want of the problem at `url`.
pub fn lack_of_problem(path: &Path, url: &str) -> String {
    format!("cannot judge {}: its problem {} was not found", text::path(path), text::visible(url))
}

/// `problem`, with any `tolerance` in place of its built-in comparison. A checker program stays.
fn with_tolerance(mut problem: Arc<Problem>, tolerance: Option<f64>) -> Arc<Problem> {
    if tolerance.is_some() && problem.judging.checker().is_builtin() {
        let checker = Checker::Builtin(Comparison::within(tolerance, false));
        let judging = problem.judging.with_programs(checker, problem.judging.interactor().cloned());
        Arc::make_mut(&mut problem).judging = judging;
    }
    problem
}
