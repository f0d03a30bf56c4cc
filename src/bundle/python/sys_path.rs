//! Works out which folders a file adds to `sys.path`, without running it.

use std::path::{Path, PathBuf};

use super::code::Code;
use super::imports::Imports;
use super::path_expression::PathReader;
use super::tokens::{Kind, Token};

/// Where a folder goes among those that are on `sys.path` already.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    First,
    Last,
}

/// A folder that is put on `sys.path`.
#[derive(Debug, PartialEq)]
pub struct Addition {
    /// It is relative if it starts from the folder in which the program runs.
    pub folder: PathBuf,
    pub position: Position,
}

/// What one file does to `sys.path`.
#[derive(Default)]
pub struct Changes {
    pub additions: Vec<Addition>,
    /// The lines that add a folder which is unknown, or only guessed.
    pub unclear_lines: Vec<usize>,
}

/// The expression of one folder that is added.
type Added<'a> = (&'a [Token], Position);

/// The changes of `code`, which lies in `file` and is part of the program `main`.
pub fn changes(code: &Code, imports: &Imports, file: &Path, main: &Path) -> Changes {
    let mut reader = PathReader::new(file, main);
    let mut changes = Changes::default();
    let mut spellings = Spellings::of(imports);
    for statement in code.live_statements() {
        for (index, token) in statement.iter().enumerate() {
            for (expression, position) in spellings.added_at(statement, index) {
                let guess = reader.path(expression);
                // After `from sys import *`, `path` is as likely to be a list of the program's own.
                let may_be_own_list = spellings.is_starred && index == 0 && token.is("path");
                if !may_be_own_list && !guess.as_ref().is_some_and(|guess| guess.is_exact) {
                    changes.unclear_lines.push(token.line_number);
                }
                changes.additions.extend(guess.map(|it| Addition { folder: it.path, position }));
            }
        }
        reader.note_assignment(statement);
        spellings.note_alias(statement);
    }
    changes
}

/// The names by which one file may reach `sys.path`.
#[derive(Default)]
struct Spellings<'a> {
    of_sys: Vec<&'a str>,
    of_path: Vec<&'a str>,
    /// Whether the file has `from sys import *`.
    is_starred: bool,
}

impl<'a> Spellings<'a> {
    fn of(imports: &'a Imports) -> Self {
        let mut spellings = Self { of_sys: vec!["sys"], ..Self::default() };
        for import in imports.named.iter().filter(|import| import.module == "sys") {
            match import.member.as_deref() {
                None => spellings.of_sys.push(import.bound_name()),
                Some("path") => spellings.of_path.push(import.bound_name()),
                Some("*") => {
                    spellings.of_path.push("path");
                    spellings.is_starred = true;
                }
                Some(_) => {}
            }
        }
        spellings
    }

    /// Notes the new name if `statement` is like `folders = sys.path`.
    fn note_alias(&mut self, statement: &'a [Token]) {
        if let [name, equals, value @ ..] = statement
            && equals.is("=")
            && value.len() > 1
            && matches!(self.after_path(value), Some([]))
        {
            self.of_path.push(&name.text);
        }
    }

    /// The tokens after `sys.path`, if `tokens` start with that.
    fn after_path<'t>(&self, tokens: &'t [Token]) -> Option<&'t [Token]> {
        match tokens {
            [sys, dot, path, rest @ ..]
                if self.of_sys.contains(&sys.text.as_str()) && dot.is(".") && path.is("path") =>
            {
                Some(rest)
            }
            [function, _, sys, _, dot, path, rest @ ..]
                if function.is("__import__")
                    && sys.content() == Some("sys")
                    && dot.is(".")
                    && path.is("path") =>
            {
                Some(rest)
            }
            [path, rest @ ..] if self.of_path.contains(&path.text.as_str()) => Some(rest),
            _ => None,
        }
    }

    /// What is added by a change that starts at this index of `statement`.
    fn added_at<'t>(&self, statement: &'t [Token], index: usize) -> Vec<Added<'t>> {
        let tokens = &statement[index..];
        if tokens[0].is("addsitedir") {
            return self.added_by_call("append", items(&tokens[1..]));
        }
        let is_attribute = index > 0 && statement[index - 1].is(".");
        if is_attribute && !tokens[0].is("sys") {
            return Vec::new();
        }
        match self.after_path(tokens).unwrap_or_default() {
            [dot, method, call @ ..] if dot.is(".") => {
                self.added_by_call(&method.text, items(call))
            }
            // Only the start of a statement is assigned to, and a bare `path =` changes no list.
            _ if index > 0 => Vec::new(),
            [equals, ..] if equals.is("=") && tokens[1].is("=") => Vec::new(),
            [plus, equals, list @ ..] if plus.is("+") && equals.is("=") => {
                self.added_by_list(list, Position::Last)
            }
            after_path => self.added_by_assignment(after_path),
        }
    }

    fn added_by_call<'t>(&self, method: &str, arguments: Vec<&'t [Token]>) -> Vec<Added<'t>> {
        match (method, &arguments[..]) {
            ("insert", &[[index], folder]) if index.kind == Kind::Number => {
                vec![(folder, Position::First)]
            }
            ("insert", &[_, folder]) | ("append", &[folder, ..]) => vec![(folder, Position::Last)],
            ("extend", &[list]) => self.added_by_list(list, Position::Last),
            _ => Vec::new(),
        }
    }

    /// What `sys.path = list`, `sys.path[:0] = list` or `sys.path[0] = folder` adds.
    fn added_by_assignment<'t>(&self, after_path: &'t [Token]) -> Vec<Added<'t>> {
        let Some(equals) = after_path.iter().position(|it| it.is("=") && it.nesting == 0) else {
            return Vec::new();
        };
        let (subscript, value) = (&after_path[..equals], &after_path[equals + 1..]);
        if subscript.is_empty() || subscript.iter().any(|token| token.is(":")) {
            self.added_by_list(value, Position::First)
        } else {
            vec![(value, Position::First)]
        }
    }

    /// What a sum of lists such as `["a"] + sys.path + ["b"]` adds, from `position` on. A list that
    /// is not written out counts as one folder with an empty expression, which is unknown.
    fn added_by_list<'t>(&self, sum: &'t [Token], mut position: Position) -> Vec<Added<'t>> {
        let nesting = sum.first().map_or(0, |token| token.nesting);
        let mut added = Vec::new();
        for list in sum.split(|token| token.is("+") && token.nesting == nesting) {
            if self.after_path(list).is_some() {
                position = Position::Last;
            } else if !list.first().is_some_and(|open| open.is("[") || open.is("(")) {
                added.push((&list[..0], position));
            }
            for item in items(list) {
                if item[0].is("*") && self.after_path(&item[1..]).is_some() {
                    position = Position::Last;
                } else {
                    added.push((item, position));
                }
            }
        }
        added
    }
}

