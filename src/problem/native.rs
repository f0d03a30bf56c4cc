//! Our own layout: `problems/<id>/problem.toml`, with cases in `testdata/<id>/`.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{
    Checker, Expectation, Group, Jury, MAX_CASES, Member, Overrides, Pattern, Problem, Protocol,
    Recipe, Requirement, ScoreRule, Scores, Solution, Source, folder,
};
use crate::verdict::Verdict;
use crate::{files, text, units};

pub const MANIFEST: &str = "problem.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Manifest {
    title: Option<String>,
    url: Option<String>,
    #[serde(deserialize_with = "units::time_field")]
    time_limit: Option<Duration>,
    #[serde(deserialize_with = "units::size_field")]
    memory_limit: Option<u64>,
    #[serde(deserialize_with = "units::size_field")]
    output_limit: Option<u64>,
    checker: Option<String>,
    interactor: Option<PathBuf>,
    protocol: Protocol,
    needs_answer: Option<bool>,
    input_file: Option<String>,
    output_file: Option<String>,
    validator: Option<PathBuf>,
    generator: Option<PathBuf>,
    reference: Option<String>,
    solutions: Vec<SolutionEntry>,
    groups: Vec<GroupEntry>,
    generate: Vec<RecipeEntry>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "one value or a list of them")]
pub enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    pub fn list(field: Option<Self>) -> Vec<T> {
        match field {
            Some(Self::One(one)) => vec![one],
            Some(Self::Many(many)) => many,
            None => Vec::new(),
        }
    }
}

