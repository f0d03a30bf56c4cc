//! What can be said of one run of a solution.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Ordered from the best to the worst, as Kattis's `worst_error` ranks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    /// The solution ran cleanly, but there is no answer to check it against.
    #[serde(rename = "unchecked")]
    Unchecked,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// The problem or the harness is at fault.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    /// The ways in which a solution that compiles can fail.
    pub const FAILURES: [Self; 5] = [
        Self::WrongAnswer,
        Self::OutputLimit,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::RuntimeError,
    ];

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::Unchecked => "??",
            Self::WrongAnswer => "WA",
            Self::OutputLimit => "OLE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
        }
    }

    /// Reads a solution's verdict in any letter case. Kattis spells `RE` as `RTE`.
    pub fn from_code(code: &str) -> Option<Self> {
        let code = code.to_uppercase().replace("RTE", "RE");
        let mut all = Self::FAILURES.into_iter().chain([Self::Accepted, Self::CompileError]);
        all.find(|verdict| verdict.code() == code)
    }

    /// "WA or TLE".
    pub fn either(verdicts: &[Self]) -> String {
        verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
    }

    pub fn is_failure(self) -> bool {
        self > Self::Unchecked
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.code())
    }
}
