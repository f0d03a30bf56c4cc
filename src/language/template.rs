//! Command lines with `{placeholders}`.
//!
//! A line is split into words before anything is filled in, so no shell ever reads a path or a name.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::os;

/// The words of a command line, with their placeholders still in them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Written")]
pub struct Template(pub Vec<String>);

/// Each placeholder's name, with the words that it stands for.
pub type Values = Vec<(&'static str, Vec<OsString>)>;

/// The two ways to write a template in a settings file.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a command line, or a list of its words")]
enum Written {
    Line(String),
    Words(Vec<String>),
}

impl TryFrom<Written> for Template {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        match written {
            Written::Words(words) => Ok(Self(words)),
            Written::Line(line) => os::shell::split(&line)
                .map(Self)
                .ok_or(format!("a quote is not closed in {line:?}")),
        }
    }
}

impl Template {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_placeholder(&self, name: &str) -> bool {
        let placeholder = format!("{{{name}}}");
        self.0.iter().any(|word| word.contains(&placeholder))
    }

    /// Its words, with nothing filled in.
    pub fn words(&self) -> Vec<OsString> {
        self.0.iter().map(OsString::from).collect()
    }

    /// Its words, with `values` filled in.
    ///
    /// A placeholder that is a whole word becomes all of its words, and one inside a word becomes
    /// the first of them. Other braces stay as they are.
    pub fn fill(&self, values: &Values) -> Vec<OsString> {
        let mut filled = Vec::new();
        for word in &self.0 {
            match leading_placeholder(word, values) {
                Some(Placeholder { words, rest: "" }) => filled.extend_from_slice(words),
                _ => filled.push(fill_inside(word, values)),
            }
        }
        filled
    }
}

/// A placeholder at the start of a text.
struct Placeholder<'a> {
    /// What it stands for.
    words: &'a [OsString],
    /// The text after it.
    rest: &'a str,
}

/// The placeholder that `text` starts with, if it is one of `values`.
fn leading_placeholder<'a>(text: &'a str, values: &'a Values) -> Option<Placeholder<'a>> {
    let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
    let (_, words) = values.iter().find(|(known, _)| *known == name)?;
    Some(Placeholder { words, rest })
}

/// `word`, with each placeholder in it replaced by the first word that it stands for.
pub fn fill_inside(word: &str, values: &Values) -> OsString {
    let mut filled = OsString::new();
    let mut rest = word;
    while let Some(brace) = rest.find('{') {
        filled.push(&rest[..brace]);
        if let Some(placeholder) = leading_placeholder(&rest[brace..], values) {
            filled.extend(placeholder.words.first().cloned());
            rest = placeholder.rest;
        } else {
            filled.push("{");
            rest = &rest[brace + 1..];
        }
    }
    filled.push(rest);
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Template, String> {
        Template::try_from(Written::Line(line.to_owned()))
    }

    #[test]
    fn placeholders_are_filled_in_word_by_word() {
        let values: Values = vec![
            ("file", vec!["my {flags}.c".into()]),
            ("flags", vec!["-a".into(), "-b".into()]),
            ("none", vec![]),
        ];
        let cases: [(&str, &[&str]); 6] = [
            ("cc {flags} {file}", &["cc", "-a", "-b", "my {flags}.c"]),
            ("x={flags},{flags}é", &["x=-a,-aé"]),
            ("a {none} b", &["a", "b"]),
            ("a{none}b {none}{none}", &["ab", ""]),
            ("{unknown} {{flags}} { }", &["{unknown}", "{-a}", "{", "}"]),
            ("'two words' ''", &["two words", ""]),
        ];
        for (line, expected) in cases {
            assert_eq!(parse(line).unwrap().fill(&values), expected, "{line}");
        }
    }

    #[test]
    fn an_open_quote_is_an_error() {
        assert!(parse("cc 'a").unwrap_err().contains("a quote is not closed"));
    }
}
