//! Making and checking problems: new ones, generated cases, recorded answers, and soundness.

pub mod accept;
pub mod generate;
pub mod inbox;
pub mod scaffold;
pub mod verify;
