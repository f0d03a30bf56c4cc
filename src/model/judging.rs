//! How a problem decides whether a run was right.

use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::manager::Manager;
use super::source::Source;

/// How a case is judged.
#[derive(Clone, Debug)]
pub enum Judging {
    /// The solution reads the input, and the checker then reads its output.
    Batch { checker: Checker },
    /// The solution talks with an interactor. The checker reads what the interactor leaves for it.
    Interactive { interactor: ProblemProgram, checker: Checker },
    /// As one of the above, but the checker or interactor may ask for the solution to be run again
    /// on another input, up to `max_passes` runs in all.
    MultiPass { max_passes: u32, interactor: Option<ProblemProgram>, checker: Checker },
    /// Processes of the solution talk with a manager. If there is a checker, it reads what the manager
    /// prints. Otherwise the manager decides.
    Communication { manager: Manager, checker: Checker },
    /// The solution reads the input and leaves a message. It is then run again on just that message,
    /// and the checker reads its output.
    TwoSteps { checker: Checker },
    /// The solution is run twice, and the checker reads what comes of the second run. The input of
    /// that run is the output of the first, or what the interactor has left of the first.
    RunTwice { interactor: Option<ProblemProgram>, interacts_again: bool, checker: Checker },
    /// As a batch, but a solution may be the outputs themselves.
    OutputOnly { checker: Checker },
}

/// What says whether an output is right.
#[derive(Clone, Debug)]
pub enum Checker {
    Builtin(Comparison),
    /// Programs that must all accept. There are none where the interactor alone decides.
    Programs(Vec<ProblemProgram>),
}

/// One of a problem's own programs that accept or reject: a checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct ProblemProgram {
    pub source: Source,
    pub protocol: Protocol,
}

// The comments on the variants are also the help for `--protocol`.
/// How a problem's program is called, and how it gives its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `PROGRAM INPUT OUTPUT ANSWER`; exit 0 accepts, 1 or 2 rejects
    #[default]
    Testlib,
    /// `PROGRAM INPUT ANSWER FEEDBACK/ < OUTPUT`; exit 42 accepts, 43 rejects
    Kattis,
    /// `PROGRAM INPUT ANSWER OUTPUT`, which prints a score from 0 to 1
    Cms,
    /// `PROGRAM INPUT OUTPUT`; exit 0 accepts. Only a problem that the editor CPH saved has it.
    #[serde(skip_deserializing)]
    #[value(skip)]
    Cph,
    /// `PROGRAM INPUT OUTPUT`, which prints a score. It is chosen by naming a scorer.
    #[serde(skip_deserializing)]
    #[value(skip)]
    Scorer,
    /// `PROGRAM SOLUTION < INPUT`, which starts the solution and prints a score. It is chosen by
    /// naming a tester, which takes the place of an interactor.
    #[serde(skip_deserializing)]
    #[value(skip)]
    Tester,
}

impl Protocol {
    /// Whether its programs are the tools of a heuristic contest, which print a score.
    pub fn prints_score(self) -> bool {
        matches!(self, Self::Scorer | Self::Tester)
    }

    /// What a program of this protocol is called, where one of any other is called `usual`.
    pub fn role(self, usual: &'static str) -> &'static str {
        match self {
            Self::Scorer => "scorer",
            Self::Tester => "tester",
            Self::Testlib | Self::Kattis | Self::Cms | Self::Cph => usual,
        }
    }
}

impl Default for Judging {
    fn default() -> Self {
        Self::Batch { checker: Checker::default() }
    }
}

impl Judging {
    /// The simplest kind of judging that has these parts.
    pub fn new(checker: Checker, interactor: Option<ProblemProgram>, max_passes: u32) -> Self {
        if max_passes > 1 {
            return Self::MultiPass { max_passes, interactor, checker };
        }
        match interactor {
            Some(interactor) => Self::Interactive { interactor, checker },
            None => Self::Batch { checker },
        }
    }

