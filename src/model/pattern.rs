//! Globs over the names of cases and solutions.

use std::collections::{BTreeSet, HashMap, HashSet};

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use crate::text;

/// A glob with none of these characters is just a name.
const SPECIAL_CHARACTERS: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];

/// A glob such as `secret/big-*`. It also matches everything inside a group that it matches.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    /// A literal pattern has no glob.
    glob: Option<GlobMatcher>,
    /// If this is set, it matches just these names, and its text only describes them.
    names: Option<HashSet<String>>,
}

impl Pattern {
    /// A glob whose `*` also matches `/`.
    pub fn new(text: &str) -> Result<Self> {
        Self::build(text, false)
    }

    /// A glob whose `*` stops at `/`.
    pub fn within_names(text: &str) -> Result<Self> {
        Self::build(text, true)
    }

    /// A name in which no character is special.
    pub fn literal(text: &str) -> Self {
        Self { text: text.to_owned(), glob: None, names: None }
    }

    /// Just these `names`, which messages refer to by their `description`.
    pub fn of_names(description: String, names: HashSet<String>) -> Self {
        Self { text: description, glob: None, names: Some(names) }
    }

    /// Whether it lists the names that it matches.
    pub fn is_listing(&self) -> bool {
        self.names.is_some()
    }

    fn build(text: &str, stops_at_slash: bool) -> Result<Self> {
        let trimmed = text.trim_end_matches('/');
        if !trimmed.contains(SPECIAL_CHARACTERS) {
            return Ok(Self::literal(trimmed));
        }
        let glob = GlobBuilder::new(trimmed)
            .literal_separator(stops_at_slash)
            .empty_alternates(true)
            .build()
            .with_context(|| format!("{text:?} is not a valid pattern"))?;
        Ok(Self { text: text.to_owned(), glob: Some(glob.compile_matcher()), names: None })
    }

    /// Whether it matches `name`, or a group that `name` lies in.
    pub fn matches(&self, name: &str) -> bool {
        with_groups(name).any(|name| self.matches_exactly(name))
    }

    /// Whether it matches this very name, and not just a group around it.
    pub fn matches_exactly(&self, name: &str) -> bool {
        if let Some(names) = &self.names {
            return names.contains(name);
        }
        name == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }

    /// Some pieces of text that are in every name which it matches.
    fn plain_pieces(&self) -> Vec<&str> {
        if self.names.is_some() {
            return Vec::new();
        }
        if self.glob.is_none() {
            return vec![&self.text];
        }
        // Whatever lies between the first bracket or escape and the last may be a choice.
        const CHOICE_MARKS: [char; 5] = ['[', ']', '{', '}', '\\'];
        let before = self.text.split(CHOICE_MARKS).next().unwrap_or_default();
        let after = self.text.rsplit(CHOICE_MARKS).next().unwrap_or_default();
        let pieces = [before, after].into_iter().flat_map(|text| text.split(['*', '?', '/']));
        pieces.filter(|piece| !piece.is_empty()).collect()
    }

    /// The message for a glob in the `cases` of `owner` that matches none of the `names` of cases.
    pub fn lack_of_matches(&self, owner: &str, names: &[&str]) -> String {
        let mut known: Vec<&str> = names.iter().flat_map(|name| with_groups(name)).collect();
        known.sort_unstable();
        known.dedup();
        let advice = text::suggest(&self.text, &known);
        format!("no case matches {:?} in the `cases` of {owner}; {advice}", self.text)
    }
}

/// `name`, and the name of each group that it lies in.
fn with_groups(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(end, _)| &name[..end]).chain([name])
}

/// For each of `patterns`, the indices of the `names` that it matches.
///
/// One search through a name finds the few patterns whose telltale text it holds, and only those are
/// tried on it. So a thousand groups cost little more than one.
pub fn matches_of_each(patterns: &[&Pattern], names: &[&str]) -> Result<Vec<Vec<usize>>> {
    let search = AhoCorasick::new(telltales(patterns))?;
    let mut matches = vec![Vec::new(); patterns.len()];
    for (index, name) in names.iter().enumerate() {
        let found = search.find_overlapping_iter(name).map(|found| found.pattern().as_usize());
        for candidate in found.collect::<BTreeSet<usize>>() {
            if patterns[candidate].matches(name) {
                matches[candidate].push(index);
            }
        }
    }
    Ok(matches)
}

/// For each pattern, the one of its plain pieces that the fewest others have. It may be empty.
fn telltales<'a>(patterns: &[&'a Pattern]) -> Vec<&'a str> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for piece in patterns.iter().flat_map(|pattern| pattern.plain_pieces()) {
        *counts.entry(piece).or_default() += 1;
    }
    let mut telltales = Vec::new();
    for pattern in patterns {
        let rarest = pattern.plain_pieces().into_iter().min_by_key(|piece| counts[piece]);
        telltales.push(rarest.unwrap_or_default());
    }
    telltales
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_text(random: &mut fastrand::Rng, pieces: &[&str]) -> String {
        (0..random.usize(1..5)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    }

    #[test]
    fn patterns_that_are_tried_together_match_what_each_does_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut patterns = Vec::new();
        let mut names = Vec::new();
        for _ in 0..60 {
            let glob =
                random_text(&mut random, &["a", "b", "/a", "*b", "?", "[ab]", "{a,b/a}", "/**/"]);
            patterns.extend([Pattern::new(&glob).unwrap(), Pattern::literal(&glob)]);
            names.push(random_text(&mut random, &["a", "b", "a/b", "?", "[ab]"]));
        }
        let patterns: Vec<&Pattern> = patterns.iter().collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        for (pattern, found) in patterns.iter().zip(matches_of_each(&patterns, &names).unwrap()) {
            let alone = (0..names.len()).filter(|&index| pattern.matches(names[index]));
            assert_eq!(found, alone.collect::<Vec<_>>(), "{}", pattern.text);
        }
    }

    #[test]
    fn a_pattern_takes_in_the_whole_of_a_group_that_it_matches() {
        let pattern = Pattern::new("secret/big/").unwrap();
        assert!(pattern.matches("secret/big/1"));
        assert!(!pattern.matches_exactly("secret/big/1"));
        assert!(!pattern.matches("secret/bigger/1"));
    }

    #[test]
    fn a_star_crosses_groups_unless_it_is_told_not_to() {
        assert!(Pattern::new("*-max").unwrap().matches("secret/1-max"));
        assert!(!Pattern::within_names("*-max").unwrap().matches("secret/1-max"));
        assert!(!Pattern::literal("*").matches("1"));
    }
}
