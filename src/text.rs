//! Other people's bytes, made safe to show.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

/// Whether a terminal or browser would obey this character, or show nothing for it.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of inert text: control characters, invisible ones and invalid UTF-8 are spelled out.
/// Text that is already inert comes back unchanged.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' => shown.push_str("\\t"),
                '\r' => shown.push_str("\\r"),
                '\n' => shown.push_str("\\n"),
                '\u{feff}' => shown.push_str("<BOM>"),
                _ if !is_hidden(character) => shown.push(character),
                '\0'..='\x7f' => _ = write!(shown, "\\x{:02x}", character as u32),
                _ => _ = write!(shown, "\\u{{{:x}}}", character as u32),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Like [`visible`] for a message of several lines, whose line ends and tabs are only layout.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    let line = |line: &[u8]| {
        let cells = line.trim_ascii_end().split(|&byte| byte == b'\t');
        cells.map(visible).collect::<Vec<_>>().join("    ")
    };
    let lines = bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(line).collect::<Vec<_>>().join("\n")
}

/// `text` cut to `width` characters, with a mark where something is left out.
pub fn clip(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first `count` lines of a message, inert and of bounded width.
pub fn head(bytes: &[u8], count: usize) -> String {
    let text = visible_lines(bytes);
    let mut lines: Vec<String> = text.lines().take(count).map(|line| clip(line, 240)).collect();
    if let Some(more @ 1..) = text.lines().count().checked_sub(count) {
        lines.push(format!("… {}", count_of(more, "more line")));
    }
    lines.join("\n")
}

/// A file's name as a name in a report. Only bytes that are not UTF-8 are changed.
pub fn name(name: impl AsRef<OsStr>) -> String {
    let chunks = name.as_ref().as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| chunk.valid().to_owned() + &visible(chunk.invalid())).collect()
}

/// A path for a message: inert, and relative to the current folder if it lies below it.
pub fn path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(&here).unwrap_or(path).as_os_str() {
        relative if relative.is_empty() => ".".to_owned(),
        relative => visible(relative.as_encoded_bytes()),
    }
}

/// A command line that can be pasted into a shell, and is inert on a terminal.
pub fn command_line<S: AsRef<OsStr>>(words: impl IntoIterator<Item = S>) -> String {
    let quote = |word: S| {
        let bytes = word.as_ref().as_encoded_bytes();
        match (str::from_utf8(bytes), shlex::bytes::try_quote(bytes)) {
            (Ok(text), Ok(quoted)) if !text.contains(is_hidden) => visible(quoted),
            _ => format!("$'{}'", bytes.escape_ascii()),
        }
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// "1 case", "2 cases".
pub fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn some_of<S: AsRef<str>>(names: &[S]) -> String {
    let shown: Vec<String> = names.iter().take(6).map(|name| visible(name.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The next step after an unknown name: the nearest known one, or else the choice.
pub fn suggest<S: AsRef<str>>(unknown: &str, known: &[S]) -> String {
    let likeness = |name: &str| {
        strsim::normalized_damerau_levenshtein(&unknown.to_lowercase(), &name.to_lowercase())
    };
    let scored = known.iter().map(|name| (likeness(name.as_ref()), name.as_ref()));
    match scored.rev().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness >= 0.5 => format!("did you mean `{}`?", visible(name)),
        Some(_) => format!("choose from {}", some_of(known)),
        None => "there are none".to_owned(),
    }
}
