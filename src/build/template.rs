//! Command lines with `{placeholders}`. They are split into words before anything is filled in, so
//! no path or name is ever read by a shell.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Written")]
pub struct Template(pub Vec<String>);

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
            Written::Line(line) => {
                shlex::split(&line).map(Self).ok_or(format!("a quote is not closed in {line:?}"))
            }
        }
    }
}

/// What each placeholder stands for: one word, or several.
pub type Values = Vec<(&'static str, Vec<OsString>)>;

impl Template {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn words(&self) -> Vec<OsString> {
        self.0.iter().map(OsString::from).collect()
    }

    /// A word that is just a placeholder becomes all its words; inside a word, it becomes the first.
    /// Other braces stay as they are.
    pub fn fill(&self, values: &Values) -> Vec<OsString> {
        let leading = |text: &str| {
            let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
            Some((&values.iter().find(|(known, _)| *known == name)?.1, text.len() - rest.len()))
        };
        let mut filled = Vec::new();
        for word in &self.0 {
            if let Some((words, _)) = leading(word).filter(|(_, length)| *length == word.len()) {
                filled.extend_from_slice(words);
                continue;
            }
            let (mut result, mut rest) = (OsString::new(), word.as_str());
            while let Some(next) = rest.chars().next() {
                let (piece, length) = match leading(rest) {
                    Some((words, length)) => (words.first().cloned().unwrap_or_default(), length),
                    None => (next.to_string().into(), next.len_utf8()),
                };
                result.push(piece);
                rest = &rest[length..];
            }
            filled.push(result);
        }
        filled
    }
}
