//! Works out which folders a file adds to `sys.path`, without running it.
//!
//! Nearly every such folder is written as a start, some steps up, and some names to append, as in
//! `join(dirname(__file__), "lib")` or `Path(__file__).parents[1] / "lib"`. So it is enough to note
//! the start, count the steps and collect the strings, whatever the shape of the expression.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::code::Code;
use super::tokens::{Kind, Token, tokens};
use crate::files;

/// A folder that is put on `sys.path`.
#[derive(Debug, PartialEq)]
pub struct Addition {
    /// It is relative if it starts from the folder in which the program runs.
    pub folder: PathBuf,
    /// Whether it goes before the folders that are there already.
    pub is_first: bool,
}

/// The additions of `code`, which lies in `file` and is part of the program `main`.
pub fn additions(code: &Code, file: &Path, main: &Path) -> Vec<Addition> {
    let mut reader = Reader { file, main, variables: HashMap::new() };
    let mut additions = Vec::new();
    for statement in code.live_statements() {
        if let Some((arguments, is_first)) = change_of_path(statement) {
            for argument in listed_items(arguments) {
                additions.extend(reader.path(argument).map(|folder| Addition { folder, is_first }));
            }
        } else if let [name, equals, value @ ..] = statement
            && equals.is("=")
            && let Some(path) = reader.path(value)
        {
            reader.variables.insert(&name.text, path);
        }
    }
    additions
}

/// What a statement adds to `sys.path`, and whether it adds that at the front.
fn change_of_path(statement: &[Token]) -> Option<(&[Token], bool)> {
    let texts: Vec<&str> = statement.iter().take(8).map(|token| token.text.as_str()).collect();
    let start = if texts.get(1..3) == Some(&[".", "path"]) { 2 } else { 0 };
    let (length, is_first) = match texts[start..] {
        ["path", ".", "insert", "(", ..] => (6, true),
        ["path", ".", "append" | "extend", "(", ..] | ["site", ".", "addsitedir", "(", ..] => {
            (4, false)
        }
        ["path", "+", "=", ..] => (3, false),
        ["path", "=" | "[", ..] if start > 0 => {
            let value = statement.iter().position(|token| token.is("="))? + 1;
            (value - start, statement.get(value)?.is("["))
        }
        _ => return None,
    };
    Some((statement.get(start + length..)?, is_first))
}

/// The items of the list that `expression` starts with, or else the whole of it.
fn listed_items(expression: &[Token]) -> Vec<&[Token]> {
    match expression {
        [open, items @ ..] if open.is("[") => {
            items.split(|token| token.is(",") && token.nesting == open.nesting + 1).collect()
        }
        _ => vec![expression],
    }
}

struct Reader<'a> {
    file: &'a Path,
    main: &'a Path,
    /// The paths that have been assigned to names so far.
    variables: HashMap<&'a str, PathBuf>,
}

impl Reader<'_> {
    /// The path that `expression` computes, if it looks like one.
    fn path(&self, expression: &[Token]) -> Option<PathBuf> {
        let mut start = None;
        let mut steps_up = 0;
        let mut names = PathBuf::new();
        for (index, token) in expression.iter().enumerate() {
            let subscript = expression.get(index + 2).and_then(|it| it.text.parse::<u8>().ok());
            match token.text.as_str() {
                "__file__" => start = Some(self.file.to_owned()),
                "argv" => start = Some(self.main.to_owned()),
                "path" if subscript == Some(0) => start = Some(files::folder_of(self.main).into()),
                "getcwd" | "cwd" | "curdir" => start = Some(PathBuf::from(".")),
                "home" => start = dirs::home_dir(),
                "dirname" | "parent" => steps_up += 1,
                "parents" => steps_up += usize::from(subscript?) + 1,
                "pardir" => names.push(".."),
                name if token.kind == Kind::Name && self.variables.contains_key(name) => {
                    let value = &self.variables[name];
                    if start.is_some() { names.push(value) } else { start = Some(value.clone()) }
                }
                _ => {
                    let Some(mut text) = token.content() else { continue };
                    if token.is_formatted()
                        && let Some((field, rest)) = text.split_once('}')
                    {
                        (start, text) = (self.path(&tokens(field.as_bytes())), rest);
                    } else if let Some(rest) = text.strip_prefix('~') {
                        (start, text) = (dirs::home_dir(), rest);
                    }
                    let is_start = start.is_none() && names.as_os_str().is_empty();
                    names.push(if is_start { text } else { text.trim_start_matches('/') });
                }
            }
        }
        if start.is_none() && names.as_os_str().is_empty() {
            return None;
        }
        let mut path = start.unwrap_or_default();
        for _ in 0..steps_up {
            if path.file_name().is_some() { _ = path.pop() } else { path.push("..") }
        }
        Some(path.join(names))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_idioms_give_their_folders() {
        let cases = [
            ("sys.path.append('../lib')", "../lib", false),
            ("sys.path.insert(0, '/opt/lib')", "/opt/lib", true),
            ("sys.path.append(os.path.dirname(os.path.dirname(__file__)))", "/r/c", false),
            ("sys.path.append(join(dirname(__file__), '..', 'lib'))", "/r/c/a/../lib", false),
            ("sys.path.insert(1, str(Path(__file__).resolve().parents[2] / 'x'))", "/r/x", true),
            ("here = dirname(__file__)\nsys.path += [here + '/lib']", "/r/c/a/lib", false),
            ("up = Path(__file__).parent.parent\npath.append(f'{up}/lib')", "/r/c/lib", false),
            ("sys.path = ['lib'] + sys.path", "lib", true),
            ("sys.path[:0] = [sys.path[0] + '/x']", "/r/c/a/x", true),
        ];
        let file = Path::new("/r/c/a/main.py");
        for (source, folder, is_first) in cases {
            let found = additions(&Code::new(source.as_bytes(), true), file, file);
            assert_eq!(found, [Addition { folder: folder.into(), is_first }], "{source}");
        }
    }
}
