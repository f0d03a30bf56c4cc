//! What the authors of an olympiad task declare that a solution gets in some subtasks.

use super::subtasks::Subtask;
use crate::model::{Credit, Pattern, Requirement, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declared {
    /// Every case is accepted.
    Accepted,
    /// The worst case earns a part of its worth.
    Partial,
    /// Some case gets one of these verdicts, and earns nothing. The others may get anything.
    Rejected(&'static [Verdict]),
    /// Some case is not accepted, though it may earn a part of its worth.
    NotAccepted,
}

impl Declared {
    /// The requirement that this is the result of `subtask`.
    pub fn in_subtask(self, subtask: &Subtask) -> Requirement {
        let title = format!("the subtask {}", subtask.name);
        let cases = Pattern::of_names(title, subtask.cases.iter().cloned().collect());
        let credit = match self {
            Self::Accepted | Self::NotAccepted => Credit::Any,
            Self::Partial => Credit::PartForWorst,
            Self::Rejected(_) => Credit::NoneForSome,
        };
        Requirement { credit, ..self.loosely(Some(cases)) }
    }

    /// The requirement that a failure of this kind shows somewhere among `cases`, or else among all.
    /// Acceptance is still required everywhere.
    pub fn loosely(self, cases: Option<Pattern>) -> Requirement {
        let mut requirement = Requirement { cases, ..Requirement::default() };
        match self {
            Self::Accepted => requirement.permitted = vec![Verdict::Accepted],
            Self::Partial => requirement.credit = Credit::PartForSome,
            Self::Rejected(verdicts) => requirement.required = verdicts.to_vec(),
            Self::NotAccepted => requirement.required = Verdict::FAILURES.to_vec(),
        }
        requirement
    }
}
