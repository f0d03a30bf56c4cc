//! Expands calls of `macro_rules!` macros, to learn which items they make.
//!
//! An expansion is only read, and never written into the bundle. So it needs no hygiene, and a
//! type or an expression only has to be delimited and not understood. A call that cannot be
//! expanded is treated as one that could make anything.
//!
//! | File | Its job |
//! |---|---|
//! | `fragment.rs` | Finds the end of a type, an expression or another fragment. |
//! | `repetition.rs` | Reads `$(...)*`, in a pattern or in a template. |
//! | `matcher.rs` | Matches a call's arguments against a rule's pattern. |
//! | `transcriber.rs` | Chooses the rule, and fills in its template. |

mod fragment;
mod matcher;
mod repetition;
mod transcriber;

pub use repetition::Repetition;
pub use transcriber::{expand, rules_in};
