//! Accepts boards of up to 200x200 with distinct walls, and then `0 0`.

use std::collections::HashSet;
use std::process::ExitCode;

use bins::light_up::board::MAX_SIDE;
use problems::validator::{self, within};

fn main() -> ExitCode {
    validator::run(|lines| loop {
        let [rows, columns] = lines.integers()?[..] else {
            return Err("expected N and M".into());
        };
        if (rows, columns) == (0, 0) {
            return Ok(());
        }
        within("N", rows, 1..=MAX_SIDE as i64)?;
        within("M", columns, 1..=MAX_SIDE as i64)?;
        let [count] = lines.integers()?[..] else {
            return Err("expected B".into());
        };
        let mut walls = HashSet::new();
        for _ in 0..within("B", count, 0..=rows * columns)? {
            let [row, column, number] = lines.integers()?[..] else {
                return Err("expected R, C and K".into());
            };
            within("K", number, -1..=4)?;
            if !walls.insert((within("R", row, 1..=rows)?, within("C", column, 1..=columns)?)) {
                return Err(format!("a second wall at {row} {column}"));
            }
        }
    })
}
