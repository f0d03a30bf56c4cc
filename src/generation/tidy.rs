//! Makes an input *well-formed*, as Polygon does with what its generators write.

use std::io::{self, BufRead, Write};

/// Copies `input` with single spaces between its words, no spaces around its lines, no blank lines at
/// its start or its end, and LF after every line.
pub fn tidy(input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let mut has_started = false;
    let mut blank_lines = 0;
    for line in input.split(b'\n') {
        let line = line?;
        let text = line.trim_ascii();
        if text.is_empty() {
            blank_lines += usize::from(has_started);
            continue;
        }
        output.write_all(&b"\n".repeat(blank_lines))?;
        let words = text.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
        for (index, word) in words.enumerate() {
            if index > 0 {
                output.write_all(b" ")?;
            }
            output.write_all(word)?;
        }
        output.write_all(b"\n")?;
        has_started = true;
        blank_lines = 0;
    }
    output.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blank_lines_inside_are_kept() {
        let table = [("1 2\n", "1 2\n"), ("\n 1  2 \r\n \n3", "1 2\n\n3\n"), ("a\n\n\n", "a\n")];
        for (input, expected) in table {
            let mut output = Vec::new();
            tidy(input.as_bytes(), &mut output).unwrap();
            assert_eq!(output, expected.as_bytes(), "{input:?}");
        }
    }
}
