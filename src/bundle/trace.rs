//! Traces a compiler's error in an export back to the line of the sources that it came from.
//!
//! The bundlers keep no map of lines. Instead, the faulty line of the export is compared with every
//! line of the sources, and the most similar one is taken. An exact match would not do, because
//! bundling makes Rust paths longer.

use std::path::PathBuf;

use super::sources::location;
use crate::files;
use crate::model::Source;

/// A line must be more similar than this to count as a match, on a scale from 0 to 1.
const MIN_SIMILARITY: f64 = 0.6;

/// The location among `inputs` of the line that the first error in `message` is about, if it can
/// be found. `content` is the text of the `export` that was compiled.
pub fn origin_of_error(
    message: &str,
    export: &Source,
    content: &[u8],
    inputs: &[PathBuf],
) -> Option<String> {
    let line_number = line_of_first_error(message, &files::extension(export.path()?))?;
    let content = String::from_utf8_lossy(content);
    let faulty_line = content.lines().nth(line_number.checked_sub(1)?)?;
    most_similar_line(faulty_line.trim(), inputs)
}

/// The first line number that `message` gives in a file with this extension. Warnings may come
/// before the first error, so their numbers count only if there is no other.
fn line_of_first_error(message: &str, extension: &str) -> Option<usize> {
    let marker = format!(".{extension}:");
    let from_first_error = message.lines().skip_while(|line| !line.contains("error"));
    from_first_error.chain(message.lines()).find_map(|line| number_after(&marker, line))
}

/// The number that follows the first `marker` in `line`.
fn number_after(marker: &str, line: &str) -> Option<usize> {
    let (_, after) = line.split_once(marker)?;
    after.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

/// The location of the line of `inputs` that is most like `wanted`. There is none if no line is
/// similar enough, or if an input cannot be read.
fn most_similar_line(wanted: &str, inputs: &[PathBuf]) -> Option<String> {
    let mut best_similarity = MIN_SIMILARITY;
    let mut best_location = None;
    for input in inputs {
        let text = files::read_text(input).ok()?;
        for (index, line) in text.lines().enumerate() {
            if highest_possible_similarity(wanted, line) <= best_similarity {
                continue;
            }
            let similarity = strsim::sorensen_dice(wanted, line);
            if similarity > best_similarity {
                best_similarity = similarity;
                best_location = Some(location(input, index + 1));
            }
        }
    }
    best_location
}

/// A bound on the similarity of two lines that is far quicker to find. The measure compares their
/// pairs of characters other than spaces, and they cannot share more than the shorter one has.
fn highest_possible_similarity(first: &str, second: &str) -> f64 {
    let [first, second] =
        [first, second].map(|line| line.split_whitespace().map(str::len).sum::<usize>());
    2.0 * first.min(second) as f64 / (first + second).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_gives_the_line() {
        let cases = [
            ("a.cpp:7:3: error: no such name", "cpp", Some(7)),
            ("a.cpp:2:1: warning: unused\na.cpp:7:3: error: no such name", "cpp", Some(7)),
            ("warning: unused\n --> a.rs:2:1\nerror[E0425]: gone\n --> a.rs:31:5", "rs", Some(31)),
            ("a.cpp:4: undefined reference\ncollect2: error: ld failed", "cpp", Some(4)),
            ("a.cpp: In function 'main':\nerror: out of memory", "cpp", None),
            ("vector.h:9: error: no match", "cpp", None),
        ];
        for (message, extension, expected) in cases {
            assert_eq!(line_of_first_error(message, extension), expected, "{message}");
        }
    }
}
