//! CMS's comparison: each line must have the same words, and blank lines at the end do not count.

use std::io;

use super::compared::{Agreement, Compared};
use super::pair::Pair;

pub fn compare(pair: &mut Pair) -> io::Result<Compared> {
    loop {
        pair.skip_equal_tokens(is_white)?;
        match (pair.output.skip_while(is_blank)?, pair.answer.skip_while(is_blank)?) {
            (Some(b'\n'), Some(b'\n')) => pair.consume(1),
            (None | Some(b'\n'), None | Some(b'\n')) => {
                let found = pair.output.skip_while(is_white)?;
                let expected = pair.answer.skip_while(is_white)?;
                return Ok(pair.accept_if(found.is_none() && expected.is_none()));
            }
            (None | Some(b'\n'), _) | (_, None | Some(b'\n')) => return Ok(pair.reject()),
            _ => {
                if let Some(mismatch) = pair.compare_next_tokens(is_white, agree, <[u8]>::eq)? {
                    return Ok(Compared::Rejected(mismatch));
                }
            }
        }
    }
}

fn agree(found: &[u8], expected: &[u8]) -> Agreement {
    Agreement::by_equality(found, expected)
}

/// Whether a byte separates the words of a line.
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\x0b' | b'\x0c')
}

fn is_white(byte: u8) -> bool {
    is_blank(byte) || byte == b'\n'
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words of each line, without the blank lines at the end.
    fn lines_of_words(text: &str) -> Vec<Vec<&str>> {
        let mut lines: Vec<Vec<&str>> =
            text.split('\n').map(|line| line.split_whitespace().collect()).collect();
        while lines.pop_if(|words| words.is_empty()).is_some() {}
        lines
    }

    #[test]
    fn it_agrees_with_splitting_into_lines_and_words_on_all_short_texts() {
        let mut texts = vec![String::new()];
        let mut next = 0;
        while texts[next].len() < 4 {
            texts.extend(["a", "b", " ", "\n"].map(|letter| texts[next].clone() + letter));
            next += 1;
        }
        texts.push("\ta\x0b\x0cb\r\n\r\n".to_owned());
        for output in &texts {
            for answer in texts.iter().step_by(7) {
                let (mut found, mut expected) = (output.as_bytes(), answer.as_bytes());
                let compared = compare(&mut Pair::new(&mut found, &mut expected)).unwrap();
                let is_same = lines_of_words(output) == lines_of_words(answer);
                assert_eq!(compared == Compared::Accepted, is_same, "{output:?} {answer:?}");
            }
        }
    }
}
