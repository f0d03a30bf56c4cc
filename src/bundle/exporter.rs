//! Takes solutions through their languages' bundlers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::export::Export;
use super::job::Job;
use super::{c, jvm, pass_through, python, rust};
use crate::discover::{Found, Target};
use crate::files;
use crate::language::entry_points::{entry_points, has_usual_name};
use crate::language::jvm::Dialect;
use crate::language::{BundlerKind, Language};
use crate::model::{Source, Submission};
use crate::online_judge::JudgeChoice;
use crate::run::Session;

pub struct Exporter<'a> {
    pub session: &'a Session<'a>,
    /// Whether to drop comments and layout even if the file would fit with them.
    pub minify: bool,
    pub judge_choice: JudgeChoice<'a>,
}

/// What comes of a solution, unless bundling itself fails.
enum ExportResult {
    Exported(Box<Export>),
    /// The solution cannot be built even as it stands, for this reason.
    Unbuildable(anyhow::Error),
}

impl Exporter<'_> {
    /// Exports the solution of a target that has just one.
    pub fn export(&self, target: &Target) -> Result<Export> {
        match self.try_to_export(&Submission::new(&target.problem, &target.solutions[0]))? {
            ExportResult::Exported(export) => Ok(*export),
            ExportResult::Unbuildable(error) => Err(error),
        }
    }

    /// Puts the export of each solution in place of its source, and returns the exports. A solution
    /// that does not build is left as it is, so that a run gives it its verdict or skips it. One that
    /// builds but cannot be bundled is taken out, and becomes one of the errors.
    pub fn replace_solutions(&self, found: &mut Found) -> Result<Vec<Export>> {
        let submissions: Vec<_> = found.targets.iter().flat_map(|it| it.submissions(&[])).collect();
        let results = self.session.workers.map(&submissions, |_, it| Ok(self.try_to_export(it)))?;
        let mut results = results.into_iter();
        let mut exports = Vec::new();
        for target in &mut found.targets {
            let solutions = std::mem::take(&mut target.solutions);
            for (mut solution, result) in solutions.into_iter().zip(&mut results) {
                match result {
                    Ok(ExportResult::Exported(export)) => {
                        solution.source = export.source.clone();
                        exports.push(*export);
                        target.solutions.push(solution);
                    }
                    Ok(ExportResult::Unbuildable(_)) => target.solutions.push(solution),
                    Err(error) => found.errors.push(format!("{error:#}")),
                }
            }
        }
        if !found.errors.is_empty() {
            found.targets.retain(|target| !target.solutions.is_empty());
        }
        Ok(exports)
    }

    fn try_to_export(&self, submission: &Submission) -> Result<ExportResult> {
        let source = submission.source();
        // The bundler runs outside the sandbox, and could be led to read any file. A sandboxed build
        // first shows that the solution uses only files that it may read.
        if self.session.settings.sandboxed
            && let Some(error) = self.build_error(&source)?
        {
            return Ok(ExportResult::Unbuildable(error));
        }
        let bundling_error = match self.bundle(submission, &source) {
            Ok(export) => return Ok(ExportResult::Exported(Box::new(export))),
            Err(error) => error,
        };
        match self.build_error(&source)? {
            Some(error) => Ok(ExportResult::Unbuildable(error)),
            None => Err(bundling_error.context(format!("cannot bundle {}", source.label()))),
        }
    }

    /// Why the solution does not build as it stands, if it does not.
    fn build_error(&self, source: &Source) -> Result<Option<anyhow::Error>> {
        Ok(self.session.build_solution(source)?.required("solution", source).err())
    }

    fn bundle(&self, submission: &Submission, source: &Source) -> Result<Export> {
        let path =
            self.starting_file(source.path().context("it is a command; name its source")?)?;
        // The bundler finds the source's libraries, and the export has to do without them.
        let language =
            self.language_of(source, &path)?.with_library_folders(&source.library_folders);
        let job = Job {
            session: self.session,
            name: &submission.solution.name,
            source: &Source { library_folders: Vec::new(), ..source.clone() },
            language: &language,
            path,
            destination: self.judge_choice.destination(submission.problem.url.as_deref()),
            minify: self.minify,
        };
        match job.language.bundler() {
            BundlerKind::Rust => rust::export(&job),
            BundlerKind::C => c::export(&job),
            BundlerKind::Python => python::export(&job),
            BundlerKind::Java => jvm::export(&job, Dialect::Java),
            BundlerKind::Kotlin => jvm::export(&job, Dialect::Kotlin),
            BundlerKind::None => job.finish(pass_through::pass_through(&job.path, job.language)?),
        }
    }

    /// `path`, or the file that starts the program if it is a folder.
    fn starting_file(&self, path: &Path) -> Result<PathBuf> {
        if !path.is_dir() {
            return Ok(path.to_owned());
        }
        let mut found = files::walk(path, usize::MAX).collect::<Result<Vec<_>>>()?;
        // The other bundlers would miss the sources that the first does not name.
        if found.len() > 1
            && let Some(language) = self.session.languages.of_program(path)?
            && (language.bundler() == BundlerKind::Python || language.jvm_dialect().is_some())
        {
            found.retain(|file| language.compiles(file));
            found = entry_points(path, &found, language);
            if found.iter().any(|file| has_usual_name(file, path)) {
                found.retain(|file| has_usual_name(file, path));
            }
        }
        ensure!(found.len() == 1, "it is a folder; name the file in it that starts the program");
        Ok(found.remove(0))
    }

    fn language_of(&self, source: &Source, path: &Path) -> Result<&Language> {
        let languages = self.session.languages;
        if let Some(name) = &source.language {
            return languages.named(name);
        }
        let usual = languages.of_path(path).context("it is not source code; name its source")?;
        Ok(languages.of_shebang(path, &files::read_text(path)?).unwrap_or(usual))
    }
}
