//! Chooses one of a student's files for each problem, and says why each of the others is not judged.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::hand_in::{HandIn, HandedFile};
use super::names::{Fit, Match, ProblemNames, words};
use super::private_copy::{PrivateCopy, StudentProgram};
use crate::cache::Cache;
use crate::language::entry_points::MAIN_STEMS;
use crate::language::{Language, Languages};
use crate::model::Problem;
use crate::{files, formats, text};

/// A file that has one of these words in its name, and imports another, only tests that.
const WORDS_OF_TESTS: [&str; 5] = ["test", "tests", "tester", "testing", "unittest"];

/// Only this many programs are searched for imports of a candidate.
const MAX_RIVALS: usize = 16;

/// What is the same for every student.
pub struct Chooser<'a> {
    pub problems: &'a [&'a Problem],
    pub names: ProblemNames,
    pub languages: &'a Languages,
    /// The language of all the sources that have one of its extensions.
    pub language: Option<&'a Language>,
    pub cache: &'a Cache,
}

/// What has become of one student's files.
pub struct Choices<'a> {
    /// There is one for each problem.
    pub by_problem: Vec<Choice<'a>>,
    /// Why each of the other programs and archives is not judged.
    pub notes: Vec<String>,
    /// The names of the files that are no programs.
    pub other_files: Vec<String>,
}

pub enum Choice<'a> {
    Nothing,
    /// There is something, but it cannot be judged for this reason.
    Blocked(String),
    Program(Box<StudentProgram<'a>>),
}

/// A file that is, or may hold, a solution.
struct Candidate<'a> {
    name: &'a Path,
    file: &'a HandedFile,
    matched: Option<Match>,
}

/// A candidate's claim to be the solution of a problem. The greatest wins, and earlier fields count
/// for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    can_start: bool,
    /// A module may have the problem's name, and a `main` of its own for trying it out.
    is_no_module_of_main: bool,
    fit: Fit,
    names_no_other_problem: bool,
    has_problem_in_own_name: bool,
    is_no_module_of_another: bool,
    is_in_known_language: bool,
}

impl<'a> Chooser<'a> {
    pub fn choose(&self, hand_in: &HandIn) -> Result<Choices<'a>> {
        let copy = PrivateCopy::new(hand_in, self.languages, self.cache)?;
        let mut candidates = Vec::new();
        let mut other_files = Vec::new();
        for (name, file) in &hand_in.files {
            let is_source = self.languages.of_path(name).is_some()
                || formats::is_source_name(&files::file_name(name));
            if is_source || matches!(file, HandedFile::Closed(_)) {
                candidates.push(Candidate { name, file, matched: self.names.find(name) });
            } else if !self.languages.is_read_by_any(name) {
                other_files.push(text::name(name));
            }
        }
        let choosing = Choosing { chooser: self, copy, candidates };
        let mut accounted_for = BTreeSet::new();
        let mut by_problem = Vec::new();
        let mut winners = Vec::new();
        for index in 0..self.problems.len() {
            let best = choosing.best_candidates(index);
            by_problem.push(choosing.choice(index, &best, &mut accounted_for));
            winners.push(best.first().map(|candidate| candidate.name));
        }
        let notes = choosing.notes(&by_problem, &winners, &accounted_for);
        Ok(Choices { by_problem, notes, other_files })
    }
}

/// One student's files while they are being chosen from.
struct Choosing<'a, 'b> {
    chooser: &'b Chooser<'a>,
    copy: PrivateCopy<'a>,
    candidates: Vec<Candidate<'b>>,
}

impl<'a, 'b> Choosing<'a, 'b> {
    /// The choice for the problem at `index`, given its `best` candidates. The files that it speaks for
    /// are then `accounted_for`.
    fn choice(
        &self,
        index: usize,
        best: &[&Candidate<'b>],
        accounted_for: &mut BTreeSet<&'b Path>,
    ) -> Choice<'a> {
        accounted_for.extend(best.iter().map(|candidate| candidate.name));
        let Some(&first) = best.first() else {
            // If nothing else is named after any problem, an archive probably has all the work.
            let closed = self.candidates.iter().find(|it| matches!(it.file, HandedFile::Closed(_)));
            let has_no_match = self.candidates.iter().all(|it| it.matched.is_none());
            let (Some(closed), true) = (closed, has_no_match) else { return Choice::Nothing };
            accounted_for.insert(closed.name);
            return self.program_of(closed, index);
        };
        if !best[1..].iter().all(|other| other.is_copy_of(first)) {
            let names = Vec::from_iter(best.iter().map(|candidate| text::name(candidate.name)));
            return Choice::Blocked(format!(
                "several files could be the solution: {}; keep one",
                text::some_of(&names)
            ));
        }
        if let [_, _, ..] = first.problems() {
            let ids =
                Vec::from_iter(first.problems().iter().map(|&it| &self.chooser.problems[it].id));
            return Choice::Blocked(format!(
                "{} could be for any of {}; name it after one",
                text::path(first.name),
                text::some_of(&ids)
            ));
        }
        self.program_of(first, index)
    }

