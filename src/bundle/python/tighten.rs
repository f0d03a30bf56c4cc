//! Writes Python code in each [`Style`].
//!
//! Indentation has a meaning, so `Unindented` keeps one space for each level.

use super::code::Code;
use super::statements::{Runs, Statement};
use super::tokens::{Kind, Token};
use crate::bundle::style::Style;

/// The `statements` of `code` in a style other than `Readable`, without code that never runs.
pub fn tighten(
    code: &Code,
    statements: &[Statement],
    style: Style,
    keeps_docstrings: bool,
) -> Vec<u8> {
    let mut kept: Vec<&Statement> = statements.iter().filter(|it| it.runs != Runs::Never).collect();
    if !keeps_docstrings {
        kept.retain(|statement| !code.is_docstring(statement));
    }
    let mut text = Vec::new();
    for (index, statement) in kept.iter().enumerate() {
        let tokens = code.tokens_of(statement);
        let previous = index.checked_sub(1).map(|previous| kept[previous]);
        let is_followed = kept.get(index + 1).is_some_and(|next| next.depth > statement.depth);
        let is_whole_body = previous.is_some_and(|it| it.depth < statement.depth)
            && !is_header(tokens)
            && kept.get(index + 1).is_none_or(|next| next.depth < statement.depth);
        if style == Style::Minified && is_whole_body {
            text.pop();
        } else {
            if style == Style::Uncommented
                && previous.is_some()
                && follows_blank_line(code, statement)
            {
                text.push(b'\n');
            }
            let width = if style == Style::Uncommented { 4 } else { 1 };
            text.resize(text.len() + statement.depth * width, b' ');
        }
        write_tokens(code, tokens, style, &mut text);
        if is_header(tokens) && !is_followed {
            text.extend(b" pass");
        }
        text.push(b'\n');
    }
    text
}

fn is_header(tokens: &[Token]) -> bool {
    tokens[tokens.len() - 1].is(":")
}

fn follows_blank_line(code: &Code, statement: &Statement) -> bool {
    let before = &code.source[..code.bytes_of(statement).start];
    let space = &before[before.trim_ascii_end().len()..];
    space.iter().filter(|&&byte| byte == b'\n').count() > 1
}

fn write_tokens(code: &Code, tokens: &[Token], style: Style, text: &mut Vec<u8>) {
    text.extend(&code.source[tokens[0].bytes.clone()]);
    for [before, token] in tokens.array_windows() {
        let gap = &code.source[before.bytes.end..token.bytes.start];
        let is_in_brackets = token.nesting > 0 || before.nesting > 0;
        match gap.iter().rposition(|&byte| byte == b'\n') {
            Some(line_end) if style == Style::Uncommented && is_in_brackets => {
                text.extend(&gap[line_end..]);
            }
            _ if gap.is_empty() => {}
            _ if style < Style::Minified || would_merge(before, token) => text.push(b' '),
            _ => {}
        }
        text.extend(&code.source[token.bytes.clone()]);
    }
}

/// Whether two tokens might be read differently with no space between them.
fn would_merge(first: &Token, second: &Token) -> bool {
    match (first.kind, second.kind) {
        (Kind::Number, Kind::Mark) => second.is("."),
        (Kind::Mark, _) | (_, Kind::Mark) | (Kind::Text, Kind::Name) => false,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::Style::{Minified, Uncommented, Unindented};
    use super::*;

    #[test]
    fn each_style_keeps_the_meaning() {
        let function = "def f(a,  # Why.\n      b):\n\t'''Doc.'''\n\n\treturn a if b else '#'\n";
        let cases = [
            (function, Uncommented, "def f(a,\n      b):\n\n    return a if b else '#'\n"),
            (function, Unindented, "def f(a, b):\n return a if b else '#'\n"),
            (function, Minified, "def f(a,b):return a if b else '#'\n"),
            (
                "class A:\n  'Doc.'\nx = 1 .real, '' ''",
                Minified,
                "class A: pass\nx=1 .real,'' ''\n",
            ),
            ("if a: b; c\nd = 1 + \\\n  2", Unindented, "if a:\n b\n c\nd = 1 + 2\n"),
            ("if __name__ == '__main__':\n  f()", Minified, "if __name__=='__main__': pass\n"),
            ("s = '''\n  a  # b\n'''\nf'{g()}'", Minified, "s='''\n  a  # b\n'''\nf'{g()}'\n"),
            ("match a:\n  case 1: b", Minified, "match a:\n case 1:b\n"),
            ("match a:\n  case 1: b; c", Unindented, "match a:\n case 1:\n  b\n  c\n"),
            ("match a:\n  case _: 'Doc.'", Minified, "match a:\n case _: pass\n"),
        ];
        for (source, style, expected) in cases {
            let code = Code::new(source.as_bytes(), false);
            let text = tighten(&code, &code.statements, style, false);
            assert_eq!(String::from_utf8(text).unwrap(), expected, "{source}");
        }
    }
}
