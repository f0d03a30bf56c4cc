//! Tells inputs from answers by their names, in all the conventions that judges use, and pairs them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::{files, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Input,
    /// Of several answers for one input, the one of least rank is taken.
    Answer {
        rank: usize,
    },
}

const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];
/// `.ans` goes before `.out`, which setters' tools use for a solution's output.
const ANSWER_WORDS: [&str; 9] =
    ["ans", "answer", "answers", "expected", "out", "output", "outputs", "sol", "ok"];

fn role_of(word: &str) -> Option<Role> {
    let is = |known: &&str| known.eq_ignore_ascii_case(word);
    let answer = ANSWER_WORDS.iter().position(is).map(|rank| Role::Answer { rank });
    answer.or(INPUT_WORDS.iter().any(is).then_some(Role::Input))
}

/// Whether a folder's name says what the files in it are, as `in` and `output` do.
pub fn is_role_folder(name: &str) -> bool {
    role_of(name).is_some() && !name.eq_ignore_ascii_case("sol") && !name.eq_ignore_ascii_case("ok")
}

/// `name` in runs of letters and runs of everything else.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        let is_letter = rest.chars().next()?.is_alphabetic();
        let end = rest.find(|next: char| next.is_alphabetic() != is_letter).unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What a file's path says about it.
struct Reading {
    role: Role,
    /// The path without its extension and without the folders that only give a role.
    name: String,
    /// What an input and its answer have in common when their names differ.
    loose_name: String,
}

/// Reads a path with `/` between its parts.
fn read(path: &str) -> Option<Reading> {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let (by_folder, groups): (Vec<&str>, Vec<&str>) =
        folders.split_terminator('/').partition(|name| is_role_folder(name));
    let by_folder = by_folder.last().and_then(|folder| role_of(folder));

    // Notepad saves `1.in` as `1.in.txt`.
    let (base, is_text) = match file.rsplit_once('.') {
        Some((base, extension)) if extension.eq_ignore_ascii_case("txt") => (base, true),
        _ => (file, false),
    };
    let (stem, extension) = base.rsplit_once('.').unwrap_or((base, ""));
    let by_words = || words(base).filter(|word| is_role_folder(word)).filter_map(role_of).last();
    let answer = Role::Answer { rank: ANSWER_WORDS.len() };
    let (role, stem) = match (role_of(extension), by_folder) {
        (Some(Role::Input), Some(role)) | (Some(role), _) => (role, stem),
        // Polygon's `01.a`; anything else with that extension is a library.
        _ if extension.eq_ignore_ascii_case("a") && is_number(stem) => (answer, stem),
        // USACO's `I.1` and `O.1`.
        _ if stem.eq_ignore_ascii_case("i") && is_number(extension) => (Role::Input, extension),
        _ if stem.eq_ignore_ascii_case("o") && is_number(extension) => (answer, extension),
        _ if !(is_text || extension.is_empty() || is_number(extension)) => return None,
        (None, Some(role)) => (role, base),
        (None, None) if is_number(base) && !is_text => (Role::Input, base),
        (None, None)
            if is_text
                || base.contains(|next: char| next.is_ascii_digit())
                || role_of(base).is_some() =>
        {
            (by_words()?, base)
        }
        (None, None) => return None,
    };
    // `expected_output1` pairs with `input1`: a role's word goes, and so do the separators.
    let loose_stem = words(stem)
        .filter(|word| !is_role_folder(word))
        .map(|word| word.trim_matches(['-', '_', '.', ' ']));
    let within_groups =
        |stem: &str| groups.iter().copied().chain([stem]).collect::<Vec<_>>().join("/");
    Some(Reading {
        role,
        name: within_groups(stem),
        loose_name: within_groups(&loose_stem.collect::<String>()).to_lowercase(),
    })
}

/// Files, by their indices in the list that was paired.
#[derive(Debug, Default, PartialEq)]
pub struct Pairing {
    /// Each case's name, input and answer, in natural order. No two have the same name.
    pub cases: Vec<(String, usize, Option<usize>)>,
    /// Answers that no input fits.
    pub orphans: Vec<usize>,
}

