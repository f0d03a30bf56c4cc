//! One self-contained web page, with a grid of cases and solutions for each problem.
//!
//! The `html!` macro escapes every value that is put into it. The page has no scripts, and its
//! content security policy forbids them too.

mod cell;
mod page;
mod plot;
mod problem;
mod scores;

pub use page::render;
