//! What is particular to Windows. The tests of the other files run there too.

mod commands;
mod files;
mod processes;
