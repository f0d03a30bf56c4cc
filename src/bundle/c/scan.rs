//! Splits C and C++ into lines as the preprocessor sees them. It works on bytes, since a string
//! may be in any encoding.

/// A logical line: comments, raw strings and backslashes can carry it over several physical ones.
pub struct Line<'a> {
    /// Of its first physical line, from 1.
    pub number: usize,
    /// As written, with its line end.
    pub raw: &'a [u8],
    /// With a space for each comment, and no line end.
    pub code: Vec<u8>,
}

impl Line<'_> {
    /// The directive's name and what follows it, if the line is one.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let rest = str::from_utf8(self.code.trim_ascii().strip_prefix(b"#")?).ok()?.trim_start();
        let (name, rest) = rest.split_at(rest.bytes().take_while(|&byte| is_word(byte)).count());
        Some((name, rest.trim_start()))
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The length of the backslash and line end that `rest` starts with.
fn splice(rest: &[u8]) -> Option<usize> {
    [&b"\\\n"[..], b"\\\r\n"].iter().find(|splice| rest.starts_with(splice)).map(|it| it.len())
}

/// How far it is to the end of the line, or to just after `quote`.
fn extent(rest: &[u8], quote: Option<u8>) -> usize {
    let mut at = 1;
    while let Some(&byte) = rest.get(at).filter(|&&byte| byte != b'\n') {
        at += splice(&rest[at..]).unwrap_or(1 + usize::from(byte == b'\\' && quote.is_some()));
        if Some(byte) == quote {
            break;
        }
    }
    at.min(rest.len())
}

fn through(rest: &[u8], from: usize, end: &[u8]) -> usize {
    memchr::memmem::find(&rest[from..], end).map_or(rest.len(), |at| from + at + end.len())
}

/// The length of a name, a number such as `1'000`, or a raw string.
fn word(rest: &[u8]) -> usize {
    let is_number = rest[0].is_ascii_digit();
    let length =
        rest.iter().take_while(|&&byte| is_word(byte) || (is_number && byte == b'\'')).count();
    let is_raw = matches!(&rest[..length], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
    let delimiter = rest[length..]
        .strip_prefix(b"\"")
        .filter(|_| is_raw)
        .and_then(|inside| Some(&inside[..inside.iter().take(17).position(|&byte| byte == b'(')?]));
    delimiter.map_or(length, |delimiter| through(rest, length, &[b")", delimiter, b"\""].concat()))
}

pub fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let (mut lines, mut number, mut at) = (Vec::new(), 1, 0);
    while at < text.len() {
        let (start, mut code) = (at, Vec::new());
        while at < text.len() {
            let rest = &text[at..];
            let (length, stands_for) = match rest {
                [b'\n', ..] => {
                    at += 1;
                    break;
                }
                [b'/', b'/', ..] => (extent(rest, None), Some(" ")),
                [b'/', b'*', ..] => (through(rest, 2, b"*/"), Some(" ")),
                [quote @ (b'"' | b'\''), ..] => (extent(rest, Some(*quote)), None),
                _ if is_word(rest[0]) => (word(rest), None),
                _ => splice(rest).map_or((1, None), |length| (length, Some(""))),
            };
            code.extend(stands_for.map_or(&rest[..length], str::as_bytes));
            at += length;
        }
        let raw = &text[start..at];
        lines.push(Line { number, raw, code });
        number += memchr::memchr_iter(b'\n', raw).count();
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_split_without_loss() {
        let parts: Vec<&[u8]> =
            b"/ * // /* */ \" ' \\ \n \r\n R\"( R\"x( )\" )x\" # include 1 a \xff \t"
                .split(|&byte| byte == b' ')
                .collect();
        for seed in 0..5000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let text: Vec<u8> = (0..rng.usize(..24))
                .flat_map(|_| parts[rng.usize(..parts.len())])
                .copied()
                .collect();
            let mut joined = Vec::new();
            for line in lines(&text) {
                let breaks = memchr::memchr_iter(b'\n', &joined).count();
                assert_eq!(line.number, breaks + 1, "seed {seed}");
                assert!(line.directive().is_none() || line.raw.contains(&b'#'), "seed {seed}");
                joined.extend(line.raw);
            }
            assert_eq!(joined, text, "seed {seed}");
        }
    }
}
