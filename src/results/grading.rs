//! Adds up one solution's results through a problem's tree of groups.

use std::collections::HashMap;

use anyhow::Result;

use super::case_result::CaseResult;
use crate::model::{
    Grade, Group, Member, Score, ScoreAggregation, Source, Verdict, VerdictAggregation,
};

/// Runs a problem's custom grader on the grades of a group's members.
pub type CustomGrader<'a> = dyn FnMut(&Source, &[Grade]) -> Result<Grade> + 'a;

/// The grades of a problem's groups. A group has none if none of its cases ran.
#[derive(Default)]
pub struct Grades<'a> {
    pub of_root: Option<Grade>,
    /// Each group comes after its members.
    pub of_groups: Vec<(&'a Group, Grade)>,
    /// How custom graders failed, if any did.
    pub faults: Vec<String>,
}

/// Grades every group in one pass over the tree.
pub fn grade<'a>(
    root: &'a Group,
    results: &[&CaseResult],
    custom_grader: &mut CustomGrader,
) -> Grades<'a> {
    let results = results.iter().map(|&result| (result.position, result)).collect();
    let mut grading = Grading {
        results,
        custom_grader,
        grades: Grades::default(),
        failed_groups: HashMap::new(),
    };
    grading.grades.of_root = grading.grade_group(root);
    grading.grades
}

struct Grading<'a, 'r, 'g> {
    /// The results, by the indices of their cases.
    results: HashMap<usize, &'r CaseResult>,
    custom_grader: &'r mut CustomGrader<'g>,
    grades: Grades<'a>,
    /// The verdicts of the groups so far that were not accepted, by their names.
    failed_groups: HashMap<&'a str, Verdict>,
}

impl<'a> Grading<'a, '_, '_> {
    fn grade_group(&mut self, group: &'a Group) -> Option<Grade> {
        let members = self.grade_members(group);
        if members.is_empty() {
            return None;
        }
        let mut grade = match &group.custom_grader {
            Some(grader) => self.ask_custom_grader(grader, &members),
            None => Grade {
                verdict: aggregate_verdicts(group, &members),
                score: aggregate_scores(group, &members),
            },
        };
        if let Some(score) = group.score_unless_checker_scores
            && !self.has_scored_case(group)
        {
            grade.score = if grade.verdict == Verdict::Accepted { score } else { 0.0 };
        }
        if grade.verdict == Verdict::Accepted && self.lacks_needed_case(group) {
            grade.score = 0.0;
        }
        if let Some(verdict) = self.failure_of_required_group(group) {
            grade.score = 0.0;
            if grade.verdict == Verdict::Accepted {
                grade.verdict = verdict;
            }
        }
        if grade.verdict != Verdict::Accepted {
            self.failed_groups.insert(&group.name, grade.verdict);
        }
        self.grades.of_groups.push((group, grade));
        Some(grade)
    }

    /// The grades of those members that count.
    fn grade_members(&mut self, group: &'a Group) -> Vec<Grade> {
        let mut grades = Vec::new();
        for member in &group.members {
            let Some(grade) = self.grade_member(member) else { continue };
            if matches!(member, Member::Group(inner) if !group.counts(inner)) {
                continue;
            }
            grades.push(grade);
            if group.stops_at_rejection && grade.verdict.is_failure() {
                break;
            }
        }
        grades
    }

    fn grade_member(&mut self, member: &'a Member) -> Option<Grade> {
        match member {
            Member::Group(group) => self.grade_group(group),
            Member::Case { index, if_accepted, if_rejected } => {
                let result = self.results.get(index)?;
                let score = match result.score {
                    Some(Score::Points(points)) => points,
                    Some(Score::Share(share)) => share * if_accepted,
                    None if result.verdict == Verdict::Accepted => *if_accepted,
                    None => *if_rejected,
                };
                Some(Grade { verdict: result.verdict, score })
            }
        }
    }

    fn ask_custom_grader(&mut self, grader: &Source, members: &[Grade]) -> Grade {
        match (self.custom_grader)(grader, members) {
            Ok(grade) => grade,
            Err(error) => {
                let fault = format!("{error:#}");
                if !self.grades.faults.contains(&fault) {
                    self.grades.faults.push(fault);
                }
                Grade { verdict: Verdict::JudgeError, score: 0.0 }
            }
        }
    }

    /// The verdict of the first group that `group` requires and that was not accepted.
    fn failure_of_required_group(&self, group: &Group) -> Option<Verdict> {
        group.requires.iter().find_map(|name| self.failed_groups.get(name.as_str())).copied()
    }

    fn has_scored_case(&self, group: &Group) -> bool {
        group
            .cases()
            .iter()
            .any(|index| self.results.get(index).is_some_and(|it| it.score.is_some()))
    }

    /// Whether a group's score needs every one of its cases, and the solution was not run on some.
    fn lacks_needed_case(&self, group: &Group) -> bool {
        let needs_all =
            [ScoreAggregation::Least, ScoreAggregation::Product, ScoreAggregation::AllOrNothing];
        needs_all.contains(&group.score_aggregation)
            && group.members.iter().any(|member| {
                matches!(member, Member::Case { index, .. } if !self.results.contains_key(index))
            })
    }
}

