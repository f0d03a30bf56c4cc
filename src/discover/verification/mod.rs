//! Library verification: sources that name the problem which they are to be judged on.
//!
//! The conventions are those of competitive-verifier, and of verification-helper before it.
//!
//! | File | Its job |
//! |---|---|
//! | `attributes.rs` | Read what a source says about itself, in special comments or in macros. |
//! | `problem_url.rs` | Tell from a problem's URL what its folder may be called. |
//! | `catalogue.rs` | Find that folder among those that the user has listed. |
//! | `library.rs` | Find the library that a source belongs to, and how that is built. |
//! | `named_problems.rs` | Load the problem that a source names, with the source's own rules. |
//! | `folder.rs` | List the sources in a folder that name their problems. |

mod attributes;
mod catalogue;
mod folder;
mod library;
mod named_problems;
mod problem_url;

pub use attributes::{Attributes, Subject};
pub use folder::VerificationFolder;
pub use named_problems::{NamedProblems, lack_of_problem};
