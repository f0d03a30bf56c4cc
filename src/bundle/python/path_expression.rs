//! Works out the path that a Python expression computes, without running it.
//!
//! Nearly every such path is written as a start, some steps up, and some names to append, as in
//! `join(dirname(__file__), "lib")` or `Path(__file__).parents[1] / "lib"`. So it is enough to note
//! the start, count the steps and collect the strings, whatever the shape of the expression.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::tokens::{Kind, Token, tokens};
use crate::files;

/// The names and marks that only join the parts of a path, or leave it as it is.
const NEUTRAL: &str = "( ) , . / + Path PurePath absolute abspath as_posix expanduser fspath join \
    joinpath normpath os pathlib realpath resolve sep str sys";
/// The members of `os.path` that are understood.
const OS_PATH: [&str; 9] =
    ["abspath", "curdir", "dirname", "expanduser", "join", "normpath", "pardir", "realpath", "sep"];

#[derive(Clone)]
pub struct Guess {
    pub path: PathBuf,
    /// Whether every part of the expression was understood.
    pub is_exact: bool,
}

/// Reads the expressions of one file, in their order.
pub struct PathReader<'a> {
    file: &'a Path,
    main: &'a Path,
    /// The paths that have been assigned to names so far.
    variables: HashMap<&'a str, Guess>,
}

impl<'a> PathReader<'a> {
    /// A reader for `file`, which is part of the program `main`.
    pub fn new(file: &'a Path, main: &'a Path) -> Self {
        Self { file, main, variables: HashMap::new() }
    }

    /// Notes what `statement` does to a variable.
    pub fn note_assignment(&mut self, statement: &'a [Token]) {
        match statement {
            [name, equals, value @ ..] if equals.is("=") => match self.path(value) {
                Some(guess) => _ = self.variables.insert(&name.text, guess),
                None => self.doubt(name),
            },
            [name, _operator, equals, ..] if equals.is("=") => self.doubt(name),
            [keyword, name, ..] if keyword.is("for") => self.doubt(name),
            _ => {}
        }
    }

    fn doubt(&mut self, variable: &Token) {
        if let Some(guess) = self.variables.get_mut(variable.text.as_str()) {
            guess.is_exact = false;
        }
    }

    /// The path that `expression` computes, if it looks like one.
    pub fn path(&self, expression: &[Token]) -> Option<Guess> {
        let mut parts = Parts::default();
        let mut rest = expression;
        while let [token, after @ ..] = rest {
            rest = after;
            if let [open, number, close, after_subscript @ ..] = after
                && open.is("[")
                && close.is("]")
                && let Ok(index) = number.text.parse()
            {
                self.read_subscript(&token.text, index, &mut parts);
                rest = after_subscript;
            } else if token.kind == Kind::Text {
                self.read_string(token, &mut parts);
            } else if !is_module_of_paths(token, after) {
                self.read_word(&token.text, &mut parts);
            }
        }
        parts.joined()
    }

    /// Reads `name[index]`.
    fn read_subscript(&self, name: &str, index: u8, parts: &mut Parts) {
        match (name, index) {
            ("argv", 0) => parts.start = Some(self.main.to_owned()),
            ("path", 0) => parts.start = Some(files::folder_of(self.main).to_owned()),
            ("parents", _) => parts.steps_up += usize::from(index) + 1,
            _ => parts.has_unknown = true,
        }
    }

    fn read_word(&self, word: &str, parts: &mut Parts) {
        match word {
            "__file__" => parts.start = Some(self.file.to_owned()),
            "getcwd" | "cwd" | "curdir" => parts.start = Some(PathBuf::from(".")),
            "home" => parts.start = dirs::home_dir(),
            "dirname" | "parent" => parts.steps_up += 1,
            "pardir" => parts.names.push(".."),
            _ => match self.variables.get(word) {
                Some(value) => parts.add(value.clone()),
                None => parts.has_unknown |= !NEUTRAL.split(' ').any(|neutral| neutral == word),
            },
        }
    }

    fn read_string(&self, string: &Token, parts: &mut Parts) {
        let mut text = string.content().unwrap_or_default();
        if string.is_formatted()
            && let Some((field, rest)) = text.split_once('}')
        {
            parts.has_unknown |= !field.starts_with('{') || rest.contains('{');
            match self.path(&tokens(field.trim_start_matches('{').as_bytes())) {
                Some(value) => parts.add(value),
                None => parts.has_unknown = true,
            }
            text = rest;
        } else if let Some(rest) = text.strip_prefix('~') {
            (parts.start, text) = (dirs::home_dir(), rest);
        }
        if !parts.is_empty() {
            text = text.trim_start_matches('/');
        } else if text.is_empty() {
            text = ".";
        }
        parts.names.push(text);
    }
}

/// Whether `token`, with these tokens `after` it, is the module `os.path` and not a variable.
fn is_module_of_paths(token: &Token, after: &[Token]) -> bool {
    token.is("path")
        && matches!(after, [dot, name, ..] if dot.is(".") && OS_PATH.contains(&name.text.as_str()))
}

/// What has been read of one expression.
#[derive(Default)]
struct Parts {
    start: Option<PathBuf>,
    steps_up: usize,
    names: PathBuf,
    has_unknown: bool,
}

impl Parts {
    fn is_empty(&self) -> bool {
        self.start.is_none() && self.names.as_os_str().is_empty()
    }

    fn add(&mut self, value: Guess) {
        self.has_unknown |= !value.is_exact;
        if self.is_empty() { self.start = Some(value.path) } else { self.names.push(value.path) }
    }

    fn joined(self) -> Option<Guess> {
        if self.is_empty() {
            return None;
        }
        let mut path = self.start.unwrap_or_default();
        for _ in 0..self.steps_up {
            if path.file_name().is_some() { _ = path.pop() } else { path.push("..") }
        }
        Some(Guess { path: path.join(self.names), is_exact: !self.has_unknown })
    }
}
