//! What a source says about how it is to be verified.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::model::LimitOverrides;
use crate::{files, text, units};

/// A special comment is one of these, and then a key and its value.
const COMMENT_MARKS: [&str; 3] =
    ["competitive-verifier:", "verification-helper:", "verify-helper:"];
/// Only these keys can be macros.
const MACRO_KEYS: [&str; 4] = ["PROBLEM", "ERROR", "IGNORE", "STANDALONE"];
/// A larger file is not searched for attributes.
const MAX_SOURCE_BYTES: u64 = 16 * units::MIB;

/// What a source is verified on.
#[derive(Debug, PartialEq)]
pub enum Subject {
    /// The problem at this URL.
    Problem(String),
    /// The cases in this folder, which is given as the source has it.
    LocalCases(String),
    /// Nothing: it passes if it ends well.
    Standalone,
    /// Its result comes from a framework for unit tests, which judge does not run.
    UnitTest,
}

#[derive(Debug)]
pub struct Attributes {
    pub subject: Subject,
    /// Whether the source asks to be left out when its whole folder is verified.
    pub is_ignored: bool,
    /// The absolute or relative error that its numbers may have.
    pub tolerance: Option<f64>,
    pub limits: LimitOverrides,
}

type Values<'a> = HashMap<&'a str, &'a str>;

impl Attributes {
    /// The attributes of the source at `path`, if it says what it is verified on. A file that cannot
    /// be read has none, and is complained of when it is built.
    pub fn of_file(path: &Path) -> Result<Option<Self>> {
        let Ok(source) = files::read_text_within(path, MAX_SOURCE_BYTES) else { return Ok(None) };
        Self::of_text(&source).with_context(|| text::path(path))
    }

    fn of_text(source: &str) -> Result<Option<Self>> {
        let mut code = String::new();
        if source.contains("PROBLEM") || source.contains("STANDALONE") {
            code = without_comments(&source.replace("\r\n", "\n").replace("\\\n", ""));
        }
        let mut values = macro_values(&code)?;
        values.extend(comment_values(source));

        let Some(subject) = subject_of(&values) else { return Ok(None) };
        let limits = LimitOverrides {
            time: number(&values, "TLE")?.map(units::seconds).transpose()?,
            memory_bytes: number(&values, "MLE")?.map(units::mebibytes).transpose()?,
            output_bytes: None,
        };
        let is_ignored = values.contains_key("IGNORE");
        Ok(Some(Self { subject, is_ignored, tolerance: number(&values, "ERROR")?, limits }))
    }
}

fn subject_of(values: &Values) -> Option<Subject> {
    if let Some(&url) = values.get("PROBLEM") {
        Some(Subject::Problem(url.to_owned()))
    } else if let Some(&folder) = values.get("LOCALCASE") {
        Some(Subject::LocalCases(folder.to_owned()))
    } else if values.contains_key("STANDALONE") {
        Some(Subject::Standalone)
    } else if values.contains_key("UNITTEST") {
        Some(Subject::UnitTest)
    } else {
        None
    }
}

fn number(values: &Values, key: &str) -> Result<Option<f64>> {
    let Some(&value) = values.get(key) else { return Ok(None) };
    match parse_number(value) {
        Some(number) => Ok(Some(number)),
        None => bail!("its {key} is {value:?}; write a number such as 2 or 1e-6"),
    }
}

/// Reads a number that is not negative. C's suffix for its type may follow it.
fn parse_number(value: &str) -> Option<f64> {
    let number: f64 = value.trim_end_matches(['l', 'L', 'f', 'F']).parse().ok()?;
    (number.is_finite() && number >= 0.0).then_some(number)
}

/// The keys and values of the special comments in `source`, whatever its language.
fn comment_values(source: &str) -> Values<'_> {
    let mut values = Values::new();
    for mark in COMMENT_MARKS {
        for (start, _) in source.match_indices(mark) {
            let line = source[start + mark.len()..].lines().next().unwrap_or_default();
            let (key, value) = split_first_word(line.trim().trim_end_matches("*/"));
            values.insert(key, unquote(value));
        }
    }
    values
}

