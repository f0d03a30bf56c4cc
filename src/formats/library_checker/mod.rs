//! Problems of Library Checker. This follows its `generate.py`.

mod cases;
mod load;
mod programs;
mod settings;

pub use load::FORMAT;
