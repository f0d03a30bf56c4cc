//! Writes a finished bundle in every style.
//!
//! Only the space and comments between tokens change. When minifying, a few tokens that mean
//! nothing to the program go as well, and imports are joined.
//!
//! | File | Its job |
//! |---|---|
//! | `minify.rs` | Writes tokens as tightly as they can be. |
//! | `imports.rs` | Joins `use` items, for minifying. |
//! | `writer.rs` | Writes tokens in any style. |
//! | `draft.rs` | Cuts the bundle into its modules, so that each can have its own style. |

mod draft;
mod imports;
mod minify;
mod writer;

pub use draft::{module_of_each_token, write_draft};
