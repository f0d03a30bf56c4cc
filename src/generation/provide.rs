//! Gives the cases that a command needs their files: the problem's own, or else ones in the cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::case_list::list_cases;
use super::case_maker::{CaseMaker, check_hash};
use super::case_store::{CaseStore, StoredFile};
use crate::digest::Digest;
use crate::discover::Target;
use crate::model::{AnswerRecipe, Case, Omission, Pattern, Problem, Recipe, SelfTest, Solution};
use crate::process::Launcher;
use crate::run::{Activity, Session};
use crate::{files, text};

/// What was done for one problem.
#[derive(Default)]
pub struct Provided {
    pub problem: String,
    /// For how many cases a file had to be made.
    pub made: usize,
    /// The cases whose own files were passed over, since they do not have the stated hashes.
    pub outdated: Vec<String>,
}

/// A case that lacks a file.
struct Need<'a> {
    /// Its index among the problem's cases and self-tests.
    index: usize,
    case: &'a Case,
    recipe: &'a Recipe,
    /// Whether the problem has the input, so that only the answer is lacking.
    has_input: bool,
}

struct CaseFiles {
    input: PathBuf,
    answer: Option<PathBuf>,
    /// Whether either was not in the cache.
    is_new: bool,
}

/// Provides the cases that the solutions of `targets` run on, and that any of `patterns` matches. No
/// patterns mean all cases. Targets that shared a problem still do.
pub fn provide_for_targets(
    session: &Session,
    targets: &mut [Target],
    patterns: &[Pattern],
) -> Result<Vec<Provided>> {
    let mut all_provided = Vec::new();
    for sharing in targets.chunk_by_mut(|first, next| Arc::ptr_eq(&first.problem, &next.problem)) {
        if sharing[0].problem.cases.iter().all(|case| case.generation.is_none()) {
            continue;
        }
        let mut problem = Problem::clone(&sharing[0].problem);
        let solutions: Vec<&Solution> = sharing.iter().flat_map(|it| &it.solutions).collect();
        // A time limit is derived from all the cases, whichever are judged.
        let needs_all = problem.limits.timing.derive_in_steps_of.is_some();
        let is_needed = |case: &Case| {
            let is_chosen = patterns.is_empty() || patterns.iter().any(|it| it.matches(&case.name));
            needs_all || (is_chosen && solutions.iter().any(|it| it.runs_on(&case.name)))
        };
        let needed = Vec::from_iter(problem.cases.iter().map(is_needed));
        all_provided.push(provide(session, &mut problem, &needed)?);
        let problem = Arc::new(problem);
        for target in sharing {
            target.problem = problem.clone();
        }
    }
    Ok(all_provided)
}

/// Provides every case of `problem`, and those that test its own programs.
pub fn provide_cases(session: &Session, problem: &mut Problem) -> Result<Provided> {
    list_cases(session, problem);
    let needed = vec![true; problem.cases_and_self_tests().count()];
    provide(session, problem, &needed)
}

/// Provides those of the problem's cases and self-tests that are `needed`. One that cannot be made
/// stays pending, and becomes an omission.
fn provide(session: &Session, problem: &mut Problem, needed: &[bool]) -> Result<Provided> {
    let mut provided = Provided { problem: problem.id.clone(), ..Provided::default() };
    if problem.cases_and_self_tests().all(|case| case.generation.is_none()) {
        return Ok(provided);
    }
    let store = CaseStore::open(session.cache, problem)?;
    let needs = list_needs(problem, needed, &store, &mut provided.outdated);
    let indices: Vec<usize> = needs.iter().map(|need| need.index).collect();
    let results = meet_needs(session, problem, &needs, &store)?;
    ensure!(!session.is_cancelled(), "the run was cancelled");

    let mut failures: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let self_tests = problem.authoring.self_tests.iter_mut().map(SelfTest::case_mut);
    let mut cases: Vec<&mut Case> = problem.cases.iter_mut().chain(self_tests).collect();
    for (index, result) in indices.into_iter().zip(results) {
        let case = &mut cases[index];
        case.is_pending = result.is_err();
        match result {
            Ok(CaseFiles { input, answer, is_new }) => {
                (case.input, case.answer) = (input, answer);
                provided.made += usize::from(is_new);
            }
            Err(error) => failures.entry(format!("{error:#}")).or_default().push(case.name.clone()),
        }
    }
    problem.omissions.extend(omissions_of(failures));
    if provided.made > 0 {
        store.trim(needed.iter().all(|is_needed| *is_needed));
    }
    Ok(provided)
}

/// The `needed` cases that lack a file. The names of those whose files are `outdated` are added there.
fn list_needs<'a>(
    problem: &'a Problem,
    needed: &[bool],
    store: &CaseStore,
    outdated: &mut Vec<String>,
) -> Vec<Need<'a>> {
    let mut needs = Vec::new();
    for (index, (case, &is_needed)) in problem.cases_and_self_tests().zip(needed).enumerate() {
        let (Some(recipe), true) = (case.recipe(), is_needed) else { continue };
        let has_input = is_usable(&case.input, &recipe.input_hash, store);
        let has_answer =
            case.answer.as_ref().is_none_or(|it| is_usable(it, &recipe.answer_hash, store));
        if has_input && has_answer {
            continue;
        }
        if !case.is_pending {
            outdated.push(case.name.clone());
        }
        needs.push(Need { index, case, recipe, has_input });
    }
    needs
}

