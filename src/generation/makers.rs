//! The generators and references that some recipes name, built side by side.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow};

use crate::compile::{Program, settings_digest};
use crate::digest::Digest;
use crate::language::BuildOptions;
use crate::model::{AnswerRecipe, Problem, Recipe, Solution, Source, Submission};
use crate::run::{Activity, Session};

pub struct Maker {
    pub program: Program,
    /// It covers the text of the program's files, and its settings. A new compiler, which changes the
    /// program's own digest, is no reason to make all cases again.
    pub digest: Digest,
}

/// One that cannot be built fails only the cases that need it.
pub struct Makers(HashMap<Source, Result<Maker>>);

impl Makers {
    pub fn build<'r>(
        session: &Session,
        problem: &Problem,
        recipes: impl Iterator<Item = &'r Recipe>,
    ) -> Self {
        let mut roles: Vec<(Source, &str)> = Vec::new();
        let (mut references, mut generators) = (HashSet::new(), HashSet::new());
        for recipe in recipes {
            if let AnswerRecipe::Solved(reference, _) = &recipe.answer
                && references.insert(&reference.source)
            {
                roles.push((source_of_reference(problem, reference), "reference"));
            }
            if let Some(generator) = recipe.generator()
                && generators.insert(generator)
            {
                roles.push((generator.clone(), "generator"));
            }
        }
        session.begin(Activity::Building, None);
        // Whatever goes wrong here does so again below, where it is known whose trouble it is.
        _ = session.build_ahead([], roles.iter().map(|(source, _)| source));
        let mut makers = HashMap::new();
        for (source, role) in roles {
            let maker = build_maker(session, &source, role);
            makers.insert(source, maker);
        }
        Self(makers)
    }

    pub fn get(&self, source: &Source) -> Result<&Maker> {
        self.0[source].as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}

/// A reference is built as any solution of its problem is, with any grader.
pub fn source_of_reference(problem: &Problem, reference: &Solution) -> Source {
    Submission { problem, solution: reference, cases: Vec::new(), position: 0 }.source()
}

fn build_maker(session: &Session, source: &Source, role: &str) -> Result<Maker> {
    let program = session.build_required(role, source)?;
    let contents: Vec<Digest> =
        program.watched_paths().filter_map(|path| Digest::of_file(path).ok()).collect();
    let settings = settings_digest(source, session.languages, &BuildOptions::default());
    Ok(Maker { digest: Digest::of(&(contents, settings)), program })
}
