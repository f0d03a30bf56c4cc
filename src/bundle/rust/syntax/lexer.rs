//! Finds where each token and comment of Rust text ends.
//!
//! `proc_macro2` could do this too, but it takes several times as long to say where its tokens lie,
//! and a large library is split more than once. The text is taken to be valid as far as the shape
//! of a token goes, since the compiler checks it later.

/// What a text starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Lifetime,
    Literal,
    /// One character, or `::`.
    Punctuation,
    /// An opening bracket of any shape.
    Open,
    Close,
    /// Space or a comment, which is no token.
    Gap,
    /// A `///` or `/**` comment, which is no token either, but belongs to what follows it.
    Documentation,
}

/// The kind and the length in bytes of what `text` starts with. There is none if that is a quote or
/// a comment which is never closed, or if the text is empty.
pub fn first_piece(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    Some(match text.as_bytes() {
        [b'/', b'/', ..] => (kind_of_comment(text), text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => (kind_of_comment(text), block_comment_length(text.as_bytes())?),
        [b':', b':', ..] => (Kind::Punctuation, 2),
        [b'(' | b'[' | b'{', ..] => (Kind::Open, 1),
        [b')' | b']' | b'}', ..] => (Kind::Close, 1),
        [b'"', ..] => (Kind::Literal, with_suffix(text, quoted_length(text.as_bytes())?)),
        [b'\'', ..] => lifetime_or_character(text)?,
        [b'0'..=b'9', ..] => (Kind::Literal, number_length(text)),
        _ if is_space(first) => (Kind::Gap, text.len() - text.trim_start_matches(is_space).len()),
        _ if is_word_character(first) => word_or_prefixed_literal(text)?,
        _ => (Kind::Punctuation, 1),
    })
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}')
}

/// Outside literals and comments, every character beyond ASCII is a space or part of a word.
fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || (!character.is_ascii() && !is_space(character))
}

fn word_length(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_word_character).len()
}

/// The length of a literal with the word that may follow it directly, as `u8` does in `1u8`.
fn with_suffix(text: &str, length: usize) -> usize {
    let rest = &text[length..];
    if rest.starts_with(|first: char| first.is_ascii_digit()) {
        length
    } else {
        length + word_length(rest)
    }
}

fn kind_of_comment(text: &str) -> Kind {
    match text.as_bytes() {
        [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*' | b'/', ..] => Kind::Gap,
        [_, b'/', b'/', ..] | [_, b'*', b'*', ..] => Kind::Documentation,
        _ => Kind::Gap,
    }
}

/// The length of a `/* */` comment, which may have others inside it.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    let mut depth = 1;
    let mut length = 2;
    while depth > 0 {
        match text.get(length..length + 2)? {
            b"/*" => (depth, length) = (depth + 1, length + 2),
            b"*/" => (depth, length) = (depth - 1, length + 2),
            _ => length += 1,
        }
    }
    Some(length)
}

/// The length of a string or a character with its quotes.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut length = 1;
    while *text.get(length)? != text[0] {
        length += if text[length] == b'\\' { 2 } else { 1 };
    }
    Some(length + 1)
}

fn lifetime_or_character(text: &str) -> Option<(Kind, usize)> {
    let start = if text.starts_with("'r#") { 3 } else { 1 };
    let end = start + word_length(&text[start..]);
    if end > start && !text[end..].starts_with('\'') {
        return Some((Kind::Lifetime, end));
    }
    Some((Kind::Literal, with_suffix(text, quoted_length(text.as_bytes())?)))
}

fn number_length(text: &str) -> usize {
    let mut length = digits_length(text);
    // In `1..2` and `1.max(2)`, the dot is no part of the number.
    if let Some(fraction) = text[length..].strip_prefix('.') {
        if fraction.starts_with(|first: char| first.is_ascii_digit()) {
            length += 1 + digits_length(fraction);
        } else if !fraction.starts_with(|first| first == '.' || is_word_character(first)) {
            return length + 1;
        }
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = text.as_bytes()[length..] {
        length += 2;
    }
    // The rest of an exponent, the digits after `0x`, and a suffix all look like a word.
    length + word_length(&text[length..])
}

fn digits_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte.is_ascii_digit() || byte == b'_').count()
}

/// A word, or a literal such as `b'x'` or `r#"x"#` that starts like one.
fn word_or_prefixed_literal(text: &str) -> Option<(Kind, usize)> {
    let (word, rest) = text.split_at(word_length(text));
    let after_hashes = rest.trim_start_matches('#');
    let hashes = &rest[..rest.len() - after_hashes.len()];
    let length = match (word, rest.as_bytes()) {
        ("b", [b'"' | b'\'', ..]) | ("c", [b'"', ..]) => quoted_length(rest.as_bytes())?,
        ("r" | "br" | "cr", _) if after_hashes.starts_with('"') => {
            let terminator = format!("\"{hashes}");
            after_hashes[1..].find(&terminator)? + 2 * terminator.len()
        }
        ("r", _) if hashes == "#" => return Some((Kind::Word, 2 + word_length(after_hashes))),
        _ => return Some((Kind::Word, word.len())),
    };
    Some((Kind::Literal, with_suffix(text, word.len() + length)))
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;

    use super::*;

    fn pieces(mut text: &str) -> Option<Vec<&str>> {
        let mut found = Vec::new();
        while !text.is_empty() {
            let (kind, length) = first_piece(text)?;
            let (piece, rest) = text.split_at(length);
            match kind {
                Kind::Gap | Kind::Documentation => {}
                // `proc_macro2` has these in halves.
                Kind::Lifetime => found.extend([&piece[..1], &piece[1..]]),
                _ if piece == "::" => found.extend([":", ":"]),
                _ => found.push(piece),
            }
            text = rest;
        }
        Some(found)
    }

    #[test]
    fn tokens_end_where_proc_macro2_ends_them() {
        let parts: Vec<&str> =
            r###"a é r#fn 'a 'r#a 'x' '\'' '"' 'é' b'x' b"\"" c"x" "\\" "//" r"\"
            r##"a"#"## br#"/*"# 1 1_u8 1.5 2e-3 1.5E+3f32 0x1e 1usize . .. - + :: : /*a/*b*/*/"###
                .split_whitespace()
                .collect();
        let mut checked = 0;
        for seed in 0..4000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut text = String::new();
            for _ in 0..5 {
                let part = parts[rng.usize(..parts.len())];
                // The prefix of a literal must not become the end of the token before it.
                if part.starts_with(['b', 'c', 'r']) {
                    text.push(' ');
                }
                text += part;
                text += ["", " ", " // x\n"][rng.usize(..3)];
            }
            let Ok(stream) = text.parse::<TokenStream>() else { continue };
            let expected: Vec<&str> =
                stream.into_iter().map(|tree| &text[tree.span().byte_range()]).collect();
            assert_eq!(pieces(&text), Some(expected), "seed {seed}: {text}");
            checked += 1;
        }
        assert!(checked > 2000, "only {checked} texts were Rust");
    }

    #[test]
    fn what_is_never_closed_is_no_piece() {
        for text in ["\"a\\\"", "/* /* */", "r#\"a\"", "'\\", "b\""] {
            assert_eq!(first_piece(text), None, "{text}");
        }
    }
}
