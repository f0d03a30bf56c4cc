//! Adds up a solution's results, and holds them against what was expected of it.

use super::case_result::CaseResult;
use super::grading::{CustomGrader, Grades, grade};
use super::summary::{GroupResult, Summary};
use crate::check::shows_usage;
use crate::model::{
    Credit, Pattern, Protocol, Requirement, Score, Submission, Verdict, scores_are_equal,
};
use crate::units::{show_kib, show_ms, show_score};

/// A correct solution gets a warning if it uses more than these shares of a limit.
pub const CLOSE_IN_TIME: f64 = 0.7;
const CLOSE_IN_MEMORY: f64 = 0.8;

/// How much of a problem some results cover.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    /// They lack no case that could change the solution's verdict or score.
    Whole,
    /// They do lack some, so only what a single case can show is held against the solution.
    Partial,
}

pub fn summarise(
    submission: &Submission,
    results: &[&CaseResult],
    coverage: Coverage,
    custom_grader: &mut CustomGrader,
) -> Summary {
    let ungraded_verdict = Verdict::overall(results.iter().map(|result| result.verdict));
    let has_run = !matches!(ungraded_verdict, Some(Verdict::CompileError | Verdict::JudgeError));
    let grades = match &submission.problem.scoring.root {
        Some(root) if has_run && coverage == Coverage::Whole => grade(root, results, custom_grader),
        _ => Grades::default(),
    };
    let mut summary = graded_summary(submission, &grades);
    summary.verdict = summary.verdict.or(ungraded_verdict);
    let scoring = &submission.problem.scoring;
    if has_run {
        summary.objective = scoring.ranking_objective(results.iter().any(|it| it.has_points()));
    }
    if summary.objective.is_some() && !scoring.has_scores {
        summary.score = Some(total_score(results));
    }

    let first_unexpected =
        results.iter().find(|result| submission.is_unexpected(&result.case, result.verdict));
    if !summary.may_fail {
        summary.warnings = warnings_of_closeness(results, summary.objective.is_some());
        summary.warnings.extend(warning_of_unnamed_scorer(submission, results));
        summary.warnings.extend(warning_of_unnamed_cms_checker(submission, results));
    } else if has_run && let Some(result) = first_unexpected {
        // For a solution that may fail, the list of cases alone does not show which failure is wrong.
        summary.faults.push(format!("did not expect {} on {}", result.verdict, result.case));
    }
    if coverage == Coverage::Whole && summary.verdict != Some(Verdict::JudgeError) {
        let run = WholeRun { submission, results, grades: &grades };
        run.hold_to_expectation(&mut summary, first_unexpected.is_some());
    }
    summary.as_expected = first_unexpected.is_none() && summary.faults.is_empty();
    summary
}

/// A summary with what the grades say, and as yet nothing about whether that was expected.
fn graded_summary(submission: &Submission, grades: &Grades) -> Summary {
    let mut summary = Summary {
        verdict: grades.of_root.map(|grade| grade.verdict),
        may_fail: !submission.solution.expectation.is_full_success(),
        faults: grades.faults.clone(),
        ..Summary::of(submission)
    };
    let scoring = &submission.problem.scoring;
    if !scoring.has_scores {
        return summary;
    }
    if let Some(grade) = grades.of_root {
        summary.score = Some(grade.score);
        summary.best_score = scoring.root.as_ref().and_then(|root| root.best_score);
    }
    for (group, grade) in &grades.of_groups {
        if !group.name.is_empty() && group.has_own_cases() {
            summary.groups.push(GroupResult {
                name: group.name.clone(),
                verdict: grade.verdict,
                score: grade.score,
                best_score: group.best_score,
            });
        }
    }
    summary
}

/// The total of a ranked solution, in a problem that has no groups to add its scores up.
pub fn total_score(results: &[&CaseResult]) -> f64 {
    results.iter().filter_map(|result| result.accepted_score()).sum()
}

/// A contest's scorer exits with 0 whatever it thinks of an output, so it makes a poor checker.
fn warning_of_unnamed_scorer(submission: &Submission, results: &[&CaseResult]) -> Option<String> {
    let first = results.iter().find(|it| it.verdict == Verdict::Accepted && it.score.is_none())?;
    let message = first.message.as_bytes();
    let has_score = submission.problem.interface.score_pattern.find(message).is_some();
    if !has_score && !shows_usage(message) {
        return None;
    }
    Some(format!(
        "the checker accepted {} with {:?}; if it is a contest's scorer, name it with --scorer",
        first.case,
        first.message.lines().last().unwrap_or_default()
    ))
}

