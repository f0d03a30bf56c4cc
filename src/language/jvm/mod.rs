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
//! | `classes.rs`, `inheritance.rs` | Find the members of Java classes, and what those inherit. |
//! | `jdk.rs` | Knows names of the JDK and of Kotlin's library. |
//! | `source_path.rs` | Finds the files of a package. |
//! | `lookup.rs`, `simple_names.rs` | Find what an import, a qualified name and a simple name mean. |
//! | `calls.rs`, `mention.rs` | Read the shape of a call, and of any use of a Kotlin name. |
//! | `overloads.rs`, `static_methods.rs` | Choose among Kotlin's overloads, and among Java's static imports. |
//! | `references.rs` | Finds the names in a declaration that mean something outside it. |
//! | `usage.rs` | Follows those from the solution. |

mod calls;
mod classes;
mod declarations;
mod declarators;
mod inheritance;
pub mod jdk;
mod lexer;
mod locals;
mod lookup;
mod mention;
mod overloads;
mod references;
mod simple_names;
mod source_path;
mod static_methods;
mod unit;
mod usage;

pub use calls::{Parameters, argument_count};
pub use classes::{Access, Member};
pub use declarations::DeclarationKind;
pub use declarators::{Space, is_among};
pub use lexer::{Code, Dialect, Kind};
pub use locals::{scope_of, starts_kotlin_statement};
pub use lookup::{ClassId, DeclarationId, Meaning, Rival};
pub use mention::Mention;
pub use references::Reference;
pub use source_path::{Places, SOLUTION, UnitId};
pub use unit::{Import, Unit};
pub use usage::{Grain, Usage, declarations_of, signs_of_operator};
