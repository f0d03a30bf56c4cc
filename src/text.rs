//! Turns names, paths and programs' output into text for a message.
//!
//! Text is *inert* when a terminal or a browser will only show it, and not obey any of it.
//! Whatever comes from a user's file or from a program is made inert before anyone sees it.

use std::collections::HashSet;
use std::env;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

use crate::os;

/// [`head`] cuts each line to this many characters.
const HEAD_WIDTH: usize = 240;
/// [`some_of`] lists this many names.
const NAMES_LISTED: usize = 6;
/// From 0 to 1, how alike two names must be for one to be suggested in place of the other.
const LIKENESS_TO_SUGGEST: f64 = 0.5;

/// The most bytes of a text of ordinary size, which `--verbose` shows whole.
pub const ORDINARY_BYTES: usize = 256 << 10;
/// The most lines of such a text.
const ORDINARY_LINES: usize = 5000;

pub fn is_of_ordinary_size(bytes: &[u8]) -> bool {
    bytes.len() <= ORDINARY_BYTES && memchr::memchr_iter(b'\n', bytes).count() <= ORDINARY_LINES
}

/// Whether a terminal or a browser would obey this character, or show nothing for it.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Makes one line of inert text, by spelling out control characters, invisible characters and
/// invalid UTF-8. Text that is inert already comes back unchanged.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            push_visible(&mut shown, character);
        }
        for byte in chunk.invalid() {
            _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

fn push_visible(shown: &mut String, character: char) {
    if !is_hidden(character) {
        shown.push(character);
        return;
    }
    match character {
        '\t' => shown.push_str("\\t"),
        '\r' => shown.push_str("\\r"),
        '\n' => shown.push_str("\\n"),
        '\u{feff}' => shown.push_str("<BOM>"),
        '\0'..='\x7f' => _ = write!(shown, "\\x{:02x}", character as u32),
        _ => _ = write!(shown, "\\u{{{:x}}}", character as u32),
    }
}

/// Like [`visible`], for a message of several lines. Its line ends stay, and its tabs become spaces.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    let mut lines = Vec::new();
    for line in bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n') {
        let between_tabs = line.trim_ascii_end().split(|&byte| byte == b'\t');
        lines.push(between_tabs.map(visible).collect::<Vec<_>>().join("    "));
    }
    lines.join("\n")
}

/// Cuts `text` to `width` characters, and marks the place if something is left out.
pub fn clip(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first `count` lines of a message, made inert and cut to a bounded width.
pub fn head(bytes: &[u8], count: usize) -> String {
    let text = visible_lines(bytes);
    let mut lines: Vec<String> =
        text.lines().take(count).map(|line| clip(line, HEAD_WIDTH)).collect();
    let left_out = text.lines().count().saturating_sub(count);
    if left_out > 0 {
        lines.push(format!("… {}", count_of(left_out, "more line")));
    }
    lines.join("\n")
}

/// A file's name or path as the name of a case or a solution, which is the same on every system. Only
/// bytes that are not UTF-8 are spelled out, so the result is not yet inert.
pub fn name(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        text.push_str(&os::with_slashes(chunk.valid()));
        text.push_str(&visible(chunk.invalid()));
    }
    text
}

/// A path for a message. It is inert, has `/` between its parts, and is relative to the current folder
/// if it lies below that.
pub fn path(path: &Path) -> String {
    let current_folder = env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(&current_folder).unwrap_or(path).as_os_str();
    if relative.is_empty() { ".".to_owned() } else { visible(name(relative)) }
}

/// A command line that is inert, and that can be pasted into the user's shell.
pub fn command_line<S: AsRef<OsStr>>(words: impl IntoIterator<Item = S>) -> String {
    let words = Vec::from_iter(words);
    match os::shell::own_quoting(&Vec::from_iter(words.iter().map(S::as_ref))) {
        Some(line) => visible(line),
        None => posix_command_line(words),
    }
}

/// A command line that is inert, and that a POSIX shell reads as these words.
pub fn posix_command_line<S: AsRef<OsStr>>(words: impl IntoIterator<Item = S>) -> String {
    let quoted: Vec<String> = words.into_iter().map(|word| quote(word.as_ref())).collect();
    quoted.join(" ")
}

fn quote(word: &OsStr) -> String {
    let bytes = word.as_encoded_bytes();
    let is_inert = str::from_utf8(bytes).is_ok_and(|text| !text.contains(is_hidden));
    match shlex::bytes::try_quote(bytes) {
        Ok(quoted) if is_inert => visible(quoted),
        _ => format!("$'{}'", bytes.escape_ascii()),
    }
}

/// A count with its noun, as in "1 case" and "2 cases".
pub fn count_of(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// The messages in their order, with none twice.
pub fn distinct<'a>(messages: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    messages.into_iter().filter(|message| seen.insert(*message)).cloned().collect()
}

/// Lists the first few names, and says how many more there are.
pub fn some_of<S: AsRef<str>>(names: &[S]) -> String {
    some_of_many(names.iter(), names.len())
}

/// Like [`some_of`], for `count` names of which only those that are listed need to be made.
pub fn some_of_many<S: AsRef<str>>(names: impl Iterator<Item = S>, count: usize) -> String {
    let listed: Vec<String> = names.take(NAMES_LISTED).map(|name| visible(name.as_ref())).collect();
    match count - listed.len() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

/// The next step after an unknown name: the most similar known name, or else a list of them.
pub fn suggest<S: AsRef<str>>(unknown: &str, known: &[S]) -> String {
    let unknown = unknown.to_lowercase();
    let mut nearest: Option<(f64, &str)> = None;
    for name in known.iter().map(S::as_ref) {
        let likeness = strsim::normalized_damerau_levenshtein(&unknown, &name.to_lowercase());
        if nearest.is_none_or(|(best, _)| likeness > best) {
            nearest = Some((likeness, name));
        }
    }
    match nearest {
        Some((likeness, name)) if likeness >= LIKENESS_TO_SUGGEST => {
            format!("did you mean `{}`?", visible(name))
        }
        Some(_) => format!("choose from {}", some_of(known)),
        None => "there are none".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_a_terminal_would_obey_or_hide_is_spelled_out() {
        let table: [(&[u8], &str); 6] = [
            ("plain é 漢".as_bytes(), "plain é 漢"),
            (b"a\tb\r\n", r"a\tb\r\n"),
            (b"\x1b[2J", r"\x1b[2J"),
            (b"\xef\xbb\xbf1", "<BOM>1"),
            ("a\u{202e}b".as_bytes(), r"a\u{202e}b"),
            (b"\xff\xfe", r"\xff\xfe"),
        ];
        for (bytes, expected) in table {
            assert_eq!(visible(bytes), expected);
            assert_eq!(visible(expected), expected);
        }
    }

    #[test]
    fn a_long_message_says_how_much_is_left_out() {
        assert_eq!(head(b"a\nb\n", 2), "a\nb");
        assert_eq!(head(b"a\nb\nc\nd\n", 2), "a\nb\n… 2 more lines");
    }

    #[test]
    fn the_first_of_the_nearest_names_is_suggested() {
        assert_eq!(suggest("Tokns", &["lines", "tokens"]), "did you mean `tokens`?");
        assert_eq!(suggest("ab", &["ax", "ay"]), "did you mean `ax`?");
        assert_eq!(suggest("zzz", &["lines", "tokens"]), "choose from lines, tokens");
        assert_eq!(suggest("zzz", &[""; 0]), "there are none");
    }
}