fn aggregate_verdicts(group: &Group, members: &[Grade]) -> Verdict {
    let verdicts: Vec<Verdict> = members.iter().map(|member| member.verdict).collect();
    let worst = verdicts.iter().copied().max().unwrap_or(Verdict::Accepted);
    if worst == Verdict::JudgeError {
        return Verdict::JudgeError;
    }
    if group.accepts_if_any_accepted && verdicts.contains(&Verdict::Accepted) {
        return Verdict::Accepted;
    }
    match group.verdict_aggregation {
        VerdictAggregation::AlwaysAccepted => Verdict::Accepted,
        VerdictAggregation::Worst if worst.is_failure() => worst,
        VerdictAggregation::Worst | VerdictAggregation::FirstFailure => {
            Verdict::overall(verdicts).unwrap_or(Verdict::Accepted)
        }
    }
}

fn aggregate_scores(group: &Group, members: &[Grade]) -> f64 {
    let scores = members.iter().map(|member| member.score);
    match group.score_aggregation {
        ScoreAggregation::Sum => scores.sum(),
        ScoreAggregation::Average => scores.sum::<f64>() / members.len() as f64,
        ScoreAggregation::Least => scores.fold(f64::INFINITY, f64::min),
        ScoreAggregation::Greatest => scores.fold(f64::NEG_INFINITY, f64::max),
        ScoreAggregation::Product => match group.best_score {
            Some(best) if best > 0.0 => best * scores.map(|score| score / best).product::<f64>(),
            _ => 0.0,
        },
        ScoreAggregation::AllOrNothing => {
            let is_all = members.iter().all(|member| member.verdict == Verdict::Accepted);
            if is_all { group.best_score.unwrap_or(0.0) } else { 0.0 }
        }
    }
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::Verdict::{Accepted, JudgeError, RuntimeError, WrongAnswer};
    use super::*;
    use crate::model::Origin;
    use crate::results::examples::results;

    /// A group of four cases that are worth 1, 2, 3 and 4 points.
    fn four_cases() -> Group {
        let cases = (0..4).map(|index| Member::case(index, index as f64 + 1.0));
        Group::total("all".to_owned(), cases.collect())
    }

    fn grade_root(root: &Group, results: &[CaseResult]) -> (Verdict, f64) {
        let results: Vec<&CaseResult> = results.iter().collect();
        let grade = grade(root, &results, &mut |_, _| bail!("broken")).of_root.unwrap();
        (grade.verdict, grade.score)
    }

    #[test]
    fn scores_add_up_as_the_group_says() {
        let table = [
            (ScoreAggregation::Sum, 8.0),
            (ScoreAggregation::Average, 2.0),
            (ScoreAggregation::Least, 0.0),
            (ScoreAggregation::Greatest, 4.0),
            (ScoreAggregation::AllOrNothing, 0.0),
        ];
        let results = results(&[Accepted, WrongAnswer, Accepted, Accepted]);
        for (score_aggregation, score) in table {
            let group = Group { score_aggregation, ..four_cases() };
            assert_eq!(grade_root(&group, &results), (WrongAnswer, score), "{score_aggregation:?}");
        }
    }

    #[test]
    fn verdicts_add_up_as_the_group_says() {
        let worst = Group { verdict_aggregation: VerdictAggregation::Worst, ..four_cases() };
        let always =
            Group { verdict_aggregation: VerdictAggregation::AlwaysAccepted, ..four_cases() };
        let table = [
            (four_cases(), WrongAnswer, 5.0),
            (worst.clone(), RuntimeError, 5.0),
            (Group { stops_at_rejection: true, ..worst.clone() }, WrongAnswer, 1.0),
            (Group { accepts_if_any_accepted: true, ..worst }, Accepted, 5.0),
            (always.clone(), Accepted, 5.0),
        ];
        let mixed = results(&[Accepted, WrongAnswer, RuntimeError, Accepted]);
        for (row, (group, verdict, score)) in table.iter().enumerate() {
            assert_eq!(grade_root(group, &mixed), (*verdict, *score), "row {row}");
        }
        assert_eq!(grade_root(&always, &results(&[Accepted, JudgeError])).0, JudgeError);
    }

    #[test]
    fn a_checkers_score_replaces_the_worth_of_its_case() {
        let mut results = results(&[Accepted, WrongAnswer]);
        results[0].score = Some(Score::Points(7.0));
        results[1].score = Some(Score::Share(0.25));
        assert_eq!(grade_root(&four_cases(), &results), (WrongAnswer, 7.5));
    }

    #[test]
    fn a_case_that_was_not_run_earns_nothing() {
        for (aggregation, score) in [(ScoreAggregation::Least, 0.0), (ScoreAggregation::Sum, 35.0)]
        {
            let group = Group::subtask("large".to_owned(), &[0, 1], 70.0, aggregation);
            assert_eq!(grade_root(&group, &results(&[Accepted])), (Accepted, score));
        }
    }

    #[test]
    fn a_group_that_does_not_count_can_still_be_required() {
        let sample = Group::subtask("sample".to_owned(), &[0], 0.0, ScoreAggregation::Sum);
        let mut secret = Group::subtask("secret".to_owned(), &[1], 100.0, ScoreAggregation::Sum);
        let results = results(&[WrongAnswer, Accepted]);
        for (requires, expected) in
            [(None, (Accepted, 100.0)), (Some("sample"), (WrongAnswer, 0.0))]
        {
            secret.requires.extend(requires.map(str::to_owned));
            let members = vec![sample.clone().into(), secret.clone().into()];
            let root = Group { ignored_member: Some("sample"), members, ..Group::default() };
            assert_eq!(grade_root(&root, &results), expected);
        }
    }

    #[test]
    fn a_custom_grader_that_fails_is_a_judge_error() {
        let grader = Source::new(Origin::Path("grader".into()));
        let group = Group { custom_grader: Some(Box::new(grader)), ..four_cases() };
        assert_eq!(grade_root(&group, &results(&[Accepted])), (JudgeError, 0.0));
    }
}
