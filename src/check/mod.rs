//! Decides whether an output is right, by a built-in comparison or by what a checker program says.
//!
//! The built-in comparisons read the output and the answer as streams, in bounded memory.
//!
//! | File | Its job |
//! |---|---|
//! | `builtin.rs`, `compared.rs` | The way in to the built-in comparisons, and their result. |
//! | `lines.rs`, `tokens.rs`, `white_diff.rs`, `testlib.rs`, `testlib_values.rs` | The comparisons themselves. |
//! | `decimal.rs` | Compare numbers exactly. |
//! | `stream.rs`, `pair.rs` | Read one stream, and two side by side. |
//! | `difference.rs`, `excerpt.rs`, `line_diff.rs` | Put a mismatch into words and into a diff. |
//! | `protocol/` | How checker programs are called, and what their exit statuses mean. |

mod builtin;
mod compared;
mod decimal;
mod difference;
mod excerpt;
mod line_diff;
mod lines;
mod pair;
mod protocol;
mod stream;
mod testlib;
mod testlib_values;
mod tokens;
mod white_diff;

#[cfg(test)]
mod tests;

pub use builtin::{accepts_identical, compare, looser_checkers};
pub use compared::Compared;
pub use difference::{DiffLine, Difference};
pub use protocol::{
    CheckResult, CheckerFiles, EndedProgram, ProtocolRules, read_grade, rules_of, shows_usage,
    write_grades,
};
pub use stream::common_prefix;
