//! The options that say how much of the machine a search may use.

use std::path::PathBuf;

use super::command::Arguments;
use crate::io::Failure;

pub const THREADS: [&str; 3] = ["--threads", "N", "Search on N threads (default 1)"];
pub const TABLES: [&str; 3] = ["--tables", "DIR", "Build larger tables once, and keep them in DIR"];
pub const TABLE_SIZE: [&str; 3] =
    ["--table-size", "SIZE", "Memory for tables, such as 400MiB or 4GiB"];

#[derive(Clone)]
pub struct Settings {
    pub threads: usize,
    pub folder: Option<PathBuf>,
    /// The most that the distance tables may take.
    pub table_bytes: u64,
}

impl Settings {
    pub fn read(arguments: &Arguments) -> Result<Self, Failure> {
        let count = |text: &str| text.parse().ok().filter(|count| (1..=1024).contains(count));
        let threads = arguments.value(THREADS[0], "a number from 1 to 1024", count)?;
        let folder = arguments.text(TABLES[0]).map(PathBuf::from);
        let size = arguments.value(TABLE_SIZE[0], "a size such as 400MiB or 4GiB", bytes)?;
        Ok(Self {
            threads: threads.unwrap_or(1),
            table_bytes: size.unwrap_or(if folder.is_some() { 1 << 30 } else { 200 << 20 }),
            folder,
        })
    }
}

/// The fault of a `--table-size` below the `needed` bytes.
pub fn too_small(needed: u64) -> Failure {
    let mebibytes = needed.div_ceil(1 << 20);
    Failure::Invalid(format!("--table-size is too small; give at least {mebibytes}MiB"))
}

/// Units are binary however they are spelled, and a bare number is MiB.
fn bytes(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit {
        "k" | "kb" | "kib" => 10,
        "" | "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        _ => return None,
    };
    Some((number.trim().parse::<f64>().ok()? * f64::from(1 << shift)) as u64)
}