    /// This kind of judging with other programs. An interactor replaces a manager or two steps.
    pub fn with_programs(&self, checker: Checker, interactor: Option<ProblemProgram>) -> Self {
        match (self, &interactor) {
            (Self::Communication { manager, .. }, None) => {
                Self::Communication { manager: manager.clone(), checker }
            }
            (Self::TwoSteps { .. }, None) => Self::TwoSteps { checker },
            (&Self::RunTwice { interacts_again, .. }, _) => {
                Self::RunTwice { interactor, interacts_again, checker }
            }
            (Self::OutputOnly { .. }, None) => Self::OutputOnly { checker },
            _ => Self::new(checker, interactor, self.max_passes()),
        }
    }

    /// Whether a run is just an input and an output, so that an output can be judged alone.
    pub fn is_batch(&self) -> bool {
        matches!(self, Self::Batch { .. } | Self::OutputOnly { .. })
    }

    pub fn is_output_only(&self) -> bool {
        matches!(self, Self::OutputOnly { .. })
    }

    pub fn has_two_steps(&self) -> bool {
        matches!(self, Self::TwoSteps { .. })
    }

    pub fn runs_twice(&self) -> bool {
        matches!(self, Self::RunTwice { .. })
    }

    pub fn interacts_twice(&self) -> bool {
        matches!(self, Self::RunTwice { interacts_again: true, .. })
    }

    /// Whether the solution talks with an interactor or a manager.
    pub fn is_interactive(&self) -> bool {
        self.interactor().is_some() || self.manager().is_some()
    }

    pub fn manager(&self) -> Option<&Manager> {
        match self {
            Self::Communication { manager, .. } => Some(manager),
            _ => None,
        }
    }

    pub fn checker(&self) -> &Checker {
        match self {
            Self::Batch { checker }
            | Self::Interactive { checker, .. }
            | Self::MultiPass { checker, .. }
            | Self::Communication { checker, .. }
            | Self::TwoSteps { checker }
            | Self::RunTwice { checker, .. }
            | Self::OutputOnly { checker } => checker,
        }
    }

    pub fn interactor(&self) -> Option<&ProblemProgram> {
        match self {
            Self::Interactive { interactor, .. } => Some(interactor),
            Self::MultiPass { interactor, .. } | Self::RunTwice { interactor, .. } => {
                interactor.as_ref()
            }
            _ => None,
        }
    }

    /// The most passes that a checker or an interactor may ask for on one case.
    pub fn max_passes(&self) -> u32 {
        match self {
            Self::MultiPass { max_passes, .. } => *max_passes,
            _ => 1,
        }
    }

    /// Whether a scorer, a tester or the solution itself gives the score, for which no answer is read.
    pub fn reads_no_answers(&self) -> bool {
        !self.checker().is_builtin() && self.programs().all(|it| it.protocol.prints_score())
    }

    /// The checker programs and the interactor.
    pub fn programs(&self) -> impl Iterator<Item = &ProblemProgram> {
        self.checker().programs().iter().chain(self.interactor())
    }

    /// The sources of the checker programs, the interactor and the manager.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let manager = self.manager().map(|manager| &manager.source);
        self.programs().map(|program| &program.source).chain(manager)
    }
}

impl Default for Checker {
    fn default() -> Self {
        Self::Builtin(Comparison::Lines)
    }
}

impl Checker {
    /// No checker at all, for a problem whose interactor decides alone, or whose solutions score
    /// themselves.
    pub const NONE: Self = Self::Programs(Vec::new());

    /// The comparison, if the checker is built in.
    pub fn comparison(&self) -> Option<Comparison> {
        match self {
            Self::Builtin(comparison) => Some(*comparison),
            Self::Programs(_) => None,
        }
    }

    pub fn is_builtin(&self) -> bool {
        self.comparison().is_some()
    }

    pub fn programs(&self) -> &[ProblemProgram] {
        match self {
            Self::Builtin(_) => &[],
            Self::Programs(programs) => programs,
        }
    }
}
