//! What a checker or an interactor says of one output.

use crate::model::{Score, ScoreRule, Verdict};

/// A checker may exceed a case's worth by this much, through rounding.
const ROUNDING: f64 = 1e-9;
const SCORE_ON_REJECTION: &str = "gave a score to an output that it rejected";

#[derive(Clone, Debug, PartialEq)]
pub struct CheckResult {
    /// This is accepted, a wrong answer or a judge error.
    pub verdict: Verdict,
    pub message: String,
    pub score: Option<Score>,
}

impl CheckResult {
    /// A judge error: the problem is at fault, and nothing is known about the output.
    pub fn fault(message: String) -> Self {
        Self { verdict: Verdict::JudgeError, message, score: None }
    }

    /// This result with its score held to the case's rule. A score that breaks it is a judge error.
    pub fn under(self, rule: ScoreRule) -> Self {
        if self.verdict == Verdict::JudgeError {
            return self;
        }
        match rule {
            ScoreRule::ShareOrPoints => self.with_small_score_as_share(),
            ScoreRule::Free => self,
            ScoreRule::OnlyIfAccepted => self.without_score_on_rejection(),
            ScoreRule::Ignored => Self { score: None, ..self },
            ScoreRule::Share => self.with_score_as_share(),
            ScoreRule::OutOf(full_points) => self.with_points_out_of(full_points),
            ScoreRule::Positive => self.with_positive_score(Score::Points),
            ScoreRule::PositiveShareOrPoints => self.with_positive_score(share_or_points),
            ScoreRule::Forbidden | ScoreRule::Required | ScoreRule::UpTo(_) => {
                match self.breach_of(rule) {
                    Some(breach) => Self::fault(format!("the checker {breach}")),
                    None => self,
                }
            }
        }
    }

    fn without_score_on_rejection(self) -> Self {
        if self.verdict != Verdict::Accepted && self.score.is_some_and(|it| it.number() != 0.0) {
            return Self::fault(format!("the checker {SCORE_ON_REJECTION}"));
        }
        self
    }

    /// Takes a score from 0 to 1 for a share. Less than all of the case's worth is a wrong answer.
    fn with_small_score_as_share(self) -> Self {
        let Some(Score::Points(share @ 0.0..=1.0) | Score::Share(share)) = self.score else {
            return self;
        };
        let verdict = if share < 1.0 { Verdict::WrongAnswer } else { self.verdict };
        Self { verdict, score: Some(Score::Share(share)), ..self }
    }

    /// Accepts a score above 0, as the kind of score that `read` makes of it, and rejects any other.
    fn with_positive_score(self, read: fn(f64) -> Score) -> Self {
        let Some(score) = self.score else { return self };
        if score.number() <= 0.0 {
            return Self { verdict: Verdict::WrongAnswer, score: None, ..self };
        }
        // A partial score comes as a wrong answer with a share. Points do not undo a rejection.
        let verdict = if let Score::Share(_) = score { Verdict::Accepted } else { self.verdict };
        Self { verdict, score: Some(read(score.number())), ..self }
    }

    /// Takes any score for a share of the case's worth. Less than all of it is a wrong answer.
    fn with_score_as_share(self) -> Self {
        let Some(Score::Points(share) | Score::Share(share)) = self.score else { return self };
        if share == 1.0 {
            return Self { score: None, ..self };
        }
        if !(0.0..1.0).contains(&share) {
            let fault =
                format!("the checker gave the score {share}, which is not a share from 0 to 1");
            return Self::fault(fault);
        }
        Self { verdict: Verdict::WrongAnswer, score: Some(Score::Share(share)), ..self }
    }

    /// Takes points for a share of `full_points`. Fewer than those are a wrong answer.
    fn with_points_out_of(self, full_points: f64) -> Self {
        let Some(Score::Points(points)) = self.score else { return self };
        if points + ROUNDING >= full_points {
            return Self { score: None, ..self };
        }
        let share = (points / full_points).max(0.0);
        Self { verdict: Verdict::WrongAnswer, score: Some(Score::Share(share)), ..self }
    }

