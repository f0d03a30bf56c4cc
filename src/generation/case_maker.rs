//! Follows one recipe, and leaves the files among a launcher's own.

use std::fs;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sha2::{Digest as _, Sha256};

use super::framing;
use super::makers::{Makers, source_of_reference};
use super::tidy::tidy;
use crate::digest::Digest;
use crate::model::{AnswerRecipe, Case, Content, GeneratorCall, InputRecipe, Problem, Recipe};
use crate::process::Launcher;
use crate::run::{self, CaseJudge, CaseRun, Session, Validators};
use crate::{files, os};

pub struct CaseMaker<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    makers: Makers,
    /// These are built when an input first has to be validated.
    validators: OnceLock<Result<Validators<'a>>>,
}

/// The files that come of an input's recipe. They last until the launcher's next input.
pub struct MadeInput {
    pub input: PathBuf,
    /// The answer, if the generator has written that too.
    pub answer: Option<PathBuf>,
}

impl<'a> CaseMaker<'a> {
    /// Builds what the recipes of these `cases` need.
    pub fn new(session: &'a Session, problem: &'a Problem, cases: &[&Case]) -> Self {
        let makers = Makers::build(session, problem, cases.iter().filter_map(|case| case.recipe()));
        Self { session, problem, makers, validators: OnceLock::new() }
    }

    /// A digest of all that goes into the input of `recipe`.
    pub(super) fn input_key(&self, recipe: &Recipe) -> Result<Digest> {
        let origin = match &recipe.input {
            InputRecipe::Given(content) => digest_of(content)?,
            InputRecipe::Generated(call) => {
                let GeneratorCall {
                    generator,
                    args,
                    retries,
                    input_files,
                    answer_file,
                    is_tidied,
                    seed: _,
                } = call.as_ref();
                let generator = self.makers.get(generator)?.digest;
                Digest::of(&(generator, args, retries, input_files, answer_file, is_tidied))
            }
        };
        let framing = framing::digest_of(&recipe.framing)?;
        Ok(Digest::of(&("input", origin, framing, &recipe.input_hash)))
    }

    /// A digest of all that goes into the answer of `case`, whose input has this digest.
    pub(super) fn answer_key(&self, case: &Case, recipe: &Recipe, input: Digest) -> Result<Digest> {
        let origin = match &recipe.answer {
            AnswerRecipe::None => Digest::default(),
            AnswerRecipe::Given(content) => digest_of(content)?,
            AnswerRecipe::Solved(reference, _) => {
                let reference = self.makers.get(&source_of_reference(self.problem, reference))?;
                let interface = &self.problem.interface;
                let streams = (&interface.input_file, &interface.output_file);
                let kind = self.digest_of_task_type()?;
                Digest::of(&(reference.digest, input, &case.settings.solution_args, streams, kind))
            }
        };
        Ok(Digest::of(&("answer", origin, &recipe.answer_hash)))
    }

    /// A digest of the way in which a reference is run. What a manager prints is the answer, and so is
    /// what an interactor leaves for the checker.
    fn digest_of_task_type(&self) -> Result<Digest> {
        let judging = &self.problem.judging;
        let runs = (judging.has_two_steps(), judging.runs_twice(), judging.interacts_twice());
        let program = match (judging.manager(), judging.interactor()) {
            (Some(manager), _) => self.session.build_required("manager", &manager.source)?,
            (None, Some(interactor)) => {
                self.session.build_required("interactor", &interactor.source)?
            }
            (None, None) => return Ok(Digest::of(&runs)),
        };
        let contents: Vec<_> = program.source_files().map(|it| Digest::of_file(it).ok()).collect();
        let processes = judging.manager().map(|manager| (manager.processes, manager.channel));
        Ok(Digest::of(&(contents, runs, processes)))
    }

    pub fn make_input(&self, recipe: &Recipe, launcher: &mut Launcher) -> Result<MadeInput> {
        let mut made = MadeInput { input: launcher.fresh_path("generated"), answer: None };
        match &recipe.input {
            InputRecipe::Given(content) => write_content(content, &made.input)?,
            InputRecipe::Generated(call) => {
                self.run_generator(call, &made.input, launcher)?;
                take_written_files(call, &mut made, launcher)?;
                if call.is_tidied {
                    made.input = tidied_copy(&made.input, launcher)?;
                }
            }
        }
        made.input = framing::apply(&recipe.framing, made.input, launcher)?;
        check_hash(&made.input, recipe.input_hash.as_deref(), "input")?;
        Ok(made)
    }

    fn run_generator(
        &self,
        call: &GeneratorCall,
        input: &Path,
        launcher: &mut Launcher,
    ) -> Result<()> {
        let built = &self.makers.get(&call.generator)?.program;
        // A validator of BAPCtools generates inputs if it finds itself in a folder of this name.
        let linked = built.through_link(&launcher.empty_folder("generators")?.join("run"));
        let generator = linked.as_ref().unwrap_or(built);
        let mut outcome =
            run::generate(launcher, generator, &call.args, input, self.session.cancel);
        for args in &call.retries {
            if outcome.is_ok() {
                break;
            }
            outcome = run::generate(launcher, generator, args, input, self.session.cancel);
        }
        outcome
    }

