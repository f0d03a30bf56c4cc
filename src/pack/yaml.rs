//! Writes maps as YAML. Every text is quoted, so that none is taken for a number or for markup.

use std::fmt::{self, Write};

/// A map, with its keys in the order in which they were set.
#[derive(Default)]
pub struct Yaml(String);

impl Yaml {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sets a number, or anything else that needs no quotes.
    pub fn plain(&mut self, key: &str, value: impl fmt::Display) {
        _ = writeln!(self.0, "{}: {value}", written_key(key));
    }

    pub fn text(&mut self, key: &str, text: &str) {
        self.plain(key, quoted(text));
    }

    /// Sets a list, unless it is empty.
    pub fn list<S: AsRef<str>>(&mut self, key: &str, texts: &[S]) {
        if !texts.is_empty() {
            let items: Vec<String> = texts.iter().map(|text| quoted(text.as_ref())).collect();
            self.plain(key, format_args!("[{}]", items.join(", ")));
        }
    }

    /// Sets a map, unless it is empty.
    pub fn map(&mut self, key: &str, map: &Self) {
        if !map.is_empty() {
            _ = writeln!(self.0, "{}:", written_key(key));
            self.0.extend(map.0.lines().map(|line| format!("  {line}\n")));
        }
    }
}

impl From<Yaml> for Vec<u8> {
    fn from(yaml: Yaml) -> Self {
        yaml.0.into_bytes()
    }
}

/// The format's own keys stand bare. Short words are quoted, since `no` is also a boolean.
fn written_key(key: &str) -> String {
    let is_word = key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    if is_word && key.len() > 3 { key.to_owned() } else { quoted(key) }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\0'..='\x1f'
            | '\x7f'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                _ = write!(quoted, "\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_parser_reads_any_text_back_as_it_was() {
        for text in ["no", "1e3", "a: [b] # \"c\" \\", "two\nlines\u{85}\u{2028}\x7f", "é", ""] {
            let mut yaml = Yaml::default();
            yaml.text(text, text);
            let read: BTreeMap<String, String> = serde_saphyr::from_str(&yaml.0).unwrap();
            assert_eq!(read, BTreeMap::from([(text.to_owned(), text.to_owned())]));
        }
    }
}