    /// The candidates that have the best claim to the problem at `index`.
    fn best_candidates(&self, index: usize) -> Vec<&Candidate<'b>> {
        let rivals: Vec<&Path> = self.rivals(index).map(|rival| rival.name).collect();
        let mut claims = Vec::new();
        for candidate in &self.candidates {
            claims.extend(self.claim(candidate, index, &rivals).map(|claim| (claim, candidate)));
        }
        let best = claims.iter().map(|&(claim, _)| claim).max();
        claims.into_iter().filter(|&(claim, _)| Some(claim) == best).map(|(_, it)| it).collect()
    }

    fn claim(&self, candidate: &Candidate, index: usize, rivals: &[&Path]) -> Option<Claim> {
        let Candidate { name, matched, .. } = candidate;
        let Match { fit, problems } = matched.as_ref()?;
        let problem = self.chooser.problems[index];
        let mut graders = problem.interface.graders.files.iter();
        if !problems.contains(&index) || graders.any(|it| it.file_name() == name.file_name()) {
            return None;
        }
        if self.is_test(candidate) {
            return None;
        }
        let stem = files::stem(name);
        let mut users = rivals.to_vec();
        users.retain(|user| user != name && self.copy.imports(user, name));
        Some(Claim {
            is_no_module_of_main: !users.iter().any(|it| MAIN_STEMS.contains(&&*files::stem(it))),
            is_no_module_of_another: users.is_empty(),
            can_start: has_own_start(problem) || self.copy.can_start(name),
            fit: *fit,
            names_no_other_problem: problems.len() == 1,
            has_problem_in_own_name: self.chooser.names.named_in(&stem).contains(&index),
            is_in_known_language: self.chooser.languages.of_path(name).is_some(),
        })
    }

    /// The candidates for the problem at `index` that could start its program.
    fn rivals(&self, index: usize) -> impl Iterator<Item = &Candidate<'b>> {
        let for_problem = self.candidates.iter().filter(move |it| it.problems().contains(&index));
        for_problem.filter(|it| !self.is_test(it) && self.copy.can_start(it.name)).take(MAX_RIVALS)
    }

    fn is_test(&self, candidate: &Candidate) -> bool {
        let is_named_so = words(&files::stem(candidate.name))
            .iter()
            .any(|it| WORDS_OF_TESTS.contains(&it.as_str()));
        let is_exact = candidate.matched.as_ref().is_some_and(|it| it.fit == Fit::File);
        is_named_so && !is_exact && !self.copy.is_self_contained(candidate.name)
    }

    fn program_of(&self, candidate: &Candidate, index: usize) -> Choice<'a> {
        let name = candidate.name;
        if let Some(fault) = self.fault_of(candidate) {
            return Choice::Blocked(format!("{} {fault}", text::path(name)));
        }
        let asked_for = self.chooser.language.filter(|language| language.compiles(name));
        let Some(language) = asked_for.or_else(|| self.copy.language_of(name)) else {
            return Choice::Blocked(format!(
                "{} is in a language that judge does not know; add it to judge.toml",
                text::path(name)
            ));
        };
        let others = self.candidates.iter();
        let for_no_other = others.filter(|other| other.problems().iter().all(|&it| it == index));
        let spare = for_no_other.map(|other| other.name).collect();
        Choice::Program(Box::new(self.copy.program(name, language, &spare)))
    }

    fn fault_of(&self, candidate: &Candidate<'b>) -> Option<&String> {
        match candidate.file {
            HandedFile::At(_) => self.copy.fault_of(candidate.name),
            HandedFile::Unusable(fault) | HandedFile::Closed(fault) => Some(fault),
        }
    }

    /// For each problem, `winners` has the first of its best candidates, if it has any.
    fn notes(
        &self,
        choices: &[Choice],
        winners: &[Option<&Path>],
        accounted_for: &BTreeSet<&Path>,
    ) -> Vec<String> {
        let mut helpers = BTreeSet::new();
        let mut notes = Vec::new();
        for (choice, problem) in choices.iter().zip(self.chooser.problems) {
            if let Choice::Program(program) = choice {
                notes.extend(self.note_on_grader(program, problem));
                helpers.extend(program.other_names.iter().map(|name| name.as_path()));
            }
        }
        for candidate in &self.candidates {
            if !accounted_for.contains(candidate.name) && !helpers.contains(candidate.name) {
                notes.push(format!(
                    "{} {}",
                    text::path(candidate.name),
                    self.excuse(candidate, winners)
                ));
            }
        }
        notes
    }

    fn note_on_grader(&self, program: &StudentProgram, problem: &Problem) -> Option<String> {
        let graders = &problem.interface.graders.files;
        let has_any = graders.iter().any(|file| self.chooser.languages.of_path(file).is_some());
        if !has_any || graders.iter().any(|file| program.language.compiles(file)) {
            return None;
        }
        let (name, language) = (text::path(&program.name), &program.language.title);
        Some(format!("{name} runs alone, since {} has no grader in {language}", problem.id))
    }

    /// Why a candidate that was not chosen is not judged.
    fn excuse(&self, candidate: &Candidate<'b>, winners: &[Option<&Path>]) -> String {
        if let Some(fault) = self.fault_of(candidate) {
            return fault.clone();
        }
        if self.is_test(candidate) {
            return "is taken for a test of another file, so it is not judged".to_owned();
        }
        let Some(&index) = candidate.problems().first() else {
            return "is named after no problem, so it is not judged".to_owned();
        };
        let id = &self.chooser.problems[index].id;
        match winners[index] {
            Some(best) => {
                format!("is not judged, since {} fits {id} better", text::path(best))
            }
            None => format!("is not judged, since {id} has its own"),
        }
    }
}

impl Candidate<'_> {
    fn problems(&self) -> &[usize] {
        self.matched.as_ref().map_or(&[], |matched| &matched.problems)
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let digest = self.file.digest();
        self.name.extension() == other.name.extension()
            && digest.is_some()
            && digest == other.file.digest()
    }
}

/// Whether the problem brings the source that starts each program, and calls the student's functions.
fn has_own_start(problem: &Problem) -> bool {
    !problem.interface.graders.files.is_empty() || !problem.interface.includes.is_empty()
}
