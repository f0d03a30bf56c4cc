//! Finds which declarations of other files a Java or Kotlin solution uses.
//!
//! Builds and the bundler both ask here, so they agree on what belongs to a solution. Names are
//! followed by the languages' rules of scope, but no types are worked out.
//!
//! | File | Its job |
//! |---|---|
//! | `lexer.rs` | Splits a source into tokens. |
//! | `unit.rs`, `declarations.rs` | Read a file's package, imports and top-level declarations. |
//! | `declarators.rs`, `locals.rs` | Find the names that are declared inside those, and their scopes. |
//! | `jdk.rs` | Knows what the JDK's wildcard imports bring in. |
//! | `source_path.rs` | Finds the files of a package. |
//! | `lookup.rs`, `simple_names.rs` | Find what an import, a qualified name and a simple name mean. |
//! | `calls.rs`, `mention.rs` | Read the shape of a call, and of any use of a Kotlin name. |
//! | `overloads.rs` | Chooses among Kotlin's overloads. |
//! | `references.rs` | Finds the names in a declaration that mean something outside it. |
//! | `usage.rs` | Follows those from the solution. |

mod calls;
mod declarations;
mod declarators;
pub mod jdk;
mod lexer;
mod locals;
mod lookup;
mod mention;
mod overloads;
mod references;
mod simple_names;
mod source_path;
mod unit;
mod usage;

pub use declarations::DeclarationKind;
pub use declarators::Space;
pub use lexer::{Code, Dialect, Kind};
pub use lookup::{DeclarationId, Meaning};
pub use references::Reference;
pub use source_path::{Places, SOLUTION, UnitId};
pub use unit::{Import, Unit};
pub use usage::{Grain, Usage, declarations_of};