    /// How the score breaks `rule`, as the rest of a sentence about the checker.
    fn breach_of(&self, rule: ScoreRule) -> Option<String> {
        let is_accepted = self.verdict == Verdict::Accepted;
        let has_points = matches!(self.score, Some(Score::Points(_)));
        if rule == ScoreRule::Required && is_accepted && !has_points {
            return Some("wrote no score.txt, which an unbounded group needs".to_owned());
        }
        let score = self.score?;
        if !is_accepted {
            return Some(SCORE_ON_REJECTION.to_owned());
        }
        match (rule, score) {
            (ScoreRule::Forbidden, _) => Some("gave a score in a pass-fail group".to_owned()),
            (ScoreRule::UpTo(worth), Score::Points(points)) if points > worth + ROUNDING => {
                Some(format!("gave the score {points} to a case that is worth {worth}"))
            }
            (_, Score::Points(..0.0)) => Some("gave a negative score".to_owned()),
            _ => None,
        }
    }
}

fn share_or_points(number: f64) -> Score {
    if number <= 1.0 { Score::Share(number) } else { Score::Points(number) }
}

#[cfg(test)]
mod tests {
    use super::Score::{Points, Share};
    use super::Verdict::{Accepted, JudgeError, WrongAnswer};
    use super::*;

    #[test]
    fn a_score_is_held_to_the_rule_of_its_case() {
        let either = ScoreRule::ShareOrPoints;
        let in_group = ScoreRule::PositiveShareOrPoints;
        let table = [
            (either, Accepted, Some(Points(0.6)), WrongAnswer, Some(Share(0.6))),
            (either, Accepted, Some(Share(0.6)), WrongAnswer, Some(Share(0.6))),
            (either, Accepted, Some(Points(1.0)), Accepted, Some(Share(1.0))),
            (either, Accepted, Some(Points(7.5)), Accepted, Some(Points(7.5))),
            (ScoreRule::Free, WrongAnswer, Some(Points(-3.0)), WrongAnswer, Some(Points(-3.0))),
            (ScoreRule::OnlyIfAccepted, WrongAnswer, Some(Points(3.0)), JudgeError, None),
            (ScoreRule::Ignored, Accepted, Some(Points(3.0)), Accepted, None),
            (ScoreRule::Share, Accepted, Some(Points(1.0)), Accepted, None),
            (ScoreRule::Share, Accepted, Some(Points(0.5)), WrongAnswer, Some(Share(0.5))),
            (ScoreRule::Share, Accepted, Some(Points(2.0)), JudgeError, None),
            (ScoreRule::OutOf(50.0), Accepted, Some(Points(50.0)), Accepted, None),
            (ScoreRule::OutOf(50.0), Accepted, Some(Points(10.0)), WrongAnswer, Some(Share(0.2))),
            (ScoreRule::OutOf(0.0), WrongAnswer, Some(Points(0.0)), WrongAnswer, None),
            (ScoreRule::Positive, Accepted, Some(Points(0.5)), Accepted, Some(Points(0.5))),
            (ScoreRule::Positive, WrongAnswer, Some(Share(0.5)), Accepted, Some(Points(0.5))),
            (ScoreRule::Positive, Accepted, Some(Points(0.0)), WrongAnswer, None),
            (in_group, Accepted, Some(Points(0.5)), Accepted, Some(Share(0.5))),
            (in_group, Accepted, Some(Points(7.0)), Accepted, Some(Points(7.0))),
            (ScoreRule::Forbidden, Accepted, Some(Share(1.0)), JudgeError, None),
            (ScoreRule::Required, Accepted, None, JudgeError, None),
            (ScoreRule::Required, WrongAnswer, None, WrongAnswer, None),
            (ScoreRule::UpTo(5.0), Accepted, Some(Points(5.0)), Accepted, Some(Points(5.0))),
            (ScoreRule::UpTo(5.0), Accepted, Some(Points(6.0)), JudgeError, None),
            (ScoreRule::UpTo(5.0), Accepted, Some(Points(-1.0)), JudgeError, None),
            (ScoreRule::UpTo(5.0), WrongAnswer, Some(Points(1.0)), JudgeError, None),
        ];
        for (rule, verdict, score, expected_verdict, expected_score) in table {
            let held = CheckResult { verdict, message: String::new(), score }.under(rule);
            let context = format!("{rule:?}, {verdict}, {score:?}");
            assert_eq!((held.verdict, held.score), (expected_verdict, expected_score), "{context}");
        }
    }
}
