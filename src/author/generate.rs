//! Makes the cases that a problem has recipes for.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::case_writer::CaseWriter;
use crate::compile::Program;
use crate::digest::Digest;
use crate::model::{Case, Limits, Problem, Recipe, Solution};
use crate::process::Launcher;
use crate::run::{self, Activity, CaseJudge, CaseRun, Event, Session, Validators};
use crate::{files, text};

/// How a generated case stands to the files that were there.
#[derive(Clone, Copy, PartialEq)]
pub enum Generated {
    New,
    Unchanged,
    Replaced,
    /// Different files are there, and they were left alone.
    Differing,
}

/// What came of one recipe.
pub struct GeneratedCase {
    pub state: Generated,
    input: Digest,
}

/// Follows each of the problem's recipes, and returns what came of them in the same order. An input
/// is written only if it is valid and has its answer.
pub fn generate(session: &Session, problem: &Problem, replace: bool) -> Result<Vec<GeneratedCase>> {
    let generator = CaseGenerator::new(session, problem, replace)?;
    let recipes = &problem.authoring.recipes;
    session.begin(Activity::Generating, Some(recipes.len()));
    session.workers.map(recipes, |worker, recipe| {
        let generated = generator
            .follow(recipe, &mut worker.launcher)
            .with_context(|| format!("cannot generate {}/{}", problem.id, recipe.case))?;
        session.emit(Event::Stepped { failed: generated.state == Generated::Differing });
        Ok(generated)
    })
}

/// The cases whose input is that of an earlier one in their folder. Different folders may be
/// subtasks, which rightly share inputs.
pub fn repeated_cases<'a>(recipes: &'a [Recipe], results: &[GeneratedCase]) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    let mut repeated = Vec::new();
    for (recipe, result) in recipes.iter().zip(results) {
        let folder = recipe.case.rsplit_once('/').map(|(folder, _)| folder);
        if !seen.insert((folder, result.input)) {
            repeated.push(recipe.case.as_str());
        }
    }
    repeated
}

/// The programs that make and check one problem's cases.
struct CaseGenerator<'a> {
    session: &'a Session<'a>,
    judge: CaseJudge<'a>,
    validators: Validators<'a>,
    /// There is no reference if the problem needs no answers.
    reference: Option<Reference>,
    data_folder: &'a Path,
    case_writer: CaseWriter<'a>,
    /// Whether files that differ from what is generated are replaced.
    replace: bool,
}

struct Reference {
    program: Program,
    limits: Limits,
}

/// A file that has been made in a scratch folder, and the place where it belongs.
struct NewFile {
    scratch: PathBuf,
    destination: PathBuf,
}

impl<'a> CaseGenerator<'a> {
    fn new(session: &'a Session, problem: &'a Problem, replace: bool) -> Result<Self> {
        let Some(data_folder) = &problem.location.data_folder else {
            bail!("cases cannot be written into {}", text::path(&problem.location.home));
        };
        let trusted = solution_for_answers(problem)?;
        let generators = problem.authoring.recipes.iter().map(|recipe| &recipe.generator);
        session.begin(Activity::Building, None);
        session.build_ahead([], generators.chain(trusted.map(|solution| &solution.source)))?;
        let mut reference = None;
        if let Some(solution) = trusted {
            reference = Some(Reference {
                program: session.build_required("reference", &solution.source)?,
                limits: problem.limits.solution.with(solution.limits),
            });
        }
        let judge = CaseJudge::new(session, problem)?;
        let validators = Validators::new(session, problem)?;
        let case_writer = CaseWriter::of(problem);
        Ok(Self { session, judge, validators, reference, data_folder, case_writer, replace })
    }

    fn follow(&self, recipe: &Recipe, launcher: &mut Launcher) -> Result<GeneratedCase> {
        let case = self.make_input(recipe, launcher)?;
        let digest = Digest::of_file(&case.input)?;
        let mut new_files = Vec::new();
        if let Some(reference) = &self.reference {
            let scratch = self.make_answer(reference, &case, launcher)?;
            let destination = self.data_folder.join(format!("{}.ans", case.name));
            new_files.push(NewFile { scratch, destination });
        }
        let input = self.data_folder.join(format!("{}.in", case.name));
        new_files.push(NewFile { scratch: case.input, destination: input.clone() });
        Ok(GeneratedCase { state: self.put_in_place(&input, new_files)?, input: digest })
    }

    fn make_input(&self, recipe: &Recipe, launcher: &mut Launcher) -> Result<Case> {
        let cancel = self.session.cancel;
        let generator = self.session.build_required("generator", &recipe.generator)?;
        let mut case = Case::new(recipe.case.clone(), launcher.fresh_path("generated"), None);
        case.settings = recipe.settings.clone();
        run::generate(launcher, &generator, &recipe.args, &case.input, cancel)?;
        if let Some(objection) = self.validators.objection(launcher, &case, cancel)? {
            bail!("the validator rejects it: {objection}");
        }
        Ok(case)
    }

    fn make_answer(
        &self,
        Reference { program, limits }: &Reference,
        case: &Case,
        launcher: &mut Launcher,
    ) -> Result<PathBuf> {
        let answer = launcher.fresh_path("expected");
        let cancel = self.session.cancel;
        let run = CaseRun {
            program,
            case,
            limits: *limits,
            explain: false,
            whole_texts: None,
            keeps_output: false,
            cancel,
        };
        let judgement = self.judge.produce_output(launcher, run, &answer)?;
        ensure!(
            !judgement.verdict.is_failure(),
            "the reference gets {}: it {}",
            judgement.verdict,
            judgement.message
        );
        Ok(answer)
    }

    /// Writes those of `new_files` that are not there yet. An answer must come before its input.
    fn put_in_place(&self, input: &Path, mut new_files: Vec<NewFile>) -> Result<Generated> {
        new_files.retain(|file| !file.is_in_place());
        if new_files.is_empty() {
            return Ok(Generated::Unchanged);
        }
        let differs = new_files.iter().any(|file| file.destination.exists());
        if differs && !self.replace {
            return Ok(Generated::Differing);
        }
        for file in new_files.iter().filter(|file| file.destination.exists()) {
            self.case_writer.set_apart(input, &file.destination)?;
        }
        // If this is interrupted, no input may be left beside the answer to another input. So an old
        // case loses its input first, and gets its new one last.
        if new_files.len() > 1 && input.exists() {
            fs::remove_file(input).with_context(|| files::cannot_write(input))?;
        }
        for file in &new_files {
            files::replace_entry(&file.destination, files::open(&file.scratch)?)?;
        }
        Ok(if differs { Generated::Replaced } else { Generated::New })
    }
}

impl NewFile {
    fn is_in_place(&self) -> bool {
        let present = Digest::of_file(&self.destination).ok();
        present.is_some() && present == Digest::of_file(&self.scratch).ok()
    }
}

/// The most trusted solution that runs on every case that is to be generated.
fn solution_for_answers(problem: &Problem) -> Result<Option<&Solution>> {
    let recipes = &problem.authoring.recipes;
    let mut trusted = problem.trusted_solutions();
    trusted.retain(|solution| recipes.iter().all(|recipe| solution.runs_on(&recipe.case)));
    // What an interactive solution prints is no answer.
    if let Some(&solution) = trusted.first()
        && !problem.judging.is_interactive()
    {
        return Ok(Some(solution));
    }
    ensure!(
        problem.answer_optional,
        "{} has no solution to take answers from; add one to its problem.toml",
        problem.id
    );
    Ok(None)
}
