//! Joins words into a command line.
//!
//! Windows hands a program one line, which the program splits by the rules of Microsoft's C library:
//! quotes group, `""` between quotes is a quote, and backslashes are special only before a quote. On
//! the way there, cmd or PowerShell may read the line too, each by rules of its own.

use std::io;

/// After this word, PowerShell passes the rest of a line on as cmd would.
pub const STOP_PARSING: &str = "--%";

/// The line from which a program gets exactly these `words`, with no shell between.
pub fn program_line(words: &[String]) -> String {
    let mut quoted = Vec::new();
    for word in words {
        // Cygwin's programs also give a meaning to single quotes and to patterns.
        let is_bare =
            !word.is_empty() && !word.contains([' ', '\t', '\n', '"', '\'', '*', '?', '{']);
        quoted.push(if is_bare { word.clone() } else { in_quotes(word, r#"\""#) });
    }
    quoted.join(" ")
}

/// The line by which cmd gives a batch file, the first of `words`, exactly the others.
pub fn batch_line(words: &[String]) -> io::Result<String> {
    if words.iter().any(|word| word.contains(['\r', '\n'])) {
        let fault = "a batch file cannot be given an argument of several lines";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, fault));
    }
    Ok(Vec::from_iter(words.iter().map(|word| word_for_cmd(word))).join(" "))
}

/// `word` as cmd has to be given it in a script or by `/c`.
pub fn word_for_cmd(word: &str) -> String {
    // cmd splits a batch file's arguments at `=` too.
    if is_plain(word) && !word.contains('=') {
        return word.to_owned();
    }
    // Nothing escapes a `%`, but an empty part of a variable after it keeps it from starting a name.
    in_quotes(word, r#""""#).replace('%', "%%cd:~,%")
}

/// The line that gives a program these `words`, when it is typed into either cmd or PowerShell.
///
/// The two agree on plain words and on most text between double quotes. For anything else, a line
/// that starts judge has [`STOP_PARSING`], which judge passes over when it comes from cmd.
pub fn typed_line(words: &[String]) -> String {
    let mut quoted: Vec<String> = words.iter().map(|word| typed_word(word)).collect();
    if words.first().is_some_and(|first| first == "judge") && words.iter().any(|it| differs(it)) {
        quoted.insert(1, STOP_PARSING.to_owned());
    }
    quoted.join(" ")
}

fn typed_word(word: &str) -> String {
    if is_plain(word) {
        return word.to_owned();
    }
    if word.is_empty() {
        return r#""""#.to_owned();
    }
    // A `%` stands outside the quotes, so that no variable has the name between two of them.
    let mut pieces = Vec::new();
    for piece in word.split('%') {
        pieces.push(if piece.is_empty() { String::new() } else { in_quotes(piece, r#""""#) });
    }
    pieces.join("%")
}

/// Whether `word` means itself to both shells without quotes.
fn is_plain(word: &str) -> bool {
    // PowerShell cuts `-I.` or `-a:b` in two.
    let is_short_option = word.starts_with('-') && !word.starts_with("--");
    let marks = if is_short_option { r"_-/\=+" } else { r"_-/\=+.:" };
    !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || marks.contains(it))
}

/// Whether PowerShell would read the [`typed_word`] otherwise than cmd does.
fn differs(word: &str) -> bool {
    let is_cut_short = word.is_empty() || word.ends_with('\\') && !is_plain(word);
    is_cut_short || word.contains(['$', '`', '%', '"', '“', '”', '„'])
}

/// `word` between quotes, with `inner_quote` for each quote of its own.
fn in_quotes(word: &str, inner_quote: &str) -> String {
    let mut pieces = Vec::new();
    for piece in word.split('"') {
        // A quote follows each piece, so the backslashes at its end are doubled.
        let backslashes = &piece[piece.trim_end_matches('\\').len()..];
        pieces.push(format!("{piece}{backslashes}"));
    }
    format!("\"{}\"", pieces.join(inner_quote))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owned(words: &[&str]) -> Vec<String> {
        words.iter().map(|word| word.to_string()).collect()
    }

    /// These lines are from the table in Microsoft's "Parsing C command-line arguments".
    #[test]
    fn a_program_is_given_its_words_as_the_c_library_reads_them() {
        let cases: [(&[&str], &str); 4] = [
            (&["a b c", "d", "e"], r#""a b c" d e"#),
            (&[r#"ab"c"#, r"\", "d"], r#""ab\"c" \ d"#),
            (&[r"a\\\b", "de fg", "h"], r#"a\\\b "de fg" h"#),
            (&[r#"a\"b"#, "", r"c d\"], r#""a\\\"b" "" "c d\\""#),
        ];
        for (words, expected) in cases {
            assert_eq!(program_line(&owned(words)), expected);
        }
    }

    #[test]
    fn powershell_is_told_to_stop_parsing_only_where_it_would_differ() {
        let cases = [
            (r"C:\é\a.cpp", r"judge C:\é\a.cpp"),
            ("it's a&b.cpp", r#"judge "it's a&b.cpp""#),
            ("-I.", r#"judge "-I.""#),
            ("a$b", r#"judge --% "a$b""#),
            ("%PATH%", r#"judge --% %"PATH"%"#),
            (r#"say "hi""#, r#"judge --% "say ""hi""""#),
            ("", r#"judge --% """#),
        ];
        for (word, expected) in cases {
            assert_eq!(typed_line(&owned(&["judge", word])), expected);
        }
    }
}