/// What stands between the commas of the brackets that `tokens` start with. No item is empty.
fn items(tokens: &[Token]) -> Vec<&[Token]> {
    let [open, rest @ ..] = tokens else { return Vec::new() };
    let length = rest.iter().take_while(|token| token.nesting > open.nesting).count();
    let items = rest[..length].split(|token| token.is(",") && token.nesting == open.nesting + 1);
    items.filter(|item| !item.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::Position::{First, Last};
    use super::*;

    fn changes_of(source: &str) -> Changes {
        let (code, file) = (Code::new(source.as_bytes(), true), Path::new("/r/c/a/main.py"));
        changes(&code, &Imports::of(&code), file, file)
    }

    #[test]
    fn the_usual_idioms_give_their_folders() {
        let cases = [
            ("sys.path.append('../lib')", "../lib", Last),
            ("sys.path.insert(0, '/opt/lib')", "/opt/lib", First),
            ("sys.path.insert(len(sys.path), '')", ".", Last),
            ("sys.path.append(os.path.dirname(os.path.dirname(__file__)))", "/r/c", Last),
            ("sys.path.append(join(dirname(__file__), '..', 'lib'))", "/r/c/a/../lib", Last),
            ("sys.path.insert(1, str(Path(__file__).resolve().parents[2] / 'x'))", "/r/x", First),
            ("here = dirname(__file__)\nsys.path += [here + '/lib']", "/r/c/a/lib", Last),
            ("up = Path(__file__).parent.parent\nsys.path.append(f'{up}/lib')", "/r/c/lib", Last),
            ("path = 'a'\nsys.path.append(os.path.join(path, 'b'))", "a/b", Last),
            ("sys.path = ['lib'] + sys.path", "lib", First),
            ("sys.path = [*sys.path, 'lib']", "lib", Last),
            ("sys.path[:0] = [sys.path[0] + '/x']", "/r/c/a/x", First),
            ("from sys import path\npath.extend(('lib',))", "lib", Last),
            ("import sys as s\n'lib' in s.path or s.path.append('lib')", "lib", Last),
            ("__import__('sys').path.append('lib')", "lib", Last),
            ("folders = sys.path\nfolders.append('lib')", "lib", Last),
            ("site.addsitedir('lib')", "lib", Last),
        ];
        for (source, folder, position) in cases {
            let changes = changes_of(source);
            assert_eq!(
                changes.additions,
                [Addition { folder: folder.into(), position }],
                "{source}"
            );
            assert!(changes.unclear_lines.is_empty(), "{source}");
        }
    }

    #[test]
    fn a_change_that_cannot_be_followed_is_noted() {
        let cases: [(&str, &[usize]); 10] = [
            ("sys.path.append(os.environ['LIB'])", &[1]),
            ("lib = 'a'\nlib = find()\nsys.path.insert(0, lib)", &[3]),
            ("for path in folders:\n  sys.path.append(path)", &[2]),
            ("[sys.path.append(it) for it in folders]", &[1]),
            ("sys.path.append(__file__[:-7])", &[1]),
            ("sys.path.append(f'lib{version}')", &[1]),
            ("sys.path.extend(folders)\nsys.path = folders + sys.path", &[1, 2]),
            ("path.append(v)\nself.path.append(v)", &[]),
            ("from sys import *\npath = []\npath.append(v)", &[]),
            ("print(sys.path)\nif sys.path[0] == a: sys.path.pop()", &[]),
        ];
        for (source, expected) in cases {
            assert_eq!(changes_of(source).unclear_lines, expected, "{source}");
        }
    }
}