/// Whether a `file` of the problem is there, and has any `hash` that is stated for it.
fn is_usable(file: &Path, hash: &Option<String>, store: &CaseStore) -> bool {
    let matches = || Ok(check_hash(file, hash.as_deref(), "file").is_ok());
    file.is_file() && (hash.is_none() || store.remember(hash, file, matches).unwrap_or(false))
}

fn meet_needs(
    session: &Session,
    problem: &Problem,
    needs: &[Need],
    store: &CaseStore,
) -> Result<Vec<Result<CaseFiles>>> {
    if needs.is_empty() {
        return Ok(Vec::new());
    }
    let maker = CaseMaker::new(session, problem, &Vec::from_iter(needs.iter().map(|it| it.case)));
    let supply = Supply { maker, store };
    session.begin(Activity::Generating, Some(needs.len()));
    session.workers.map(needs, |worker, need| {
        ensure!(!session.is_cancelled(), "the run was cancelled");
        let files = supply.files_for(need, &mut worker.launcher);
        worker.recover()?;
        session.step();
        Ok(files)
    })
}

/// The omissions for `failures`, which has the names of the cases for each cause. Cases often fail for
/// one cause with slightly different words, so only the first few causes are told.
pub fn omissions_of(failures: BTreeMap<String, Vec<String>>) -> Vec<Omission> {
    const CAUSES_TOLD: usize = 3;
    let mut omissions = Vec::new();
    let mut others = Vec::new();
    for (cause, cases) in failures {
        if omissions.len() < CAUSES_TOLD {
            let reason = format!("cannot generate {}: {cause}", text::some_of(&cases));
            omissions.push(Omission { reason, cases });
        } else {
            others.extend(cases);
        }
    }
    if !others.is_empty() {
        let reason = format!("cannot generate {} either", text::some_of(&others));
        omissions.push(Omission { reason, cases: others });
    }
    omissions
}

/// Takes files from the store, and has those made that it lacks.
struct Supply<'a> {
    maker: CaseMaker<'a>,
    store: &'a CaseStore,
}

impl Supply<'_> {
    fn files_for(&self, need: &Need, launcher: &mut Launcher) -> Result<CaseFiles> {
        let mut files = CaseFiles { input: need.case.input.clone(), answer: None, is_new: false };
        let input_digest;
        if need.has_input {
            let input = &files.input;
            let digest = || Digest::of_file(input).with_context(|| files::cannot_read(input));
            input_digest = self.store.remember(&"digest", input, digest)?;
        } else {
            let stored = self.input_for(need, launcher, &mut files.is_new)?;
            input_digest = stored[0].digest;
            files.input = self.store.path_of(stored[0]);
            if !matches!(need.recipe.answer, AnswerRecipe::Given(_)) {
                files.answer = stored.get(1).map(|&answer| self.store.path_of(answer));
            }
        }
        if !need.recipe.has_answer() && files.answer.is_none() {
            files.answer = need.case.answer.clone();
        }
        // An option such as --scorer may have done away with the answers.
        let is_answer_unwanted = need.recipe.has_answer() && need.case.answer.is_none();
        if files.answer.is_none() && !is_answer_unwanted {
            let case = Case { input: files.input.clone(), ..need.case.clone() };
            let stored =
                self.answer_for(&case, need.recipe, input_digest, launcher, &mut files.is_new)?;
            files.answer = stored.first().map(|&answer| self.store.path_of(answer));
        }
        Ok(files)
    }

    /// The input, and then any answer that came with it. `is_new` is set if they had to be made.
    fn input_for(
        &self,
        need: &Need,
        launcher: &mut Launcher,
        is_new: &mut bool,
    ) -> Result<Vec<StoredFile>> {
        let key = self.maker.input_key(need.recipe)?;
        if let Some(stored) = self.store.find(key) {
            return Ok(stored);
        }
        *is_new = true;
        let made = self.maker.make_input(need.recipe, launcher)?;
        if need.recipe.is_validated_at_once {
            self.maker
                .validate(&Case { input: made.input.clone(), ..need.case.clone() }, launcher)?;
        }
        let paths = [made.input.as_path()].into_iter().chain(made.answer.as_deref());
        self.store.add(key, &Vec::from_iter(paths))
    }

    /// The answer, if the case is to have one. `is_new` is set if it had to be made.
    fn answer_for(
        &self,
        case: &Case,
        recipe: &Recipe,
        input_digest: Digest,
        launcher: &mut Launcher,
        is_new: &mut bool,
    ) -> Result<Vec<StoredFile>> {
        let key = self.maker.answer_key(case, recipe, input_digest)?;
        if let Some(stored) = self.store.find(key) {
            return Ok(stored);
        }
        let Some(answer) = self.maker.make_answer(case, recipe, launcher)? else {
            return Ok(Vec::new());
        };
        *is_new = true;
        self.store.add(key, &[&answer])
    }
}
