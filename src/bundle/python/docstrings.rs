//! Works out whose docstrings a file may read, since those cannot be dropped.

use super::code::Code;
use super::tokens::{Kind, Token};

/// The function and the module that read the docstrings of whatever they are given.
const READERS: [&str; 2] = ["getdoc", "doctest"];

/// Whose docstrings a file may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DocstringsRead {
    None,
    /// Those of the file itself, by a bare `__doc__`.
    Own,
    /// Those of any module.
    All,
}

pub fn docstrings_read(code: &Code) -> DocstringsRead {
    if code.mentions(&READERS) {
        return DocstringsRead::All;
    }
    code.live_statements().map(read_by_statement).max().unwrap_or(DocstringsRead::None)
}

fn read_by_statement(tokens: &[Token]) -> DocstringsRead {
    let mut read = DocstringsRead::None;
    if copies_docstring(tokens) {
        return read;
    }
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        if token.kind == Kind::Text && token.text.contains("__doc__") {
            if token.is_formatted() || before.iter().any(|it| it.is("getattr")) {
                return DocstringsRead::All;
            }
        } else if token.is("__doc__") && !starts_with_assignment(after) {
            match before.last().map(|it| it.text.as_str()) {
                Some(".") => return DocstringsRead::All,
                Some("def") => {}
                _ => read = DocstringsRead::Own,
            }
        }
    }
    read
}

/// Whether `tokens` start with `=`, and not with `==`.
fn starts_with_assignment(tokens: &[Token]) -> bool {
    matches!(tokens, [first, second, ..] if first.is("=") && !second.is("="))
}

/// Whether the statement is like `a.__doc__ = b.__doc__`, which works without any docstring too.
fn copies_docstring(tokens: &[Token]) -> bool {
    let Some(equals) = tokens.iter().position(|token| token.is("=")) else { return false };
    let (target, value) = (&tokens[..equals], &tokens[equals + 1..]);
    is_docstring_attribute(target) && (is_docstring_attribute(value) || gets_docstring(value))
}

/// Whether `tokens` are a dotted name that ends in `__doc__`.
fn is_docstring_attribute(tokens: &[Token]) -> bool {
    tokens.last().is_some_and(|last| last.is("__doc__"))
        && tokens.iter().all(|token| token.kind == Kind::Name || token.is("."))
}

/// Whether `tokens` are one call of `getattr` and nothing more.
fn gets_docstring(tokens: &[Token]) -> bool {
    matches!(tokens, [function, _, arguments @ .., _]
        if function.is("getattr") && arguments.iter().all(|token| token.nesting > 0))
}

#[cfg(test)]
mod tests {
    use super::DocstringsRead::{All, None, Own};
    use super::*;

    #[test]
    fn only_reading_a_docstring_keeps_it() {
        let cases = [
            ("f.__doc__ = text.format(1)", None),
            ("f.__doc__ = g.h.__doc__", None),
            ("self.__doc__ = getattr(f, '__doc__', None)", None),
            ("setattr(f, '__doc__', 'A.')", None),
            ("def __doc__(self): pass", None),
            ("print(__doc__)", Own),
            ("print(f.__doc__)", All),
            ("if f.__doc__ == 'A.': pass", All),
            ("f.__doc__ += 'A.'", All),
            ("f.__doc__ = g.__doc__ + 'A.'", All),
            ("f.__doc__ = getattr(g, '__doc__').strip()", All),
            ("print(f'{f.__doc__}')", All),
            ("inspect.getdoc(f)", All),
        ];
        for (source, expected) in cases {
            assert_eq!(docstrings_read(&Code::new(source.as_bytes(), false)), expected, "{source}");
        }
    }
}
