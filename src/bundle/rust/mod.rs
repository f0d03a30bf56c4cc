//! Rust: a solution, its modules and its local crates become one crate in one file.
//!
//! Each stage parses text and edits it by position, so that comments and layout survive:
//! [`manifest`] finds the crates, [`load`] reads each into one text, [`link`] joins them,
//! [`prune`] drops what is not reached, and [`style`] writes the rest.

mod cfg;
mod edits;
mod link;
mod load;
mod manifest;
mod outline;
mod prune;
mod style;
mod survey;
mod tokens;

use std::path::Path;

use anyhow::{Context, Result, bail};
use toml::Table;

use super::fit::Draft;
use super::stage::Project;
use super::{Candidate, place};
use crate::{files, text};
use cfg::Features;
use link::Crate;
use load::{Loader, Setting};
use manifest::{Dependency, Package, Packages, USUAL_EDITION};
use outline::Outline;
use tokens::Tokens;

/// The parser recurses once for each operator of a long expression.
const STACK_BYTES: usize = 512 << 20;

pub fn bundle(path: &Path, drops_unreached: bool) -> Result<Candidate> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let assembly = thread.spawn_scoped(scope, || assemble(path, drops_unreached))?;
        assembly.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn assemble(path: &Path, drops_unreached: bool) -> Result<Candidate> {
    let packages = Packages::around(path)?;
    let mut loader = Loader::default();
    let (mut crates, owners) = load_crates(path, &packages, &mut loader)?;
    let linked = link::link(&mut crates, &loader.inlined)?;
    let libraries = crates[1..].iter().map(|library| library.module.clone());
    let foreign: Vec<String> = libraries.chain(loader.inlined.clone()).collect();

    let parse = |text| -> Result<_> {
        let tokens = Tokens::new(text)?;
        let file = tokens.parse().context("the joined crates are not valid Rust")?;
        Ok((Outline::of(&tokens, &file, &foreign), tokens, file))
    };
    let (mut outline, mut tokens, file) = parse(linked)?;
    if drops_unreached {
        (outline, tokens, _) = parse(prune::prune(&tokens, &file, &outline))?;
    }
    loader.check(&tokens)?;

    let draft = draft(&tokens, &outline, &files::file_name(path));
    let mut candidate = Candidate { draft, inputs: loader.inputs, ..Candidate::default() };
    let is_kept =
        |it: &Crate| it.module.is_empty() || outline.modules[0].names.contains_key(&it.module);
    let kept = crates.iter().zip(owners).filter(|(it, _)| is_kept(it));
    let kept: Vec<&Package> = kept.filter_map(|(_, owner)| packages.0.get(owner)).collect();
    account_for_cargo(&mut candidate, &kept, &tokens);
    Ok(candidate)
}

/// The solution and the local crates that it names, directly or not, with each one's package.
fn load_crates(
    path: &Path,
    packages: &Packages,
    loader: &mut Loader,
) -> Result<(Vec<Crate>, Vec<usize>)> {
    let no_features = Features::new();
    let setting = |index: usize, is_solution| {
        let features =
            |index| packages.0.get(index).map_or(&no_features, |it: &Package| &it.features);
        let package_folder = packages.0.get(index).map_or(files::folder_of(path), |it| &it.folder);
        Setting {
            features: features(index),
            callers_features: features(0),
            package_folder,
            is_solution,
        }
    };
    let mut crates = vec![Crate::new(String::new(), loader.load(path, setting(0, true))?)?];
    let mut owners = vec![0];
    let mut next = 0;
    while let Some(package) = owners.get(next).and_then(|&owner| packages.0.get(owner)) {
        let local = package.dependencies.iter().filter_map(|(key, dependency)| match dependency {
            &Dependency::Local(index) => Some((packages.crate_name(key, dependency), index)),
            Dependency::Registry(_) => None,
        });
        let own_library =
            (next == 0 && package.library_root().is_file()).then(|| (package.library_name(), 0));
        for (name, index) in local.chain(own_library) {
            if !names_crate(&crates[next].tokens, &name) {
                continue;
            }
            let library = &packages.0[index];
            if library.is_procedural() {
                bail!(
                    "{}: `{name}` is a crate of procedural macros, which cannot be inlined; write out what they make",
                    first_mention(&loader.inputs, &name).unwrap_or_else(|| text::path(path))
                );
            }
            let known = owners.iter().skip(1).position(|&owner| owner == index);
            if known.is_none() {
                let text = loader.load(&library.library_root(), setting(index, false))?;
                crates.push(Crate::new(name.clone(), text)?);
                owners.push(index);
            }
            let position = known.map_or(crates.len() - 1, |position| position + 1);
            crates[next].externs.insert(name, position);
        }
        next += 1;
    }
    Ok((crates, owners))
}