/// Pairs relative paths, in linear time apart from the sorting. An input takes the answer of
/// exactly its name, or else the only one that differs just in letter case and words like `out`.
pub fn pair(paths: &[String]) -> Pairing {
    let readings = paths.iter().enumerate().filter_map(|(index, path)| Some((index, read(path)?)));
    let (inputs, answers): (Vec<_>, Vec<_>) =
        readings.partition(|(_, reading)| reading.role == Role::Input);
    let rank = |(index, reading): &(usize, Reading)| match reading.role {
        Role::Answer { rank } => (rank, &paths[*index]),
        Role::Input => (0, &paths[*index]),
    };
    let mut ranked: Vec<_> = answers.iter().collect();
    ranked.sort_by_key(|answer| std::cmp::Reverse(rank(answer)));

    let mut inputs_named: HashMap<&str, usize> = HashMap::new();
    for (_, input) in &inputs {
        *inputs_named.entry(&input.name).or_default() += 1;
    }
    let (exact, inexact): (Vec<_>, Vec<_>) =
        ranked.into_iter().partition(|(_, answer)| inputs_named.contains_key(answer.name.as_str()));
    let exact: HashMap<&str, usize> =
        exact.iter().map(|(index, answer)| (answer.name.as_str(), *index)).collect();
    let loose: HashMap<&str, usize> =
        inexact.iter().map(|(index, answer)| (answer.loose_name.as_str(), *index)).collect();
    let mut claims: HashMap<&str, usize> = HashMap::new();
    for (_, input) in inputs.iter().filter(|(_, input)| !exact.contains_key(input.name.as_str())) {
        *claims.entry(&input.loose_name).or_default() += 1;
    }

    let mut pairing = Pairing::default();
    for (index, input) in &inputs {
        let loosely = || {
            loose.get(input.loose_name.as_str()).filter(|_| claims[input.loose_name.as_str()] == 1)
        };
        let answer = exact.get(input.name.as_str()).or_else(loosely).copied();
        let name =
            if inputs_named[input.name.as_str()] == 1 { &input.name } else { &paths[*index] };
        pairing.cases.push((name.clone(), *index, answer));
    }
    let mut taken = HashSet::new();
    pairing
        .cases
        .sort_by(|a, b| natord::compare(&a.0, &b.0).then_with(|| paths[a.1].cmp(&paths[b.1])));
    for (name, ..) in &mut pairing.cases {
        while !taken.insert(name.clone()) {
            name.push('+');
        }
    }
    let orphans =
        inexact.iter().filter(|(_, answer)| !claims.contains_key(answer.loose_name.as_str()));
    pairing.orphans = orphans.map(|(index, _)| *index).collect();
    pairing.orphans.sort_unstable();
    pairing
}

/// Where the answer to `input` belongs, so that [`pair`] finds it.
pub fn answer_for(input: &Path) -> PathBuf {
    let (folder, file) = (files::folder_of(input), files::file_name(input));
    let swap = |word: &str| match word.to_lowercase().as_str() {
        "in" | "inp" => "out".to_owned(),
        "input" => "output".to_owned(),
        "inputs" => "outputs".to_owned(),
        _ => word.to_owned(),
    };
    let folder_name = text::name(folder.file_name().unwrap_or_default());
    let folder = match role_of(&folder_name) {
        Some(Role::Input) => folder.with_file_name(swap(&folder_name)),
        _ => folder.to_owned(),
    };
    let own_name = Path::new(input.file_name().unwrap_or_default());
    folder.join(match file.rsplit_once('.') {
        Some((_, extension)) if role_of(extension) == Some(Role::Input) => {
            own_name.with_extension("ans")
        }
        Some(("I" | "i", number)) if is_number(number) => format!("O.{number}").into(),
        None if is_number(&file) => own_name.with_extension("a"),
        _ => words(&file).map(swap).collect::<String>().into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_that_we_would_write_is_paired_with_its_input() {
        let inputs = [
            "1.in",
            "g/A.IN",
            "in/x.txt",
            "in/1.in",
            "input/input0.txt",
            "I.3",
            "07",
            "input000.txt",
            "1.in.txt",
            "in_2",
        ];
        for input in inputs {
            let answer = answer_for(Path::new(input));
            let answer = answer.strip_prefix(".").unwrap_or(&answer).to_str().unwrap();
            let pairing = pair(&[input.to_owned(), answer.to_owned()]);
            assert!(
                matches!(pairing.cases[..], [(_, 0, Some(1))]),
                "{input} and {answer}: {pairing:?}"
            );
        }
    }

    #[test]
    fn any_names_give_distinct_cases_and_use_no_file_in_two_roles() {
        let pieces = [
            "in", "OUT", "ans", "input", "I", "O", "a", "txt", ".", ".", "/", "1", "01", "-", "é",
            " ", "+",
        ];
        for seed in 0..20_000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut path = || {
                (0..random.usize(1..7))
                    .map(|_| pieces[random.usize(..pieces.len())])
                    .collect::<String>()
            };
            let paths: Vec<String> =
                (0..8).map(|_| path()).collect::<HashSet<_>>().into_iter().collect();
            let Pairing { cases, orphans } = pair(&paths);
            let names: HashSet<_> = cases.iter().map(|case| &case.0).collect();
            assert_eq!(names.len(), cases.len(), "seed {seed}");
            for (_, input, _) in &cases {
                assert!(
                    !orphans.contains(input) && cases.iter().all(|case| case.2 != Some(*input)),
                    "seed {seed}"
                );
            }
        }
    }
}
