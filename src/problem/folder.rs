//! A bare folder of test files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Case, MAX_CASES, Problem, naming, sidecar};
use crate::{files, text};

/// Loads every case below `folder`, with the limits and checker that other tools keep there.
pub fn load(folder: &Path) -> Result<Problem> {
    let mut problem = Problem::at(folder);
    add_cases(&mut problem, folder)?;
    sidecar::apply(&mut problem, folder)?;
    Ok(problem)
}

/// Gives `problem` the cases below `folder`, which need not exist yet.
pub fn add_cases(problem: &mut Problem, folder: &Path) -> Result<()> {
    // Each case has two files, and a folder may hold as many others.
    let max_files = 4 * MAX_CASES;
    let found =
        files::walk(folder, usize::MAX).take(if folder.exists() { max_files + 1 } else { 0 });
    let found = found.collect::<Result<Vec<_>>>()?;
    let too_many = || format!("{} holds more than {MAX_CASES} cases; split it", text::path(folder));
    ensure!(found.len() <= max_files, too_many());
    add_files(problem, folder, &found);
    ensure!(problem.cases.len() <= MAX_CASES, too_many());
    Ok(())
}

/// Gives `problem` the cases among `found`, which lie below `folder`.
pub fn add_files(problem: &mut Problem, folder: &Path, found: &[PathBuf]) {
    let found: Vec<&PathBuf> = found.iter().filter(|file| !is_compiled_program(file)).collect();
    let relative = |path: &&PathBuf| text::name(path.strip_prefix(folder).unwrap_or(path));
    let names: Vec<String> = found.iter().map(relative).collect();
    let pairing = naming::pair(&names);
    let case = |(name, input, answer): (String, usize, Option<usize>)| {
        Case::new(name, found[input].clone(), answer.map(|answer| found[answer].clone()))
    };
    problem.cases = pairing.cases.into_iter().map(case).collect();
    problem.data_folder = Some(folder.to_owned());
    let orphans: Vec<&str> = pairing.orphans.iter().map(|&index| names[index].as_str()).collect();
    if !orphans.is_empty() {
        problem.warnings.push(format!("no input belongs to {}", text::some_of(&orphans)));
    }
}

/// `a.out` is what a C compiler calls its program, which is no answer to `a.in`.
fn is_compiled_program(file: &Path) -> bool {
    let mut magic = [0; 4];
    file.ends_with("a.out")
        && File::open(file).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && [b"\x7fELF", b"\xcf\xfa\xed\xfe"].contains(&&magic)
}
