//! The frame of a generator: `generator SEED SIZE [KIND]` prints one input.

use std::io::{self, Write};
use std::process::ExitCode;

use bins::rng::Rng;

/// Prints what `generate` makes of the seed, the size and the kind of input asked for.
/// `kinds` lists the kinds that it knows, the default first.
pub fn run(kinds: &[&str], generate: impl FnOnce(&mut Rng, usize, &str) -> String) -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let seed = arguments.first().and_then(|seed| seed.parse().ok());
    let size = arguments.get(1).and_then(|size| size.parse().ok());
    let kind = arguments.get(2).map_or(kinds[0], String::as_str);
    match (seed, size) {
        (Some(seed), Some(size)) if kinds.contains(&kind) && arguments.len() <= 3 => {
            let input = generate(&mut Rng::new(seed), size, kind);
            match io::stdout().write_all(input.as_bytes()) {
                Ok(()) => ExitCode::SUCCESS,
                Err(_) => ExitCode::FAILURE,
            }
        }
        _ => {
            eprintln!("usage: generator SEED SIZE [{}]", kinds.join("|"));
            ExitCode::from(2)
        }
    }
}
