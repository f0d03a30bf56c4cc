//! Runs the stages of the Rust bundler in order.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::crates::load_crates;
use super::edition::Edition;
use super::link::{Crate, link};
use super::load::Loader;
use super::manifest::{Package, Packages};
use super::notices::notices_of;
use super::outline::{Outline, ROOT, outline_of};
use super::project::CargoNeeds;
use super::prune::prune;
use super::shorten::shorten_names;
use super::syntax::Tokens;
use super::write::{module_of_each_token, write_draft};
use crate::bundle::candidate::Candidate;
use crate::bundle::fit::{Draft, Owner};
use crate::files;
use crate::online_judge::Destination;

/// The size of the bundler's stack. The parser recurses once for each operator of a long
/// expression, which would overflow an ordinary one.
const STACK_BYTES: usize = 512 << 20;

/// One way of bundling a solution.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// The solution's main file.
    pub path: &'a Path,
    pub packages: &'a Packages,
    pub destination: Destination<'a>,
    pub edition: Edition,
    pub drops_unused_code: bool,
    /// Whether names are shortened if nothing else makes the file fit.
    pub may_shorten_names: bool,
}

/// What comes of a plan.
pub struct Assembly {
    pub candidate: Candidate,
    pub has_short_names: bool,
    /// The names of the published crates that are inlined.
    pub published_crates: Vec<String>,
}

pub fn bundle(plan: Plan) -> Result<Assembly> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || assemble(plan))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn assemble(plan: Plan) -> Result<Assembly> {
    let mut loader = Loader::default();
    let mut crates = load_crates(plan.path, plan.packages, &mut loader)?;
    let linked = link(&mut crates, &loader.inlined_modules, plan.edition)?;

    let mut library_modules = loader.inlined_modules.clone();
    library_modules.extend(crates[1..].iter().map(|library| library.module.clone()));
    let mut bundle = Bundle::parse(linked, &library_modules)?;
    if plan.drops_unused_code {
        bundle = Bundle::parse(prune(&bundle.tokens, &bundle.outline), &library_modules)?;
    }
    loader.obstacles.ensure_none_in(&bundle.tokens)?;

    let kept = bundle.packages_kept(&crates, plan.packages);
    let mut candidate = Candidate { inputs: loader.inputs.paths, ..Candidate::default() };
    let Plan { edition, packages, destination: Destination { judge, .. }, .. } = plan;
    CargoNeeds { tokens: &bundle.tokens, edition, judge, packages, kept: &kept }
        .add_to(&mut candidate);

    let mut published = kept;
    published.retain(|package| package.is_published() && !package.is_procedural());
    let has_short_names = bundle.write(plan, &notices_of(&published), &mut candidate)?;
    let published_crates = published.iter().map(|package| package.name().to_owned()).collect();
    Ok(Assembly { candidate, has_short_names, published_crates })
}

/// The joined crates, before or after pruning.
struct Bundle {
    tokens: Tokens,
    outline: Outline,
}

impl Bundle {
    /// `library_modules` are the top-level modules that are not written in the solution's own file.
    fn parse(text: String, library_modules: &[String]) -> Result<Self> {
        let mut tokens = Tokens::new(text).context("the joined crates are not valid Rust")?;
        let outline = outline_of(&mut tokens, library_modules);
        Ok(Self { tokens, outline })
    }

    /// The package of each crate that has code in the bundle, starting with the solution's.
    fn packages_kept<'a>(&self, crates: &[Crate], packages: &'a Packages) -> Vec<&'a Package> {
        let names_at_root = &self.outline.modules[ROOT].names;
        let mut kept = Vec::new();
        for linked in crates {
            if !linked.is_library() || names_at_root.contains_key(&linked.module) {
                kept.extend(packages.list.get(linked.package));
            }
        }
        kept
    }

    /// Gives `candidate` its draft, and returns whether names had to be shortened in it. The names
    /// that the solution's own file has are the last to go.
    fn write(&self, plan: Plan, notices: &str, candidate: &mut Candidate) -> Result<bool> {
        let limit = plan.destination.limit();
        candidate.draft = self.draft_of(&self.tokens, plan, notices);
        let bytes_with_names = candidate.draft.fewest_bytes();
        if !plan.may_shorten_names || bytes_with_names <= limit {
            return Ok(false);
        }
        let mut draft = self.shortened_draft(&self.words_of_solution(), plan, notices)?;
        if draft.fewest_bytes() > limit {
            draft = self.shortened_draft(&HashSet::new(), plan, notices)?;
        }
        // Where the limit is only a guess, names are not given up merely to come closer to it.
        let is_worth_it = match plan.destination.known_limit() {
            Some(_) => draft.fewest_bytes() < bytes_with_names,
            None => draft.fewest_bytes() <= limit,
        };
        if is_worth_it {
            candidate.draft = draft;
        }
        Ok(is_worth_it)
    }

    fn shortened_draft(&self, kept: &HashSet<&str>, plan: Plan, notices: &str) -> Result<Draft> {
        let shortened = Tokens::new(shorten_names(&self.tokens, kept)?)?;
        Ok(self.draft_of(&shortened, plan, notices))
    }

    /// The draft of `tokens`, which are the bundle's own or differ from those only in their names.
    fn draft_of(&self, tokens: &Tokens, plan: Plan, notices: &str) -> Draft {
        let mut draft = write_draft(tokens, &self.outline, &files::file_name(plan.path));
        if !notices.is_empty() {
            draft.push("licence notices", Owner::Library, |_| notices.into());
        }
        draft
    }

    fn words_of_solution(&self) -> HashSet<&str> {
        let modules = module_of_each_token(&self.tokens, &self.outline);
        let own_tokens = self.tokens.indices().filter(|&index| modules[index] == ROOT);
        own_tokens.map(|index| self.tokens.name(index)).collect()
    }
}
