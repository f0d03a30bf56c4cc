//! The streaming checkers against plain definitions, on random texts read in random pieces.

use super::*;
use crate::problem::Testlib;

/// Gives its bytes a few at a time, so that every buffer boundary is met.
struct Dribble<'a>(&'a [u8], fastrand::Rng);

impl Read for Dribble<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.1.usize(1..6).min(buffer.len());
        self.0.read(&mut buffer[..count])
    }
}

fn split<'a>(text: &'a str, separators: &str) -> Vec<&'a str> {
    text.split(|next| separators.contains(next)).filter(|word| !word.is_empty()).collect()
}

fn words(text: &str) -> Vec<&str> {
    split(text, " \t\n\x0b\x0c\r")
}

fn trimmed_lines(text: &str) -> Vec<&str> {
    let text = text.trim_end_matches([' ', '\t', '\r', '\n']);
    text.split('\n').map(|line| line.trim_end_matches([' ', '\t', '\r'])).collect()
}

fn close(output: &str, answer: &str) -> bool {
    let number = |word: &str| word.parse::<f64>().ok().filter(|value| value.is_finite());
    let agree = |(found, expected): (&str, &str)| match (number(found), number(expected)) {
        (Some(found), Some(expected)) => (found - expected).abs() <= 0.25 * expected.abs().max(1.0),
        _ => found == expected,
    };
    words(output).len() == words(answer).len()
        && words(output).into_iter().zip(words(answer)).all(agree)
}

fn testlib_lines(output: &str, answer: &str, same: fn(&str, &str) -> bool) -> bool {
    let mut expected: Vec<&str> = answer.lines().collect();
    expected.pop_if(|last| last.is_empty());
    let mut found = output.lines();
    expected.iter().all(|line| same(found.next().unwrap_or(""), line))
        && found.all(|line| split(line, " \t\r").is_empty())
}

#[test]
fn each_checker_agrees_with_its_definition_and_any_mismatch_can_be_described() {
    let spaces = |text: &str| {
        text.split(|next: char| !next.is_whitespace())
            .filter(|run| !run.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let edges = |text: &str| {
        [text.chars().next(), text.chars().last()].map(|end| end.is_some_and(char::is_whitespace))
    };
    let caseless =
        |output: &str, answer: &str| words(&output.to_lowercase()) == words(&answer.to_lowercase());
    let spaced = TokenRules { space_sensitive: true, ..TokenRules::default() };
    type Definition<'a> = &'a dyn Fn(&str, &str) -> bool;
    let definitions: [(Comparison, Definition); 9] = [
        (Comparison::Exact, &|output, answer| output == answer),
        (Comparison::Lines, &|output, answer| trimmed_lines(output) == trimmed_lines(answer)),
        (Comparison::TOKENS, &|output, answer| words(output) == words(answer)),
        (Comparison::within(Some(0.25), false), &close),
        (Comparison::Tokens(TokenRules::default()), &caseless),
        (Comparison::Tokens(spaced), &|a, b| {
            caseless(a, b) && spaces(a) == spaces(b) && edges(a) == edges(b)
        }),
        (Comparison::Testlib(Testlib::Words), &|output, answer| {
            split(output, " \t\r\n") == split(answer, " \t\r\n")
        }),
        (Comparison::Testlib(Testlib::Lines), &|output, answer| {
            testlib_lines(output, answer, |a, b| a == b)
        }),
        (Comparison::Testlib(Testlib::WordsInLines), &|output, answer| {
            testlib_lines(output, answer, |a, b| words(a) == words(b))
        }),
    ];
    let pieces = [
        "1", "2", "0", ".", "-", "e", "a", "A", "é", "inf", " ", " ", "\n", "\n", "\r\n", "\r",
        "\t", "\x0b",
    ];
    let mut accepted = [0; 9];
    for seed in 0..6000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let answer: Vec<&str> =
            (0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut output = answer.clone();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..=output.len());
            let end = (at + random.usize(..2)).min(output.len());
            output.splice(at..end, random.bool().then(|| pieces[random.usize(..pieces.len())]));
        }
        let (output, answer) = (output.concat(), answer.concat());
        for ((comparison, definition), accepted) in definitions.iter().zip(&mut accepted) {
            let outcome = compare(
                *comparison,
                Dribble(output.as_bytes(), random.fork()),
                Dribble(answer.as_bytes(), random.fork()),
            )
            .unwrap();
            let context = format!("seed {seed}: {comparison:?} on {output:?} against {answer:?}");
            assert_eq!(outcome == Outcome::Accepted, definition(&output, &answer), "{context}");
            *accepted += usize::from(outcome == Outcome::Accepted);
            if let Outcome::Rejected(mismatch) = outcome {
                let difference = Difference::describe(
                    &mismatch,
                    *comparison,
                    output.as_bytes(),
                    answer.as_bytes(),
                )
                .unwrap();
                let shown =
                    difference.lines.iter().map(|line| &line.text).chain([&difference.summary]);
                assert!(!shown.flat_map(|text| text.chars()).any(char::is_control), "{context}");
            }
        }
    }
    assert!(
        accepted.iter().all(|count| (500..5500).contains(count)),
        "both outcomes are tried: {accepted:?}"
    );
}

#[test]
fn tokens_longer_than_the_buffer_are_compared_to_their_last_byte() {
    for length in
        [stream::MAX_TOKEN_BYTES - 1, stream::MAX_TOKEN_BYTES, 3 * stream::MAX_TOKEN_BYTES + 1]
    {
        let token = "7".repeat(length);
        for spec in ["tokens", "kattis", "wcmp", "lcmp", "hcmp"] {
            let accepts = |output: String| {
                let comparison = Comparison::parse(spec).unwrap().unwrap();
                compare(comparison, output.as_bytes(), token.as_bytes()).unwrap()
                    == Outcome::Accepted
            };
            assert!(accepts(format!(" {token}\n")), "{spec} {length}");
            assert!(!accepts(format!(" {token}7")), "{spec} {length}");
            assert!(!accepts(format!(" {}8", &token[1..])), "{spec} {length}");
            assert!(!accepts(format!("{} 7", &token[1..])), "{spec} {length}");
        }
    }
}
