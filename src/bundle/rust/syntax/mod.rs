//! Reads and edits Rust text without losing its comments or layout.
//!
//! A position in a text is either a byte offset or the index of a token. An offset, or a range of
//! them, has `byte` in its name wherever the two could be confused.
//!
//! | File | Its job |
//! |---|---|
//! | `lexer.rs` | Finds where each token and comment ends. |
//! | `tokens.rs` | A text as a flat list of tokens. |
//! | `paths.rs` | Finds the paths among tokens, also inside macros. |
//! | `macro_calls.rs` | Tells the standard macros from those that could do anything. |
//! | `items.rs` | Splits tokens into items. |
//! | `imports.rs` | Splits a `use` statement into its imports. |
//! | `tree.rs` | Small questions about the syntax trees of `syn`. |
//! | `edits.rs` | Changes a text by position. |

mod edits;
mod imports;
mod items;
mod lexer;
mod macro_calls;
mod paths;
mod tokens;
mod tree;

pub use edits::Edits;
pub use imports::{Import, UseTree};
pub use items::{
    ImplHead, Item, ItemKind, after_generics, inner_attributes, item_around, item_at, items_among,
};
pub use lexer::{Kind, first_piece};
pub use macro_calls::in_custom_macros;
pub use paths::{PathUse, crate_names, format_captures, paths_among};
pub use tokens::{SyntaxError, Tokens, is_keyword};
pub use tree::{bytes_of, has_attribute, name_of};
