//! What a submission says of itself, as in `// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::formats::reader::Reader;
use crate::model::Verdict::{
    Accepted, CompileError, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::model::{Expectation, Problem, Requirement, ScoreRange, Verdict, scores_are_equal};

const RESULTS_TAG: &str = "@EXPECTED_RESULTS@:";
/// This is followed by a number, or else by results as the other tag is.
const SCORE_TAG: &str = "@EXPECTED_SCORE@:";
/// A larger file is taken for data, and is not searched.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

#[derive(Debug, Default, PartialEq)]
pub struct Tags {
    /// Unless this is empty, the verdict of the whole run must be one of these.
    pub verdicts: Vec<Verdict>,
    pub score: Option<f64>,
}

impl Tags {
    /// The tags in the first file of the submission at `path` that has any.
    pub fn of_submission(path: &Path, reader: &Reader) -> Result<Self> {
        let mut sources: Vec<_> = files::walk(path, 1).flatten().collect();
        sources.retain(|file| file.metadata().is_ok_and(|it| it.len() <= MAX_SOURCE_BYTES));
        sources.sort();
        for file in sources {
            // A file that cannot be read fails where it is built.
            let Ok(bytes) = files::read_bytes(&file) else { continue };
            let code = String::from_utf8_lossy(&bytes).to_ascii_uppercase();
            if code.contains(RESULTS_TAG) || code.contains(SCORE_TAG) {
                reader.record(&file);
                return Self::parse(&code);
            }
        }
        Ok(Self::default())
    }

    /// Reads the tags in `code`, which is in upper case.
    fn parse(code: &str) -> Result<Self> {
        let mut tags = Self::default();
        for tag in [RESULTS_TAG, SCORE_TAG] {
            let Some((_, rest)) = code.split_once(tag) else { continue };
            ensure!(!rest.contains(tag), "it has {tag} twice");
            let line = rest.lines().next().unwrap_or_default();
            let value = line.split("*/").next().unwrap_or_default().trim();
            if tag == SCORE_TAG
                && let Ok(score) = value.parse()
            {
                tags.score = Some(score);
                continue;
            }
            ensure!(tags.verdicts.is_empty(), "it has two lists of results");
            for name in value.split(',').map(str::trim) {
                let verdicts = verdicts_called(name);
                tags.verdicts.extend(verdicts.with_context(|| format!("{name:?} is no result"))?);
            }
        }
        tags.verdicts.sort();
        tags.verdicts.dedup();
        Ok(tags)
    }

    /// Adds the tags to the `expectation` of the submission called `name`, whose folder calls for
    /// `usual` verdicts. As in DOMjudge, the folder's verdict stands if the tags list it.
    pub fn apply(
        &self,
        expectation: &mut Expectation,
        name: &str,
        usual: &[Verdict],
        problem: &mut Problem,
    ) {
        let lists_usual = usual.iter().any(|verdict| self.verdicts.contains(verdict));
        if !self.verdicts.is_empty() && !lists_usual {
            if !usual.is_empty() {
                let tagged = Verdict::either(&self.verdicts);
                let warning = format!("{name} is held to its tag, {tagged}, and not to its folder");
                problem.warnings.push(warning);
                *expectation = Expectation::default();
            }
            expectation.overall.clone_from(&self.verdicts);
        }
        let Some(score) = self.score else { return };
        if !problem.scoring.has_scores {
            problem.warnings.push(format!("{name} expects a score, but the problem has none"));
            return;
        }
        let range = ScoreRange { least: score, greatest: score };
        expectation.requirements.push(Requirement { score: Some(range), ..Requirement::default() });
        let best = problem.scoring.root.as_ref().and_then(|root| root.best_score);
        if expectation.overall == [Accepted] && usual != [Accepted] {
            expectation.partial = !best.is_some_and(|best| scores_are_equal(best, score));
        }
    }
}

/// The verdicts that one of DOMjudge's results stands for. It is named as in a tag or as a folder.
pub fn verdicts_called(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.to_ascii_uppercase().replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => &[Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => &[WrongAnswer],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" => &[RuntimeError, MemoryLimit],
        "MEMORY-LIMIT" => &[MemoryLimit],
        "OUTPUT-LIMIT" => &[OutputLimit],
        "COMPILER-ERROR" => &[CompileError],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_tag_lists_results_and_one_gives_a_score() {
        let table = [
            ("/* @EXPECTED_RESULTS@: TIMELIMIT, CORRECT */", vec![Accepted, TimeLimit], None),
            ("@EXPECTED_SCORE@: WRONG_ANSWER\r\nX", vec![WrongAnswer], None),
            ("@EXPECTED_SCORE@: 7.5\n@EXPECTED_RESULTS@: ACCEPTED", vec![Accepted], Some(7.5)),
        ];
        for (code, verdicts, score) in table {
            assert_eq!(Tags::parse(code).unwrap(), Tags { verdicts, score }, "{code}");
        }
        for code in ["@EXPECTED_RESULTS@: CORECT", "@EXPECTED_SCORE@: 1\n@EXPECTED_SCORE@: 2"] {
            assert!(Tags::parse(code).is_err(), "{code}");
        }
    }
}