/// A score, or the least and the greatest.
pub fn score_range(field: Option<OneOrMany<f64>>) -> Result<Option<(f64, f64)>> {
    match OneOrMany::list(field)[..] {
        [] => Ok(None),
        [score] => Ok(Some((score, score))),
        [least, greatest] if least <= greatest => Ok(Some((least, greatest))),
        _ => bail!("a score is one number, or the least and the greatest, like [40, 60]"),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolutionEntry {
    source: PathBuf,
    name: Option<String>,
    language: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    expect: Option<OneOrMany<String>>,
    score: Option<OneOrMany<f64>>,
    cases: Option<OneOrMany<String>>,
    #[serde(default)]
    optional: bool,
    #[serde(default, deserialize_with = "units::time_field")]
    time_limit: Option<Duration>,
    #[serde(default, deserialize_with = "units::size_field")]
    memory_limit: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GroupEntry {
    name: String,
    points: f64,
    cases: Option<OneOrMany<String>>,
    #[serde(default)]
    scoring: Scoring,
    requires: Option<OneOrMany<String>>,
    #[serde(default)]
    validator_args: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scoring {
    #[default]
    Min,
    Sum,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeEntry {
    name: String,
    size: u64,
    seed: Option<u64>,
    count: Option<usize>,
    #[serde(default)]
    args: Vec<String>,
    generator: Option<PathBuf>,
}

/// The name of a file that stands in for a standard stream. An empty name means the stream itself.
pub fn stream_file(name: Option<String>) -> Result<Option<String>> {
    let Some(name) = name.filter(|name| !name.is_empty()) else { return Ok(None) };
    ensure!(is_inside(&name) && !name.contains('/'), "{name:?} must be a plain file name");
    Ok(Some(name))
}

fn is_inside(name: &str) -> bool {
    !name.is_empty()
        && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// `testdata/<id>` for a problem of a workspace. Elsewhere, or if only that has any, the cases lie
/// in the problem's own folder.
fn data_folder(home: &Path) -> PathBuf {
    let problems = files::folder_of(home);
    let shared = problems.with_file_name("testdata").join(home.file_name().unwrap_or_default());
    let has_own = || folder::load(home).is_ok_and(|own| !own.cases.is_empty());
    if problems.ends_with("problems") && (shared.exists() || !has_own()) {
        shared
    } else {
        home.to_owned()
    }
}

/// Loads the problem in `home`. Without a manifest, everything has its default.
pub fn load(home: &Path, manifest: Option<&Path>) -> Result<Problem> {
    let settings = manifest.map(files::read_toml).transpose()?.unwrap_or_default();
    let mut problem = Problem::at(home);
    folder::add_cases(&mut problem, &data_folder(home))?;
    configure(&mut problem, settings).with_context(|| text::path(manifest.unwrap_or(home)))?;
    Ok(problem)
}

fn configure(problem: &mut Problem, manifest: Manifest) -> Result<()> {
    let (home, protocol) = (problem.home.clone(), manifest.protocol);
    let program = |path: PathBuf| Source::existing(&home.join(path));
    let jury = |path: PathBuf| program(path).map(|source| Jury { source, protocol });
    (problem.title, problem.url) = (manifest.title, manifest.url);
    problem.limits = problem.limits.with(Overrides {
        time: manifest.time_limit,
        memory_bytes: manifest.memory_limit,
        output_bytes: manifest.output_limit,
    });
    problem.interactor = manifest.interactor.map(jury).transpose()?;
    problem.checker = match (manifest.checker, &problem.interactor) {
        (Some(spec), _) => Checker::parse(&spec, &home, protocol)?,
        (None, Some(_)) => Checker::Programs(Vec::new()),
        (None, None) => Checker::default(),
    };
    let is_builtin = matches!(problem.checker, Checker::Builtin(_));
    problem.answer_optional =
        manifest.needs_answer.map_or(problem.interactor.is_some() && !is_builtin, |needs| !needs);
    ensure!(
        !(problem.answer_optional && is_builtin),
        "needs_answer = false needs a checker program or an interactor"
    );
    problem.input_file = stream_file(manifest.input_file)?;
    problem.output_file = stream_file(manifest.output_file)?;
    problem.validators = manifest.validator.map(jury).into_iter().collect::<Result<_>>()?;
    problem.generator = manifest.generator.map(program).transpose()?;

    for entry in manifest.solutions {
        let solution = solution(entry, &home)?;
        let is_taken = problem.solutions.iter().any(|other| other.name == solution.name);
        ensure!(!is_taken, "two solutions are called {:?}; give one a `name`", solution.name);
        problem.solutions.push(solution);
    }
    if let Some(reference) = &manifest.reference {
        let names: Vec<&str> =
            problem.solutions.iter().map(|solution| solution.name.as_str()).collect();
        ensure!(
            names.contains(&reference.as_str()),
            "the reference {reference:?} is not a solution; {}",
            text::suggest(reference, &names)
        );
    }
    problem.reference = manifest.reference;
    add_recipes(problem, manifest.generate)?;
    add_groups(problem, manifest.groups)
}

fn solution(entry: SolutionEntry, home: &Path) -> Result<Solution> {
    let verdict = |code: &String| {
        Verdict::from_code(code).with_context(|| {
            format!("{code:?} is not a verdict; expect AC, WA, TLE, MLE, OLE, RE or CE")
        })
    };
    let verdicts = OneOrMany::list(entry.expect).iter().map(verdict).collect::<Result<Vec<_>>>()?;
    let score = score_range(entry.score)?;
    let mut expectation = match (verdicts.is_empty(), score) {
        (true, None) => Expectation::accepted(),
        (true, Some(_)) => Expectation::default(),
        (false, _) => Expectation::one_of(&verdicts),
    };
    expectation.requirements.extend(score.map(|_| Requirement { score, ..Requirement::default() }));
    let source = Source::existing(&home.join(&entry.source))?;
    Ok(Solution {
        name: entry.name.unwrap_or_else(|| files::stem(&entry.source)),
        source: Source { language: entry.language, args: entry.args, ..source },
        expectation,
        only: patterns(entry.cases)?,
        limits: Overrides {
            time: entry.time_limit,
            memory_bytes: entry.memory_limit,
            output_bytes: None,
        },
        optional: entry.optional,
    })
}

fn patterns(field: Option<OneOrMany<String>>) -> Result<Vec<Pattern>> {
    OneOrMany::list(field).iter().map(|text| Pattern::new(text)).collect()
}

fn add_recipes(problem: &mut Problem, entries: Vec<RecipeEntry>) -> Result<()> {
    let mut names = HashSet::new();
    for entry in entries {
        ensure!(
            is_inside(&entry.name),
            "the generated case {:?} must lie inside the test folder",
            entry.name
        );
        let count = entry.count.unwrap_or(1);
        ensure!(count <= MAX_CASES - names.len(), "more than {MAX_CASES} cases would be generated");
        let own =
            entry.generator.map(|path| Source::existing(&problem.home.join(path))).transpose()?;
        let generator =
            own.or(problem.generator.clone()).context("[[generate]] needs a `generator`")?;
        for offset in 0..count {
            let case = entry
                .count
                .map_or(entry.name.clone(), |_| format!("{}-{}", entry.name, offset + 1));
            ensure!(names.insert(case.clone()), "the case {case:?} is generated twice");
            let seed = entry.seed.unwrap_or(1).wrapping_add(offset as u64);
            let args =
                [vec![seed.to_string(), entry.size.to_string()], entry.args.clone()].concat();
            problem.recipes.push(Recipe {
                case,
                generator: generator.clone(),
                args,
                settings: Arc::default(),
            });
        }
    }
    for case in &problem.cases {
        names.remove(&case.name);
    }
    if !names.is_empty() {
        let missing = text::count_of(names.len(), "case");
        problem.warnings.push(format!(
            "{missing} not generated yet; run `judge gen {}`",
            text::command_line([&problem.id])
        ));
    }
    Ok(())
}

fn add_groups(problem: &mut Problem, entries: Vec<GroupEntry>) -> Result<()> {
    let mut groups: Vec<Group> = Vec::new();
    let mut grouped = vec![false; problem.cases.len()];
    for entry in entries {
        let name = entry.name;
        ensure!(
            entry.points.is_finite() && entry.points >= 0.0,
            "the group {name:?} needs points of 0 or more"
        );
        let earlier: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
        ensure!(!earlier.contains(&name.as_str()), "two groups are called {name:?}");
        let requires = OneOrMany::list(entry.requires);
        if let Some(unknown) =
            requires.iter().find(|required| !earlier.contains(&required.as_str()))
        {
            bail!(
                "the group {name:?} requires {unknown:?}, which is no earlier group; {}",
                text::suggest(unknown, &earlier)
            );
        }
        let wanted = patterns(entry.cases.or(Some(OneOrMany::One(globset::escape(&name)))))?;
        let is_wanted = |case: &str| wanted.iter().any(|pattern| pattern.matches(case));
        let cases: Vec<usize> = (0..problem.cases.len())
            .filter(|&index| is_wanted(&problem.cases[index].name))
            .collect();
        let will_have_cases = problem.recipes.iter().any(|recipe| is_wanted(&recipe.case));
        ensure!(
            will_have_cases || !cases.is_empty(),
            "the group {name:?} has no cases; put them in a folder of that name, or list them under `cases`"
        );
        cases.iter().for_each(|&index| grouped[index] = true);
        let existing = problem.cases.iter_mut().map(|case| (&case.name, &mut case.settings));
        let planned = problem.recipes.iter_mut().map(|recipe| (&recipe.case, &mut recipe.settings));
        for (_, settings) in existing.chain(planned).filter(|(case, _)| is_wanted(case)) {
            let settings = Arc::make_mut(settings);
            settings.score = ScoreRule::Share;
            settings
                .validator_args
                .entry(String::new())
                .or_insert_with(|| entry.validator_args.clone());
        }
        let scores =
            if matches!(entry.scoring, Scoring::Sum) { Scores::Sum } else { Scores::Least };
        groups.push(Group { requires, ..Group::subtask(name, &cases, entry.points, scores) });
    }
    problem.scored = !groups.is_empty();
    if problem.scored {
        let ungrouped = (0..grouped.len()).filter(|&index| !grouped[index]);
        let ungrouped =
            ungrouped.map(|index| Member::Case { index, if_accepted: 0.0, if_rejected: 0.0 });
        problem.grading = Some(Group::total(
            String::new(),
            ungrouped.chain(groups.into_iter().map(Member::from)).collect(),
        ));
    }
    let wants_score = |solution: &Solution| {
        solution.expectation.requirements.iter().any(|rule| rule.score.is_some())
    };
    ensure!(
        problem.scored || !problem.solutions.iter().any(wants_score),
        "a solution expects a score, but there are no [[groups]]"
    );
    Ok(())
}