    /// Fails if a validator rejects the input of `case`.
    pub fn validate(&self, case: &Case, launcher: &mut Launcher) -> Result<()> {
        let validators =
            self.validators.get_or_init(|| Validators::new(self.session, self.problem));
        let validators = validators.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        match validators.objection(launcher, case, self.session.cancel)? {
            Some(objection) => bail!("the validator rejects it: {objection}"),
            None => Ok(()),
        }
    }

    /// Makes the answer to the input of `case`, unless it is to have none.
    pub fn make_answer(
        &self,
        case: &Case,
        recipe: &Recipe,
        launcher: &mut Launcher,
    ) -> Result<Option<PathBuf>> {
        let answer = launcher.fresh_path("expected");
        match &recipe.answer {
            AnswerRecipe::None => {
                let mut self_tests = self.problem.authoring.self_tests.iter();
                let is_self_test = self_tests.any(|test| test.case().name == case.name);
                ensure!(
                    self.problem.answer_optional || is_self_test,
                    "the problem has no reference solution to take its answer from; add one"
                );
                return Ok(None);
            }
            AnswerRecipe::Given(content) => write_content(content, &answer)?,
            AnswerRecipe::Solved(reference, limits) => {
                let reference = self.makers.get(&source_of_reference(self.problem, reference))?;
                let run = CaseRun {
                    program: &reference.program,
                    case: &Case { answer: None, ..case.clone() },
                    limits: *limits,
                    explain: false,
                    whole_texts: None,
                    keeps_output: false,
                    cancel: self.session.cancel,
                };
                let judge = CaseJudge::for_outputs_alone(self.session, self.problem)?;
                let judgement = judge.produce_output(launcher, run, &answer)?;
                let (verdict, message) = (judgement.verdict, judgement.message);
                ensure!(!verdict.is_failure(), "the reference gets {verdict}: it {message}");
            }
        }
        check_hash(&answer, recipe.answer_hash.as_deref(), "answer")?;
        Ok(Some(answer))
    }
}

/// Takes the input and the answer from the files that a generator has written in its folder.
fn take_written_files(
    call: &GeneratorCall,
    made: &mut MadeInput,
    launcher: &Launcher,
) -> Result<()> {
    let open =
        |name: &String| os::open_plain_file(&launcher.folder().join(name)).map(files::as_printed);
    if let Some(written) = call.input_files.iter().find_map(open) {
        write(written, &made.input)?;
    } else if let Some(name) = call.input_files.first() {
        let has_printed = fs::metadata(&made.input)?.len() > 0;
        ensure!(has_printed, "the generator printed nothing, and did not write {name}");
    }
    if let Some(written) = call.answer_file.as_ref().and_then(open) {
        let answer = launcher.fresh_path("generated-answer");
        write(written, &answer)?;
        made.answer = Some(answer);
    }
    Ok(())
}

fn tidied_copy(input: &Path, launcher: &Launcher) -> Result<PathBuf> {
    let copy = launcher.fresh_path("tidied");
    tidy(io::BufReader::new(files::open(input)?), io::BufWriter::new(files::create(&copy)?))
        .with_context(|| files::cannot_write(&copy))?;
    Ok(copy)
}

fn digest_of(content: &Content) -> Result<Digest> {
    match content {
        Content::Text(text) => Ok(Digest::of_bytes(text.as_bytes())),
        Content::CopyOf(path) => Digest::of_file(path).with_context(|| files::cannot_read(path)),
    }
}

pub fn write_content(content: &Content, path: &Path) -> Result<()> {
    match content {
        Content::Text(text) => write(text.as_bytes(), path),
        Content::CopyOf(original) => {
            files::check_is_fetched(original)?;
            write(files::open(original)?, path)
        }
    }
}

fn write(mut content: impl Read, path: &Path) -> Result<()> {
    io::copy(&mut content, &mut files::create(path)?).with_context(|| files::cannot_write(path))?;
    Ok(())
}

/// Fails unless the file at `path`, which is a case's `part`, has the `expected` hash, if there is one.
pub fn check_hash(path: &Path, expected: Option<&str>, part: &str) -> Result<()> {
    let Some(expected) = expected else { return Ok(()) };
    let mut hasher = Sha256::new();
    let mut reader = io::BufReader::with_capacity(1 << 16, files::open(path)?);
    while !reader.fill_buf()?.is_empty() {
        hasher.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    let found: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    ensure!(
        found.eq_ignore_ascii_case(expected),
        "its {part} does not have the hash that the problem states; if the problem was changed on \
         purpose, update its hashes"
    );
    Ok(())
}
