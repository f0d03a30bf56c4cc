//! A solution together with the cases that it is to be judged on.

use super::case::Case;
use super::problem::Problem;
use super::solution::Solution;
use super::source::Source;
use super::verdict::Verdict;

/// One solution of one problem, and the cases that a run judges it on.
#[derive(Clone)]
pub struct Submission<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    /// Indices into the problem's cases, in ascending order.
    pub cases: Vec<usize>,
    /// Its place in the whole run, from 0. A shard has only some of the places.
    pub position: usize,
}

impl<'a> Submission<'a> {
    /// The solution on all the cases that it is meant for, apart from any that has yet to be generated.
    pub fn new(problem: &'a Problem, solution: &'a Solution) -> Self {
        let cases = (0..problem.cases.len()).collect();
        let mut submission = Self { problem, solution, cases, position: 0 };
        submission.retain_cases(|case| !case.is_pending && solution.runs_on(&case.name));
        submission
    }

    /// Each of a problem's own solutions, on all the cases that it is meant for.
    pub fn all_of(problem: &'a Problem) -> Vec<Self> {
        problem.solutions.iter().map(|solution| Self::new(problem, solution)).collect()
    }

    /// Gives each submission of a run its position.
    pub fn number(submissions: &mut [Self]) {
        for (position, submission) in submissions.iter_mut().enumerate() {
            submission.position = position;
        }
    }

    /// Splits a run's submissions into stretches that each belong to one problem.
    pub fn by_problem(submissions: &[Self]) -> impl Iterator<Item = &[Self]> {
        submissions.chunk_by(|first, second| std::ptr::eq(first.problem, second.problem))
    }

    /// The problem's case at `index`.
    pub fn case(&self, index: usize) -> &'a Case {
        &self.problem.cases[index]
    }

    pub fn retain_cases(&mut self, mut is_kept: impl FnMut(&Case) -> bool) {
        let all_cases = &self.problem.cases;
        self.cases.retain(|&index| is_kept(&all_cases[index]));
    }

    /// Whether none of the cases that the solution is meant for is missing, or has been left out.
    pub fn has_all_cases(&self) -> bool {
        let intended = self.problem.names_of_intended_cases();
        self.cases.len() == intended.iter().filter(|case| self.solution.runs_on(case)).count()
    }

    /// The solution's source, with the files that its problem builds into every solution.
    pub fn source(&self) -> Source {
        let mut source = self.solution.source.clone();
        source.includes.extend(self.problem.interface.includes.clone());
        source.graders.clone_from(&self.problem.interface.graders);
        source.defines.extend_from_slice(&self.problem.interface.defines);
        source.may_be_outputs = self.problem.judging.is_output_only();
        source
    }

    /// Whether one case's verdict goes against what is expected, whatever the other cases get.
    pub fn is_unexpected(&self, case: &str, verdict: Verdict) -> bool {
        let expectation = &self.solution.expectation;
        if expectation.forbids(case, verdict) {
            return true;
        }
        if verdict == Verdict::CompileError && !expectation.overall.is_empty() {
            return !expectation.overall.contains(&verdict);
        }
        // A problem with scores may forgive an accepted solution some of its cases.
        verdict.is_failure() && expectation.is_full_success() && !self.problem.scoring.has_scores
    }
}
