//! Tells by a file's name, or by those of its folders, which problem it is for.
//!
//! Names are compared as words, so letter case, punctuation and leading zeros do not matter:
//! `TwoSum01.java` is named exactly after the problem `two-sum-1`.

use std::ops::Range;
use std::path::Path;

use crate::formats::is_number;
use crate::model::Problem;
use crate::{files, text};

/// A folder of such a name may be for a problem or for a language, so a file's own name goes first.
const LANGUAGE_FOLDERS: [&str; 3] = ["c", "c++", "c#"];

/// How well a path fits a problem, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// There is no other problem.
    OnlyProblem,
    /// A folder has the problem's name among its words, as in `task-a/main.py`.
    InFolder,
    /// The file has, as in `ann_a_final.py`.
    InFile,
    /// A folder has just that name, as in `a/main.py`.
    Folder,
    /// The file has, but for any mark of a copy, as in `a.py` and `a (1).py`.
    File,
}

#[derive(Debug, PartialEq)]
pub struct Match {
    pub fit: Fit,
    /// The indices of the problems that fit equally well. There is at least one.
    pub problems: Vec<usize>,
}

/// The ids and the titles of the problems that are graded.
pub struct ProblemNames {
    /// Each key comes with the index of its problem.
    keys: Vec<(String, usize)>,
    problem_count: usize,
}

impl ProblemNames {
    pub fn new(problems: &[&Problem]) -> Self {
        let ids = problems.iter().map(|problem| key_of(&words(&problem.id)));
        let mut keys: Vec<(String, usize)> = ids.zip(0..).collect();
        for (index, problem) in problems.iter().enumerate() {
            let title = key_of(&words(problem.title.as_deref().unwrap_or_default()));
            if keys[..problems.len()].iter().all(|(id, _)| *id != title) {
                keys.push((title, index));
            }
        }
        keys.retain(|(key, _)| !key.is_empty());
        Self { keys, problem_count: problems.len() }
    }

    /// The best match for a student's file at the relative `path`.
    pub fn find(&self, path: &Path) -> Option<Match> {
        let stem = files::stem(path);
        let folders: Vec<String> = path.iter().rev().skip(1).map(text::name).collect();
        let mut matches = vec![(Fit::File, self.called(&stem))];
        matches.extend(without_copy_mark(&stem).map(|it| (Fit::File, self.called(it))));
        let is_for_language = |it: &&String| LANGUAGE_FOLDERS.contains(&it.to_lowercase().as_str());
        let for_problems = folders.iter().filter(|folder| !is_for_language(folder));
        matches.extend(for_problems.map(|folder| (Fit::Folder, self.called(folder))));
        matches.push((Fit::InFile, self.named_in(&stem)));
        matches.extend(folders.iter().map(|folder| (Fit::InFolder, self.named_in(folder))));
        if self.problem_count == 1 {
            matches.push((Fit::OnlyProblem, vec![0]));
        }
        let (fit, problems) = matches.into_iter().find(|(_, problems)| !problems.is_empty())?;
        Some(Match { fit, problems })
    }

    fn called(&self, name: &str) -> Vec<usize> {
        self.with_key(&key_of(&words(name))).collect()
    }

    /// The problems whose names are among the words of `name`. `two_sum` does not name `sum` too.
    pub fn named_in(&self, name: &str) -> Vec<usize> {
        let words = words(name);
        let mut found: Vec<(Range<usize>, usize)> = Vec::new();
        for start in 0..words.len() {
            for end in (start + 1..=words.len()).rev() {
                if found.iter().all(|(longer, _)| longer.end < end) {
                    let key = key_of(&words[start..end]);
                    found.extend(self.with_key(&key).map(|problem| (start..end, problem)));
                }
            }
        }
        let mut problems: Vec<usize> = found.into_iter().map(|(_, problem)| problem).collect();
        problems.sort();
        problems.dedup();
        problems
    }

    fn with_key(&self, wanted: &str) -> impl Iterator<Item = usize> {
        self.keys.iter().filter(move |(key, _)| key == wanted).map(|&(_, problem)| problem)
    }
}

/// `stem` without the `-1` that Canvas adds to a file that is sent again, or a browser's ` (1)`.
pub fn without_copy_mark(stem: &str) -> Option<&str> {
    let (original, number) = match stem.strip_suffix(')') {
        Some(unclosed) => unclosed.rsplit_once('(')?,
        None => stem.rsplit_once('-')?,
    };
    let original = original.trim_end();
    (is_number(number) && !original.is_empty()).then_some(original)
}

/// The words and numbers of `name`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for piece in name.split(|character: char| !character.is_alphanumeric()) {
        let characters: Vec<char> = piece.chars().collect();
        let mut start = 0;
        for end in 1..=characters.len() {
            if end == characters.len() || starts_word(&characters, end) {
                words.push(String::from_iter(&characters[start..end]).to_lowercase());
                start = end;
            }
        }
    }
    words
}

/// Whether a word starts at `index`, as at each capital and digit of `myABSum2` but the `B`.
fn starts_word(characters: &[char], index: usize) -> bool {
    let (before, here) = (characters[index - 1], characters[index]);
    let is_before_small_letter = characters.get(index + 1).is_some_and(|it| it.is_lowercase());
    before.is_numeric() != here.is_numeric()
        || (here.is_uppercase() && (before.is_lowercase() || is_before_small_letter))
}

/// The words run together, so that `twosum` equals `two-sum`. Numbers stay apart.
fn key_of(words: &[String]) -> String {
    let mut key = String::new();
    for word in words {
        if is_number(word) {
            key.extend(["#", word.trim_start_matches('0')]);
        } else {
            key += word;
        }
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_goes_to_the_problems_that_it_names_best() {
        let ids = ["sum", "two-sum", "b", "1", "12"];
        let mut problems = ids.map(|id| Problem { id: id.to_owned(), ..Problem::default() });
        problems[2].title = Some("Binary Search".to_owned());
        let names = ProblemNames::new(&problems.each_ref());
        type Expected = Option<(Fit, &'static [&'static str])>;
        let table: [(&str, Expected); 15] = [
            ("SUM.PY", Some((Fit::File, &["sum"]))),
            ("twosum.c", Some((Fit::File, &["two-sum"]))),
            ("BinarySearch.java", Some((Fit::File, &["b"]))),
            ("01.c", Some((Fit::File, &["1"]))),
            ("sum (1).py", Some((Fit::File, &["sum"]))),
            ("1-2.py", Some((Fit::File, &["1"]))),
            ("sum/src/main_v1.c", Some((Fit::Folder, &["sum"]))),
            ("sum/b/main.c", Some((Fit::Folder, &["b"]))),
            ("ann_two_sum_final.py", Some((Fit::InFile, &["two-sum"]))),
            ("ProblemB.java", Some((Fit::InFile, &["b"]))),
            ("q12.py", Some((Fit::InFile, &["12"]))),
            ("sum_or_b.py", Some((Fit::InFile, &["sum", "b"]))),
            ("task 1/main.py", Some((Fit::InFolder, &["1"]))),
            ("summary.py", None),
            ("bob.py", None),
        ];
        for (path, expected) in table {
            let found = names.find(Path::new(path));
            let found =
                found.map(|it| (it.fit, Vec::from_iter(it.problems.iter().map(|&i| ids[i]))));
            assert_eq!(found, expected.map(|(fit, ids)| (fit, ids.to_vec())), "{path}");
        }
    }
}