/// A checker for CMS exits with 0 too, and prints a share of the score on a line of its own.
fn warning_of_unnamed_cms_checker(
    submission: &Submission,
    results: &[&CaseResult],
) -> Option<String> {
    let checkers = submission.problem.judging.checker().programs();
    if !checkers.iter().any(|checker| checker.protocol == Protocol::Testlib) {
        return None;
    }
    for result in results.iter().filter(|result| result.verdict == Verdict::Accepted) {
        let last_line = result.message.lines().last().unwrap_or_default().trim();
        if last_line.parse().is_ok_and(|share: f64| (0.0..1.0).contains(&share)) {
            return Some(format!(
                "the checker accepted {} with {last_line:?}; if it is written for CMS, add --protocol cms",
                result.case
            ));
        }
    }
    None
}

/// A solution that `is_ranked` by its scores does well to use nearly all its time.
fn warnings_of_closeness(results: &[&CaseResult], is_ranked: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    if !is_ranked
        && let Some(result) = closest(results, CaseResult::share_of_time_limit, CLOSE_IN_TIME)
    {
        warnings.push(format!(
            "close to the time limit: {} of {} on {}",
            show_ms(result.cpu_ms),
            show_ms(result.time_limit_ms),
            result.case
        ));
    }
    if let Some(result) = closest(results, CaseResult::share_of_memory_limit, CLOSE_IN_MEMORY) {
        warnings.push(format!(
            "close to the memory limit: {} of {} on {}",
            show_kib(result.memory_kib),
            show_kib(result.memory_limit_kib),
            result.case
        ));
    }
    warnings
}

/// The accepted result that uses the greatest share of a limit, if that is more than `threshold`.
fn closest<'a>(
    results: &[&'a CaseResult],
    share: fn(&CaseResult) -> f64,
    threshold: f64,
) -> Option<&'a CaseResult> {
    let accepted = results.iter().copied().filter(|result| result.verdict == Verdict::Accepted);
    let close = accepted.filter(|result| share(result) > threshold);
    close.max_by(|first, second| share(first).total_cmp(&share(second)))
}

/// A solution's results on all its cases, which is what most of an expectation speaks of.
struct WholeRun<'a> {
    submission: &'a Submission<'a>,
    results: &'a [&'a CaseResult],
    grades: &'a Grades<'a>,
}

impl WholeRun<'_> {
    /// Adds to `summary` each way in which the run misses the solution's expectation.
    fn hold_to_expectation(&self, summary: &mut Summary, has_unexpected_case: bool) {
        let expectation = &self.submission.solution.expectation;
        let has_scores = self.submission.problem.scoring.has_scores;
        for requirement in &expectation.requirements {
            summary.faults.extend(self.missing_cases(requirement));
            summary.faults.extend(self.missed_scores(requirement, summary.score));
        }
        // This is unknown if there are no scores, or no score is the best.
        let has_best_score =
            summary.score.zip(summary.best_score).map(|(own, best)| scores_are_equal(own, best));
        if is_other_verdict(summary.verdict, &expectation.overall) {
            summary.faults.push(format!("expected {}", Verdict::either(&expectation.overall)));
        } else if expectation.partial && (!has_scores || has_best_score == Some(true)) {
            summary.faults.push("expected a partial score".to_owned());
        } else if !summary.may_fail && !has_unexpected_case && has_best_score == Some(false) {
            summary.warnings.push("accepted, but without the best score".to_owned());
        }
        if has_scores {
            summary.faults.extend(self.scores_out_of_range());
        }
    }

    /// What `requirement` asks of some case, and no case shows.
    fn missing_cases(&self, requirement: &Requirement) -> Vec<String> {
        let concerned: Vec<_> = self
            .results
            .iter()
            .copied()
            .filter(|result| requirement.concerns(&result.case))
            .collect();
        let scope = scope_of(requirement);
        let required = &requirement.required;
        let mut faults = Vec::new();
        if !required.is_empty() && !concerned.iter().any(|it| required.contains(&it.verdict)) {
            faults.push(format!("expected {} on some case{scope}", Verdict::either(required)));
        } else if let Some(expected) = missed_credit(requirement.credit, &concerned) {
            faults.push(format!("expected {expected}{scope}"));
        }
        if let Some(message) = &requirement.message
            && !concerned.iter().any(|result| result.message.contains(message))
        {
            faults.push(format!("expected the checker to say {message:?} on some case{scope}"));
        }
        faults
    }

    fn missed_scores(&self, requirement: &Requirement, total: Option<f64>) -> Vec<String> {
        let Some(range) = requirement.score else { return Vec::new() };
        let scores = match &requirement.cases {
            Some(pattern) => self.scores_of_groups(pattern),
            None => Vec::from_iter(total),
        };
        let scope = scope_of(requirement);
        let mut faults = Vec::new();
        for score in scores.into_iter().filter(|&score| !range.contains(score)) {
            faults.push(format!(
                "expected the score{scope} to be {range}, not {}",
                show_score(score)
            ));
        }
        faults
    }

    fn scores_of_groups(&self, pattern: &Pattern) -> Vec<f64> {
        let groups = self.grades.of_groups.iter();
        let matching = groups.filter(|(group, _)| pattern.matches_exactly(&group.name));
        matching.map(|(_, grade)| grade.score).collect()
    }

    /// A score that a group says is impossible shows a fault in the problem's checker or settings.
    fn scores_out_of_range(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for (group, grade) in &self.grades.of_groups {
            if let Some(range) = group.range
                && !range.contains(grade.score)
            {
                let name = if group.name.is_empty() { "the whole problem" } else { &group.name };
                faults.push(format!(
                    "the score {} for {name} is outside its range, {} to {}",
                    show_score(grade.score),
                    range.least,
                    range.greatest
                ));
            }
        }
        faults
    }
}

