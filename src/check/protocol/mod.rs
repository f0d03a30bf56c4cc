//! How a problem's own programs are called, and what they mean by the way that they end.
//!
//! Each protocol is a file that implements [`ProtocolRules`]. To add one, write such a file, add a
//! variant to [`Protocol`], and add an arm to [`rules_of`].

mod check_result;
mod cms;
mod cph;
mod custom_grader;
mod kattis;
mod rules;
mod scorer;
mod testlib;

pub use check_result::CheckResult;
pub use custom_grader::{read_grade, write_grades};
pub use rules::{CheckerFiles, EndedProgram, ProtocolRules};
pub use scorer::shows_usage;

use crate::model::Protocol;

/// The table of protocols.
pub fn rules_of(protocol: Protocol) -> &'static dyn ProtocolRules {
    match protocol {
        Protocol::Testlib => &testlib::Testlib,
        Protocol::Cms => &cms::Cms,
        Protocol::Cph => &cph::Cph,
        Protocol::Kattis => &kattis::Kattis,
        Protocol::Scorer => &scorer::ScoringTool::Scorer,
        Protocol::Tester => &scorer::ScoringTool::Tester,
    }
}
