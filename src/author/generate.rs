//! Makes the cases that a problem has recipes for, and writes them where its format keeps them.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::case_writer::CaseWriter;
use super::written_inputs::WrittenInputs;
use crate::digest::Digest;
use crate::generation::{CaseMaker, omissions_of, write_content};
use crate::model::{AnswerRecipe, Case, Content, Generation, Problem, SelfTest};
use crate::process::Launcher;
use crate::run::{Activity, Event, Session};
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

/// What came of one recipe, or of one other file that the problem generates.
pub struct GeneratedCase {
    pub name: String,
    pub state: Generated,
    /// The digest of the input, if no other case should have the same.
    unique_input: Option<Digest>,
}

pub fn has_recipes(problem: &Problem) -> bool {
    problem.authoring.case_lister.is_some()
        || problem.cases_and_self_tests().any(|case| case.generation.is_some())
}

/// What came of all the recipes of a problem.
pub struct Outcome {
    /// They are in the order of their recipes.
    pub cases: Vec<GeneratedCase>,
    /// Why the others could not be made.
    pub errors: Vec<String>,
}

/// Follows each of the problem's recipes afresh. An input is written only if it is valid and has its
/// answer.
pub fn generate(session: &Session, problem: &Problem, replace: bool) -> Result<Outcome> {
    let home = &problem.location.home;
    ensure!(
        !problem.location.is_unpacked,
        "cases cannot be written into {}; unpack it",
        text::path(home)
    );
    let mut cases: Vec<&Case> = problem.cases_and_self_tests().collect();
    cases.retain(|case| case.generation.is_some());
    let generator = CaseGenerator {
        problem,
        maker: CaseMaker::new(session, problem, &cases),
        case_writer: CaseWriter::of(problem),
        replace,
    };
    session.begin(Activity::Generating, Some(cases.len()));
    let attempts = session.workers.map(&cases, |worker, case| {
        let generated = generator.follow(case, &mut worker.launcher);
        worker.recover()?;
        let is_fine = generated.as_ref().is_ok_and(|it| it.state != Generated::Differing);
        session.emit(Event::Stepped { failed: !is_fine });
        Ok(generated)
    })?;
    let mut results = Vec::new();
    let mut written_inputs = WrittenInputs::load(session.cache, problem)?;
    let mut failures: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (case, attempt) in cases.iter().zip(attempts) {
        match attempt {
            Ok(generated) => {
                if let (Some(generation), Some(digest)) = (&case.generation, generated.unique_input)
                {
                    written_inputs.add(&generation.input_place, digest);
                }
                results.push(generated);
            }
            Err(error) => {
                let name = format!("{}/{}", problem.id, case.name);
                failures.entry(format!("{error:#}")).or_default().push(name);
            }
        }
    }
    written_inputs.save();
    let mut errors: Vec<String> = omissions_of(failures).into_iter().map(|it| it.reason).collect();
    errors.extend(problem.omissions.iter().map(|it| format!("{}: {}", problem.id, it.reason)));
    for (place, content) in &problem.authoring.generated_files {
        let written = session
            .workers
            .with_one(|worker| generator.write_file(place, content, &worker.launcher))?;
        // These are no cases, so they are counted only if the user has to do something about them.
        if written == Generated::Differing {
            results.push(GeneratedCase {
                name: text::path(place),
                state: written,
                unique_input: None,
            });
        }
    }
    Ok(Outcome { cases: results, errors })
}

/// The cases whose input is that of an earlier one in their folder. Different folders may be
/// subtasks, which rightly share inputs.
pub fn repeated_cases(results: &[GeneratedCase]) -> Vec<&str> {
    let mut seen = HashSet::new();
    let mut repeated = Vec::new();
    for GeneratedCase { name, unique_input, .. } in results {
        let folder = name.rsplit_once('/').map(|(folder, _)| folder);
        if unique_input.is_some() && !seen.insert((folder, unique_input)) {
            repeated.push(name.as_str());
        }
    }
    repeated
}

/// Makes one problem's cases, and puts them in their places.
struct CaseGenerator<'a> {
    problem: &'a Problem,
    maker: CaseMaker<'a>,
    case_writer: CaseWriter<'a>,
    /// Whether files that differ from what is generated are replaced.
    replace: bool,
}

/// A file that has been made in a scratch folder, and the place where it belongs.
struct NewFile {
    scratch: PathBuf,
    destination: PathBuf,
}

impl CaseGenerator<'_> {
    /// The `case` must have a recipe.
    fn follow(&self, case: &Case, launcher: &mut Launcher) -> Result<GeneratedCase> {
        let Generation { recipe, input_place, answer_place } =
            case.generation.as_deref().context("it has no recipe")?;
        let made = self.maker.make_input(recipe, launcher)?;
        let made_case = Case { input: made.input, ..case.clone() };
        // An input with its stated hash is the one that the problem's authors have validated.
        if recipe.input_hash.is_none() && !self.is_meant_to_be_invalid(case) {
            self.maker.validate(&made_case, launcher)?;
        }
        let answer = match (made.answer, &recipe.answer) {
            (Some(answer), AnswerRecipe::None | AnswerRecipe::Solved(..)) => Some(answer),
            _ => self.maker.make_answer(&made_case, recipe, launcher)?,
        };
        let digest = Digest::of_file(&made_case.input)?;
        let mut new_files = Vec::new();
        new_files
            .extend(answer.map(|scratch| NewFile { scratch, destination: answer_place.clone() }));
        new_files.push(NewFile { scratch: made_case.input, destination: input_place.clone() });
        new_files.retain(|file| !self.is_in_place_as_copy(case, file));
        Ok(GeneratedCase {
            name: case.name.clone(),
            state: self.put_in_place(input_place, new_files)?,
            unique_input: if recipe.may_repeat { None } else { Some(digest) },
        })
    }

    /// Whether `case` has `file` already, in a form that programs get a copy of, as with CR LF.
    fn is_in_place_as_copy(&self, case: &Case, file: &NewFile) -> bool {
        let mut present = [&case.input].into_iter().chain(&case.answer);
        present.any(|copy| {
            *copy != file.destination
                && self.problem.location.original_of(copy) == file.destination
                && have_same_content(copy, &file.scratch)
        })
    }

    fn is_meant_to_be_invalid(&self, case: &Case) -> bool {
        let mut tests = self.problem.authoring.self_tests.iter();
        tests.any(
            |test| matches!(test, SelfTest::InvalidInput(invalid) if invalid.name == case.name),
        )
    }

    fn write_file(
        &self,
        place: &Path,
        content: &Content,
        launcher: &Launcher,
    ) -> Result<Generated> {
        let scratch = launcher.fresh_path("generated");
        write_content(content, &scratch)?;
        self.put_in_place(place, vec![NewFile { scratch, destination: place.to_owned() }])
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
        have_same_content(&self.destination, &self.scratch)
    }
}

fn have_same_content(first: &Path, second: &Path) -> bool {
    let digest = Digest::of_file(first).ok();
    digest.is_some() && digest == Digest::of_file(second).ok()
}
