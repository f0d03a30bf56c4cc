//! How a problem decides whether a run was right.

use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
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
            Self::Testlib | Self::Kattis | Self::Cph => usual,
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

    /// Whether a run is just an input and an output, so that an output can be judged alone.
    pub fn is_batch(&self) -> bool {
        matches!(self, Self::Batch { .. })
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor().is_some()
    }

    pub fn checker(&self) -> &Checker {
        match self {
            Self::Batch { checker }
            | Self::Interactive { checker, .. }
            | Self::MultiPass { checker, .. } => checker,
        }
    }

    pub fn interactor(&self) -> Option<&ProblemProgram> {
        match self {
            Self::Batch { .. } => None,
            Self::Interactive { interactor, .. } => Some(interactor),
            Self::MultiPass { interactor, .. } => interactor.as_ref(),
        }
    }

    /// The most times that a solution is run on one case.
    pub fn max_passes(&self) -> u32 {
        match self {
            Self::Batch { .. } | Self::Interactive { .. } => 1,
            Self::MultiPass { max_passes, .. } => *max_passes,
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

    /// The sources of the checker programs and the interactor.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.programs().map(|program| &program.source)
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
