//! Behaviour, through the real binary.

mod support;
