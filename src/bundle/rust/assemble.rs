//! Runs the stages of the Rust bundler in order.

use std::path::Path;

use anyhow::{Context, Result};

use super::crates::load_crates;
use super::link::{Crate, link};
use super::load::Loader;
use super::manifest::{Package, Packages};
use super::outline::{Outline, ROOT, outline_of};
use super::project::add_cargo_needs;
use super::prune::prune;
use super::syntax::Tokens;
use super::write::write_draft;
use crate::bundle::candidate::Candidate;
use crate::files;

/// The size of the bundler's stack. The parser recurses once for each operator of a long
/// expression, which would overflow an ordinary one.
const STACK_BYTES: usize = 512 << 20;

/// What becomes of the code that the solution does not reach.
#[derive(Clone, Copy, PartialEq)]
pub enum UnusedCode {
    Dropped,
    Kept,
}

/// Bundles the solution whose main file is at `path`.
pub fn bundle(path: &Path, packages: &Packages, unused_code: UnusedCode) -> Result<Candidate> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || assemble(path, packages, unused_code))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn assemble(path: &Path, packages: &Packages, unused_code: UnusedCode) -> Result<Candidate> {
    let mut loader = Loader::default();
    let mut crates = load_crates(path, packages, &mut loader)?;
    let linked = link(&mut crates, &loader.inlined_modules)?;

    let mut library_modules = loader.inlined_modules.clone();
    library_modules.extend(crates[1..].iter().map(|library| library.module.clone()));
    let mut bundle = Bundle::parse(linked, &library_modules)?;
    if unused_code == UnusedCode::Dropped {
        let pruned = prune(&bundle.tokens, &bundle.outline);
        bundle = Bundle::parse(pruned, &library_modules)?;
    }
    loader.obstacles.ensure_none_in(&bundle.tokens)?;

    let draft = write_draft(&bundle.tokens, &bundle.outline, &files::file_name(path));
    let mut candidate = Candidate { draft, inputs: loader.inputs.paths, ..Candidate::default() };
    add_cargo_needs(&mut candidate, &bundle.packages_kept(&crates, packages), &bundle.tokens);
    Ok(candidate)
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
                kept.extend(packages.0.get(linked.package));
            }
        }
        kept
    }
}
