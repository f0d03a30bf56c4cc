//! What each online judge accepts, and which of them an export is meant for.
//!
//! | File | Its job |
//! |---|---|
//! | `definition.rs` | The keys that describe one online judge. |
//! | `judges.toml`, `table.rs` | The built-in rows, and the table that `judge.toml` makes of them. |
//! | `destination.rs` | The online judge and the size limit that apply to one export. |

mod definition;
mod destination;
mod table;

pub use definition::OnlineJudge;
pub use destination::{Destination, JudgeChoice};
pub use table::OnlineJudges;
