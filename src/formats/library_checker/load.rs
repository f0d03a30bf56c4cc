//! Recognises a problem, and applies its `info.toml`.

use std::path::Path;

use anyhow::{Context, Result};

use super::cases::{GENERATORS_FOLDER, listed_cases};
use super::programs::Programs;
use super::settings::{SETTINGS, Settings, SolutionEntry};
use crate::formats::fields::limit_overrides;
use crate::formats::format::{Evidence, Format};
use crate::formats::plain;
use crate::formats::reader::Reader;
use crate::formats::recipes::{add_generated_cases, solved_by};
use crate::formats::test_files::Contents;
use crate::model::{AnswerRecipe, Checker, Judging, Problem, ProblemProgram, Protocol, Solution};
use crate::{files, text};

pub const FORMAT: Format = Format { detect, load, saved_for_sources: None };

/// Every problem has this solution, and does not list it.
const MODEL_SOLUTION: &str = "correct.cpp";

fn detect(folder: &Path) -> Evidence {
    let evidence = Evidence::of_settings(folder, SETTINGS, &["timelimit", "[[tests]]"], Some("in"));
    if evidence > Evidence::None && folder.join(GENERATORS_FOLDER).is_dir() {
        return Evidence::Package;
    }
    evidence
}

fn load(folder: &Path, reader: &Reader) -> Result<Problem> {
    let settings = reader.toml(&folder.join(SETTINGS))?;
    let mut problem = plain::of_folder(folder, Contents::Mixed, reader)?;
    // The generators' folder holds the examples' inputs a second time.
    let generators = folder.join(GENERATORS_FOLDER);
    problem.cases.retain(|case| !case.input.starts_with(&generators));
    problem.strays.retain(|stray| !folder.join(&stray.name).starts_with(&generators));
    configure(&mut problem, folder, settings, reader)
        .with_context(|| format!("cannot use {}", text::path(&folder.join(SETTINGS))))?;
    Ok(problem)
}

fn configure(
    problem: &mut Problem,
    folder: &Path,
    settings: Settings,
    reader: &Reader,
) -> Result<()> {
    let limits = limit_overrides(settings.timelimit, None)?;
    problem.limits.solution = problem.limits.solution.with(limits);

    let programs = Programs::of(folder, &settings.params, reader.cache)?;
    if let Some(checker) = own_program(&programs, settings.checker.as_deref(), "checker.cpp")? {
        problem.judging = Judging::Batch { checker: Checker::Programs(vec![checker]) };
    }
    let verifier = own_program(&programs, settings.verifier.as_deref(), "verifier.cpp")?;
    problem.authoring.validators.extend(verifier);
    add_solutions(problem, &programs, settings.solutions);

    // A copy of the tests alone has no generators.
    if folder.join(GENERATORS_FOLDER).is_dir() {
        let model = problem.solutions.iter().find(|solution| solution.name == MODEL_SOLUTION);
        let answer = model.map_or(AnswerRecipe::None, solved_by);
        add_generated_cases(problem, listed_cases(&settings.tests, &programs, &answer, reader)?);
    }
    Ok(())
}

/// The program at the `named` path, which must exist, or else any that has the `usual` name.
fn own_program(
    programs: &Programs,
    named: Option<&Path>,
    usual: &str,
) -> Result<Option<ProblemProgram>> {
    let source = match named {
        Some(path) => Some(programs.source(path)?),
        None => programs.source(usual).ok(),
    };
    Ok(source.map(|source| ProblemProgram { source, protocol: Protocol::Testlib }))
}

fn add_solutions(problem: &mut Problem, programs: &Programs, mut entries: Vec<SolutionEntry>) {
    entries.insert(0, SolutionEntry { name: MODEL_SOLUTION.to_owned(), ..Default::default() });
    for entry in entries {
        let Ok(mut source) = programs.source(Path::new("sol").join(&entry.name)) else {
            if entry.name != MODEL_SOLUTION {
                let flaw = format!("{SETTINGS} lists sol/{}, which is missing; add it", entry.name);
                problem.authoring.flaws.push(flaw);
            }
            continue;
        };
        if entry.function {
            source.includes.insert("cpp".to_owned(), programs.folder.join("grader"));
        }
        let expectation = entry.expectation();
        problem.solutions.push(Solution { expectation, ..Solution::new(entry.name, source) });
    }
    let mut unlisted = files::list(&programs.folder.join("sol"));
    unlisted.retain(|file| {
        let name = files::file_name(file);
        name.ends_with(".cpp") && !problem.solutions.iter().any(|solution| solution.name == name)
    });
    for file in unlisted {
        problem
            .warnings
            .push(format!("sol/{} is not run; list it in {SETTINGS}", files::file_name(&file)));
    }
}
