//! Making and checking problems.
//!
//! | File | Its job |
//! |---|---|
//! | `scaffold.rs`, `starter.rs` | Make a workspace or a problem, and choose what its first solution is. |
//! | `full_problem.rs` | Makes a small problem that has every part. |
//! | `listen/` | Receives problems from the browser, and makes problems of them. |
//! | `add.rs` | Stores a case that the user has typed. |
//! | `editor.rs` | Opens the user's editor on a case. |
//! | `generate.rs` | Makes the cases that a problem has recipes for. |
//! | `accept.rs` | Records a trusted solution's output as the answer. |
//! | `case_writer.rs` | Replaces the files of one case, for the two above. |
//! | `written_inputs.rs` | Remembers which inputs were generated. |
//! | `verify/` | Checks that a problem is sound. |

pub mod accept;
pub mod add;
mod case_writer;
pub mod editor;
pub mod full_problem;
pub mod generate;
pub mod listen;
pub mod scaffold;
mod starter;
pub mod verify;
mod written_inputs;

pub use case_writer::CaseWriter;
pub use starter::Starter;