/// What `credit` asks for, if these `results` do not show it.
fn missed_credit(credit: Credit, results: &[&CaseResult]) -> Option<&'static str> {
    let (mut has_part, mut has_nothing) = (false, false);
    for result in results.iter().filter(|result| result.verdict.is_failure()) {
        match result.score {
            Some(Score::Share(share)) if share > 0.0 => has_part = true,
            _ => has_nothing = true,
        }
    }
    match credit {
        Credit::NoneForSome if !has_nothing => Some("no score at all on some case"),
        Credit::PartForSome if !has_part => Some("a partial score on some case"),
        Credit::PartForWorst if !has_part || has_nothing => {
            Some("a partial score on the worst case")
        }
        _ => None,
    }
}

/// Whether a run's verdict is known, and is not among those that are `expected`, if any are.
fn is_other_verdict(verdict: Option<Verdict>, expected: &[Verdict]) -> bool {
    match verdict {
        None | Some(Verdict::Unchecked) => false,
        Some(verdict) => !expected.is_empty() && !expected.contains(&verdict),
    }
}

/// The words that narrow a message to the cases of a requirement, as " of secret/big" does.
fn scope_of(requirement: &Requirement) -> String {
    match &requirement.cases {
        Some(pattern) => format!(" of {}", pattern.text),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Accepted, TimeLimit, WrongAnswer};
    use super::*;
    use crate::model::{
        Expectation, Member, Origin, Problem, ScoreRange, Scoring, Solution, Source,
    };
    use crate::results::examples::results;

    fn summary_of(
        scoring: Scoring,
        expectation: Expectation,
        results: &[CaseResult],
        coverage: Coverage,
    ) -> Summary {
        let problem = Problem { scoring, ..Problem::default() };
        let source = Source::new(Origin::Path("a.cpp".into()));
        let solution = Solution { expectation, ..Solution::new("a".to_owned(), source) };
        let results: Vec<&CaseResult> = results.iter().collect();
        let submission = Submission::new(&problem, &solution);
        summarise(&submission, &results, coverage, &mut |_, _| unreachable!())
    }

    #[test]
    fn a_solution_that_should_fail_must_fail_in_that_way_unless_cases_are_missing() {
        let table: [(&[Verdict], Coverage, &[&str]); 4] = [
            (&[Accepted, WrongAnswer], Coverage::Whole, &[]),
            (&[Accepted, Accepted], Coverage::Whole, &["expected WA on some case"]),
            (&[Accepted], Coverage::Partial, &[]),
            (&[WrongAnswer, TimeLimit], Coverage::Partial, &["did not expect TLE on 1"]),
        ];
        for (verdicts, coverage, faults) in table {
            let wrong = Expectation::one_of(&[WrongAnswer]);
            let summary = summary_of(Scoring::default(), wrong, &results(verdicts), coverage);
            assert_eq!(summary.faults, faults, "{verdicts:?}");
            assert_eq!(summary.as_expected, faults.is_empty(), "{verdicts:?}");
        }
    }

    #[test]
    fn a_score_is_held_to_the_expected_range() {
        let scoring = Scoring::sum_of(vec![Member::case(0, 40.0), Member::case(1, 60.0)]);
        let score = Some(ScoreRange { least: 50.0, greatest: 70.0 });
        let expectation = Expectation::requiring(Requirement { score, ..Requirement::default() });
        let results = results(&[Accepted, WrongAnswer]);
        let summary = summary_of(scoring, expectation, &results, Coverage::Whole);
        assert_eq!((summary.score, summary.best_score), (Some(40.0), Some(100.0)));
        assert_eq!(summary.faults, ["expected the score to be 50 to 70, not 40"]);
    }

    #[test]
    fn a_correct_solution_is_warned_of_its_closest_case() {
        let mut results = results(&[Accepted, Accepted, Accepted]);
        results[0].cpu_ms = 750.0;
        results[1].cpu_ms = 900.0;
        let summary =
            summary_of(Scoring::default(), Expectation::accepted(), &results, Coverage::Whole);
        assert!(summary.as_expected);
        assert_eq!(summary.warnings, ["close to the time limit: 900 ms of 1 s on 1"]);
    }
}