/// The keys and values that `code` defines as macros. It must have no comments or continued lines.
///
/// Conditions are not evaluated, apart from `#if 0`. A conditional `IGNORE` is meant for some
/// compilers only, and does not count, since leaving a source out could hide a failure.
fn macro_values(code: &str) -> Result<Values<'_>> {
    let mut values = Values::new();
    // For each condition around the current line, whether it is known to be false.
    let mut conditions: Vec<bool> = Vec::new();
    for line in code.lines() {
        let Some(directive) = line.trim_start().strip_prefix('#') else { continue };
        match split_first_word(directive) {
            ("if" | "ifdef" | "ifndef", condition) => conditions.push(condition == "0"),
            ("else" | "elif", _) => {
                conditions.pop();
                conditions.push(false);
            }
            ("endif", _) => _ = conditions.pop(),
            ("define", definition) if !conditions.contains(&true) => {
                let (key, value) = split_first_word(definition);
                let value = unquote(value);
                if !is_attribute(key, value) || (key == "IGNORE" && !conditions.is_empty()) {
                    continue;
                }
                if let Some(other) = values.insert(key, value).filter(|other| *other != value) {
                    bail!("it defines {key} both as {other:?} and as {value:?}; keep one of them");
                }
            }
            _ => {}
        }
    }
    Ok(values)
}

/// Whether a macro is meant for verification. Programs have other uses for the same names, such as
/// `#define PROBLEM "sum"` for the name of an input file.
fn is_attribute(key: &str, value: &str) -> bool {
    match key {
        "PROBLEM" => value.contains("://"),
        "ERROR" => parse_number(value).is_some_and(|tolerance| tolerance < 1.0),
        _ => MACRO_KEYS.contains(&key),
    }
}

/// C code with a space in place of each comment.
fn without_comments(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some(start) = rest.find(['/', '"']) {
        code += &rest[..start];
        rest = &rest[start..];
        if rest.starts_with("//") {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
            code.push(' ');
        } else {
            // A string ends with its line at the latest, so that a quote in a character does no harm.
            let closing = rest.strip_prefix('"').and_then(|string| string.find(['"', '\n']));
            let length = closing.map_or(1, |offset| offset + 2);
            code += &rest[..length];
            rest = &rest[length..];
        }
    }
    code + rest
}

fn split_first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_at(text.find([' ', '\t', '"']).unwrap_or(text.len()));
    (word, rest.trim())
}

fn unquote(value: &str) -> &str {
    value.trim_matches(['"', '\'', '(', ')', ' '])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url_in(source: &str) -> Option<String> {
        match Attributes::of_text(source).unwrap()?.subject {
            Subject::Problem(url) => Some(url),
            _ => None,
        }
    }

    #[test]
    fn a_problem_is_named_by_a_macro_or_a_comment() {
        for source in [
            "#define PROBLEM \"https://a.b/c\"",
            "  # define PROBLEM \\\r\n    \"https://a.b/c\" // checked\r\n",
            "/* a */ #define PROBLEM\"https://a.b/c\"\n",
            "// #define PROBLEM \"https://old\"\n#define PROBLEM \"https://a.b/c\"",
            "/*\n#define PROBLEM \"https://old\"\n*/\n#define PROBLEM \"https://a.b/c\"",
            "#if 0\n#define PROBLEM \"https://old\"\n#else\n#define PROBLEM \"https://a.b/c\"\n#endif",
            "// competitive-verifier: PROBLEM https://a.b/c\r\n",
            "# verification-helper: PROBLEM https://a.b/c",
            "/* verify-helper: PROBLEM \"https://a.b/c\" */",
            "#define PROBLEM \"https://old\"\n// competitive-verifier: PROBLEM https://a.b/c",
        ] {
            assert_eq!(url_in(source).as_deref(), Some("https://a.b/c"), "{source}");
        }
    }

    #[test]
    fn other_uses_of_the_same_names_are_no_attributes() {
        assert_eq!(url_in("#define PROBLEM \"sum\"\n#define ERROR 1e-6"), None);
        assert_eq!(url_in("// #define PROBLEM \"https://a.b/c\""), None);
        let source = "#define PROBLEM \"https://a.b/c\"\n#define ERROR -1\n#ifdef __clang__\n#define IGNORE\n#endif";
        let attributes = Attributes::of_text(source).unwrap().unwrap();
        assert_eq!((attributes.tolerance, attributes.is_ignored), (None, false));
    }

    #[test]
    fn what_is_unclear_is_an_error() {
        for source in [
            "#define PROBLEM \"https://a\"\n#define PROBLEM \"https://b\"",
            "// competitive-verifier: STANDALONE\n// competitive-verifier: TLE soon",
        ] {
            assert!(Attributes::of_text(source).is_err(), "{source}");
        }
    }
}
