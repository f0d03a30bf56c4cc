//! Lists the modules and items of a bundle, and looks names up among them.
//!
//! | File | Its job |
//! |---|---|
//! | `items.rs` | The outline itself, and what a path may mean in it. |
//! | `macros.rs` | Finds the rules that a macro call means. |
//! | `collect.rs` | Makes the outline of a bundle's tokens. |

mod collect;
mod items;
mod macros;

pub use collect::outline_of;
pub use items::{Import, Module, Node, Outline, ROOT, Role};
