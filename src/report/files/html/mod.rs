//! One self-contained web page, with a grid of cases and solutions for each problem.
//!
//! The `html!` macro escapes every value that is put into it. The page has no scripts, and its
//! content security policy forbids them too.

mod cell;
mod document;
mod page;
mod plot;
mod problem;
mod scores;

pub use cell::explanation_block;
pub use document::{SIGNATURE, document, is_own_page};
pub use page::render;
