//! Finds the packages that a solution may use, and the features that each is built with.
//!
//! | File | Its job |
//! |---|---|
//! | `package.rs` | The packages, as the rest of the bundler sees them. |
//! | `resolver.rs` | Follows dependencies and features from the solution's package. |

mod package;
mod resolver;

pub use package::{Dependency, OWN_PACKAGE, Package, Packages};
pub use resolver::packages_around;
