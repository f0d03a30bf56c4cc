//! What is noted of an input: a digest by which it is known again, and the numbers on its first line.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};

use crate::files;

/// A first line with more numbers than this is data, and holds no parameters.
const MAX_PARAMETERS: usize = 12;
const MAX_LINE_BYTES: usize = 1024;
const HEX_DIGITS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct InputFacts {
    /// This is stored, so it must never change. It is the start of the BLAKE3 hash of the text
    /// without carriage returns, and so does not depend on the system that has saved the file.
    pub digest: String,
    pub parameters: Vec<f64>,
}

impl InputFacts {
    pub fn of_file(path: &Path) -> Result<Self> {
        Self::read(files::open(path)?).with_context(|| files::cannot_read(path))
    }

    fn read(input: impl Read) -> io::Result<Self> {
        let mut reader = BufReader::new(files::without_bom(input));
        let mut hasher = blake3::Hasher::new();
        let mut start = Vec::new();
        let mut text = Vec::new();
        while !reader.fill_buf()?.is_empty() {
            text.clear();
            text.extend_from_slice(reader.buffer());
            reader.consume(text.len());
            if memchr::memchr(b'\r', &text).is_some() {
                text.retain(|&byte| byte != b'\r');
            }
            hasher.update(&text);
            start.extend(text.iter().take(MAX_LINE_BYTES - start.len()));
        }
        let digest = hasher.finalize().to_hex()[..HEX_DIGITS].to_owned();
        Ok(Self { digest, parameters: parameters_in(&start) })
    }
}

/// The numbers on the first line that is not blank. Its other words are passed over.
fn parameters_in(start: &[u8]) -> Vec<f64> {
    let start = String::from_utf8_lossy(start);
    let line = start.trim_start().lines().next().unwrap_or_default();
    let numbers = line.split_whitespace().filter_map(|word| word.parse::<f64>().ok());
    let numbers: Vec<f64> = numbers.filter(|number| number.is_finite()).collect();
    if numbers.len() > MAX_PARAMETERS { Vec::new() } else { numbers }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(text: &str) -> InputFacts {
        InputFacts::read(text.as_bytes()).unwrap()
    }

    #[test]
    fn an_input_is_the_same_however_it_was_saved() {
        assert_eq!(facts("\u{feff}3 0.5\r\n7\r\n"), facts("3 0.5\n7\n"));
        assert_ne!(facts("3 0.5\n8\n").digest, facts("3 0.5\n7\n").digest);
        // This is the start of BLAKE3's published hash of the empty text.
        assert_eq!(facts("").digest, "af1349b9f5f9a1a6a0404dea36dcc949");
    }

    #[test]
    fn the_parameters_are_the_few_numbers_of_the_first_line() {
        assert_eq!(facts("\n20 grid 0.25 nan\n1 2").parameters, [20.0, 0.25]);
        assert!(facts(&"1 ".repeat(13)).parameters.is_empty());
    }
}
