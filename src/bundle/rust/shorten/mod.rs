//! Gives shorter names to what a bundle declares, as the last step in making it fit.
//!
//! Scopes and types are not worked out. Instead, a name is replaced everywhere or nowhere, and no
//! two names get the same replacement, so every use still finds the same declaration. That leaves
//! only the question of whether a name also means something outside the bundle, or can be seen by
//! the program. Where it may, it stays.
//!
//! A method's name is apart from all others, and is replaced only where no type has to be known.
//! `a.len()` could be a call into the standard library, whatever else is called `len`.
//!
//! | File | Its job |
//! |---|---|
//! | `declarations.rs` | Lists the names that the bundle declares. |
//! | `uses.rs` | Decides for each word whether it is such a name, and whether it has to stay. |
//! | `captures.rs` | Finds the names in format strings. |
//! | `methods.rs` | Finds the methods that only their own type calls. |
//! | `rename.rs` | Chooses the new names, and writes them in. |

mod captures;
mod declarations;
mod methods;
mod rename;
mod uses;

pub use rename::shorten_names;