/// Whether a path starts with `name`, or a `use` or `extern crate` has it alone.
fn names_crate(tokens: &Tokens, name: &str) -> bool {
    let mut starts = tokens.paths(0..tokens.list.len()).into_iter().map(|path| path.segments[0]);
    starts.any(|index| {
        tokens.name(index) == name
            && (["::", "as"].contains(&tokens.at(index + 1))
                || ["use", "crate"].contains(&tokens.before(index, 1)))
    })
}

fn first_mention(inputs: &[std::path::PathBuf], name: &str) -> Option<String> {
    inputs.iter().find_map(|input| {
        let tokens = Tokens::new(files::read_text(input).ok()?).ok()?;
        let index = (0..tokens.list.len()).find(|&index| tokens.name(index) == name)?;
        Some(place(input, tokens.line(tokens.list[index].bytes.start)))
    })
}

/// Cuts the bundle into runs of tokens that belong to one module.
fn draft(tokens: &Tokens, outline: &Outline, own_name: &str) -> Draft {
    let mut owners = vec![0; tokens.list.len()];
    for (index, module) in outline.modules.iter().enumerate() {
        if let Some((_, node)) = module.parent.filter(|_| !module.is_own) {
            owners[tokens.within(&outline.nodes[node].bytes)].fill(index);
        }
    }
    let (writer, mut draft, mut start) = (style::Writer::new(tokens), Draft::default(), 0);
    for run in owners.chunk_by(PartialEq::eq) {
        let name = if run[0] == 0 { own_name } else { &outline.modules[run[0]].path };
        draft.push(name, run[0] == 0, |style| {
            writer.write(start..start + run.len(), style).into_bytes()
        });
        start += run.len();
    }
    draft
}

/// Warns of what the file needs from Cargo, and asks for a project that has it. The first package
/// is the solution's.
fn account_for_cargo(candidate: &mut Candidate, packages: &[&Package], bundle: &Tokens) {
    let Some(own) = packages.first() else { return };
    let edition = own.edition();
    let mut registry = Table::new();
    for package in packages {
        let name = package.name();
        candidate.inputs.push(package.folder.join("Cargo.toml"));
        if package.edition() != edition {
            candidate.warnings.push(format!(
                "{name} is written for edition {}, and becomes part of a file of edition {edition}",
                package.edition()
            ));
        }
        let warning = format!("the build script of {name} is left out");
        if package.has_build_script() && !candidate.warnings.contains(&warning) {
            candidate.warnings.push(warning);
        }
        for (key, dependency) in &package.dependencies {
            if let Dependency::Registry(entry) = dependency
                && names_crate(bundle, &key.replace('-', "_"))
            {
                registry.entry(key).or_insert(entry.clone().into());
            }
        }
    }
    if !registry.is_empty() {
        let names = registry.keys().cloned().collect::<Vec<_>>().join(", ");
        candidate.warnings.push(format!("left as imports, for the judge to provide: {names}"));
    }
    if !registry.is_empty() || edition != USUAL_EDITION {
        let (edition, lock) = (edition.to_owned(), own.lock_file());
        candidate.project = Some(Project { edition, dependencies: registry, lock });
    }
}
