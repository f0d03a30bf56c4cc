//! Digests of all that bears on a run's verdicts, by which shards prove to be parts of one run.
//!
//! They are the same on every machine that has the same files, so they hold no path, no time and no
//! compiler's version.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::Result;

use super::session::Session;
use crate::compile::{Built, Program, settings_digest};
use crate::digest::Digest;
use crate::files;
use crate::language::{BuildOptions, Languages};
use crate::model::{Case, Problem, Submission};

/// The digest of what a whole run asks for, which is known before anything is built.
pub fn digest_of_run(
    submissions: &[Submission],
    languages: &Languages,
    options: &BuildOptions,
) -> Digest {
    let mut digests = Vec::new();
    for of_problem in Submission::by_problem(submissions) {
        digests.push(digest_of_problem(of_problem[0].problem, languages));
        for Submission { solution, cases, .. } in of_problem {
            let settings = settings_digest(&solution.source, languages, options);
            digests.push(Digest::of(&(&solution.name, solution.limits, settings, cases)));
        }
    }
    Digest::of(&digests)
}

fn digest_of_problem(problem: &Problem, languages: &Languages) -> Digest {
    // The settings files stand for whatever a format can set: scores, expectations and arguments.
    let mut digests: Vec<Digest> =
        problem.location.files_read.iter().map(|file| digest_of_content(file)).collect();
    digests.extend(problem.cases.iter().map(digest_of_case));
    digests.extend(problem.interface.includes.values().map(|folder| digest_of_content(folder)));
    digests.extend(problem.interface.graders.files.iter().map(|file| digest_of_content(file)));
    for source in problem.judging.sources().chain(problem.scoring.custom_graders()) {
        digests.push(settings_digest(source, languages, &BuildOptions::default()));
        digests.extend(source.path().map(digest_of_content));
    }
    // The command line can change these.
    let checker = problem.judging.checker();
    let protocols: Vec<_> = problem.judging.programs().map(|program| program.protocol).collect();
    let streams = (&problem.interface.input_file, &problem.interface.output_file);
    let rules = (checker.comparison(), problem.judging.is_interactive(), protocols, streams);
    let scores = (problem.scoring.objective, problem.interface.score_pattern.custom_text());
    Digest::of(&(&problem.id, problem.limits.solution, rules, scores, digests))
}

fn digest_of_case(case: &Case) -> Digest {
    let paths = [Some(&case.input), case.answer.as_ref(), case.settings.files.as_ref()];
    Digest::of(&(&case.name, paths.map(|path| path.map(|path| digest_of_content(path)))))
}

/// The digest of a whole file, or of the files in a folder.
fn digest_of_content(path: &Path) -> Digest {
    let mut found: Vec<_> = files::walk(path, usize::MAX).flatten().collect();
    found.sort();
    Digest::of(
        &found.iter().map(|file| digest_of_text(files::open(file).ok()?)).collect::<Vec<_>>(),
    )
}

/// Git may check a file out with other line ends on each system.
fn digest_of_text(text: impl Read) -> Option<Digest> {
    Digest::of_stream(files::without_crlf(text)).ok()
}

/// The digest of all the code that went into judging `solution`: its own, and its problem's.
pub fn digest_of_code(session: &Session, solution: &Program, problem: &Problem) -> Result<Digest> {
    let mut digests = digests_of_sources(solution);
    for source in problem.judging.sources() {
        if let Built::Ready(program) = session.build_plainly(source)? {
            digests.extend(digests_of_sources(&program));
        }
    }
    Ok(Digest::of(&digests))
}

/// Only text files count, since an executable may rightly differ between machines.
fn digests_of_sources(program: &Program) -> Vec<String> {
    let contents = program.source_files().filter_map(|file| fs::read(file).ok());
    let texts = contents.filter(|content| !content.contains(&0));
    let mut digests: Vec<String> =
        texts.filter_map(|text| digest_of_text(text.as_slice())).map(Digest::hex).collect();
    digests.sort();
    digests.dedup();
    digests
}
