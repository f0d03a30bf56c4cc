//! Runs the generators again, and warns if one is not repeatable or ignores its seed, or if a stored
//! input is not what its recipe makes today.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::findings::{FaultyCases, Findings};
use crate::digest::Digest;
use crate::generation::CaseMaker;
use crate::model::{AnswerRecipe, Case, GeneratorCall, InputRecipe, Problem, Recipe, Source};
use crate::run::{Activity, Session, Worker};

/// Of the inputs that a generator has made in the cache, this many are made again.
const REPEATS: usize = 3;
/// A generator ignores its seed if this many other seeds change nothing.
const SEEDS_TRIED: usize = 6;
/// The seed and the size for a generator that only stress tests use.
const STRESS_ARGS: [&str; 2] = ["1", "20"];

pub fn check(session: &Session, problem: &Problem, findings: &mut Findings) -> Result<()> {
    let mut cases: Vec<&Case> = problem.ready_cases().filter(|it| call_of(it).is_some()).collect();
    let stress_case = stress_case(problem, &cases);
    cases.extend(&stress_case);
    if cases.is_empty() {
        return Ok(());
    }
    let trial = Trial { session, maker: CaseMaker::new(session, problem, &cases) };
    session.begin(Activity::Generating, None);
    let mut outdated = FaultyCases::default();
    while let Some(generator) = cases.first().and_then(|case| generator_of(case)) {
        let own: Vec<&Case> =
            cases.extract_if(.., |it| generator_of(it) == Some(generator)).collect();
        let name = generator.label();
        if !trial.is_repeatable(&own, &mut outdated)? {
            findings.warn(format!(
                "make the generator {name} repeatable, since the same arguments give different inputs"
            ));
        } else if trial.ignores_seed(&own)? {
            findings.warn(format!("have the generator {name} use its seed, which changes nothing"));
        }
    }
    findings.warn_of_cases(
        "run `judge gen --replace`, since these inputs are not what their recipes make now",
        outdated,
    );
    Ok(())
}

fn call_of(case: &Case) -> Option<&GeneratorCall> {
    match &case.recipe()?.input {
        InputRecipe::Generated(call) => Some(call),
        InputRecipe::Given(_) => None,
    }
}

fn generator_of(case: &Case) -> Option<&Source> {
    case.recipe()?.generator()
}

/// A pending case of the generator for stress tests, unless one of `cases` comes from that.
fn stress_case(problem: &Problem, cases: &[&Case]) -> Option<Case> {
    let generator = problem.authoring.generator.as_ref()?;
    if cases.iter().any(|case| generator_of(case) == Some(generator)) {
        return None;
    }
    let mut call = GeneratorCall::new(generator.clone(), STRESS_ARGS.map(String::from).to_vec());
    call.seed = Some(STRESS_ARGS[0].to_owned());
    let recipe = Recipe::new(call.into(), AnswerRecipe::None);
    Some(Case::generated(String::new(), PathBuf::new(), PathBuf::new(), recipe))
}

/// Whether the input lies in the problem's folder, where it may be older than its generator.
fn is_stored(case: &Case) -> bool {
    !case.is_pending && case.generation.as_ref().is_some_and(|it| it.input_place == case.input)
}

/// Many generators take their seed from the clock, which gives the same one for a whole second.
fn wait_for_second_after(time: SystemTime) {
    // The clock that programs read may lag this one by a tick.
    const LAG: Duration = Duration::from_millis(20);
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let next_second = SystemTime::UNIX_EPOCH + Duration::from_secs(since_epoch.as_secs() + 1);
    let wait = (next_second + LAG).duration_since(SystemTime::now()).unwrap_or_default();
    thread::sleep(wait.min(Duration::from_secs(1) + LAG));
}

struct Trial<'a> {
    session: &'a Session<'a>,
    maker: CaseMaker<'a>,
}

impl Trial<'_> {
    /// Whether the generator of `cases` is. If so, the stored inputs that differ are `outdated`.
    fn is_repeatable(&self, cases: &[&Case], outdated: &mut FaultyCases) -> Result<bool> {
        let mut cases = cases.to_vec();
        // An input that has its stated hash needs no other proof.
        cases.retain(|case| case.recipe().is_some_and(|recipe| recipe.input_hash.is_none()));
        let (mut tried, cached): (Vec<&Case>, Vec<&Case>) =
            cases.iter().partition(|it| is_stored(it));
        tried.extend(cached.iter().take(REPEATS));
        let times = tried.iter().filter_map(|case| case.input.metadata().ok()?.modified().ok());
        if let Some(latest) = times.max() {
            wait_for_second_after(latest);
        }
        let digests =
            self.session.workers.map(&tried, |worker, case| self.make(case.recipe(), worker))?;

        let mut differing = Vec::new();
        for (case, digest) in tried.into_iter().zip(digests) {
            if digest.is_some() && digest != Digest::of_file(&case.input).ok() {
                differing.push((case, digest));
            }
        }
        let Some(&(first, digest)) = differing.first() else { return Ok(true) };
        wait_for_second_after(SystemTime::now());
        let again = self.session.workers.with_one(|worker| self.make(first.recipe(), worker))?;
        if again != digest || differing.iter().any(|(case, _)| !case.is_pending && !is_stored(case))
        {
            return Ok(false);
        }
        for (case, _) in differing.into_iter().filter(|(case, _)| is_stored(case)) {
            outdated.add(&case.name, "");
        }
        Ok(true)
    }

    /// Whether the generator of `cases` is given a seed, and makes the same inputs with other seeds.
    fn ignores_seed(&self, cases: &[&Case]) -> Result<bool> {
        let mut seeded = cases.to_vec();
        seeded.retain(|case| call_of(case).is_some_and(|call| call.seed.is_some()));
        if seeded.is_empty() {
            return Ok(false);
        }
        self.session.workers.with_one(|worker| {
            // Some arguments may leave nothing to chance, so the tries are spread over all cases.
            for number in 0..SEEDS_TRIED {
                let case = seeded[number * seeded.len() / SEEDS_TRIED];
                let usual = self.make(case.recipe(), worker)?;
                let other = self.make(with_other_seed(case, number).as_ref(), worker)?;
                if usual.is_none() || other != usual {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// The digest of the input that `recipe` makes. A recipe that fails shows nothing here.
    fn make(&self, recipe: Option<&Recipe>, worker: &mut Worker) -> Result<Option<Digest>> {
        let made = recipe.and_then(|it| self.maker.make_input(it, &mut worker.launcher).ok());
        let digest = made.and_then(|made| Digest::of_file(&made.input).ok());
        worker.recover()?;
        self.session.step();
        Ok(digest)
    }
}

/// The recipe of `case` with a seed that depends on `number`, and is unlikely to be its own.
fn with_other_seed(case: &Case, number: usize) -> Option<Recipe> {
    const FIRST_SEED: usize = 918_273;
    let mut call = call_of(case)?.clone();
    let seed = call.seed.take()?;
    let argument = call.args.iter_mut().find(|argument| argument.contains(&seed))?;
    *argument = argument.replace(&seed, &(FIRST_SEED + number).to_string());
    Some(Recipe { input: call.into(), ..case.recipe()?.clone() })
}
