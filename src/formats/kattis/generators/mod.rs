//! BAPCtools' `generators/generators.yaml`, which lists a package's cases and how each is made.
//!
//! | File | Its job |
//! |---|---|
//! | `plan.rs` | Walk the file's tree of groups, and name and number the cases. |
//! | `rule.rs` | Turn the keys of one case into its recipe. |
//! | `outline.rs` | Lay out the `data/` that the plan would give, so that it is loaded like any other. |

mod outline;
mod plan;
mod rule;

pub use outline::PlannedData;
