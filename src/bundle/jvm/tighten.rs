//! Writes Java or Kotlin in each [`Style`], by changing only what lies between its tokens.

use crate::bundle::style::Style;
use crate::language::jvm::{Code, Dialect, Kind};

pub fn tighten(code: &Code, style: Style) -> String {
    if style == Style::Readable {
        return code.text.clone();
    }
    let mut text = String::new();
    for (index, token) in code.tokens.iter().enumerate() {
        let gap = index
            .checked_sub(1)
            .map_or("", |previous| &code.text[code.tokens[previous].bytes.end..token.bytes.start]);
        // A line break can end a Kotlin statement.
        let keeps_lines = style < Style::Minified || code.dialect == Dialect::Kotlin;
        if index > 0 && token.starts_line && keeps_lines {
            text.push('\n');
            if style == Style::Uncommented {
                let line = gap.rsplit('\n').next().unwrap_or_default();
                text.push_str(&line[..line.len() - line.trim_start().len()]);
            }
        } else if !gap.is_empty() && (style < Style::Minified || needs_space(code, index)) {
            text.push(' ');
        }
        text.push_str(code.word(index));
    }
    text + "\n"
}

/// Whether the token at `index` might be read differently right after the one before it.
fn needs_space(code: &Code, index: usize) -> bool {
    let words = [code.before(index), code.word(index)];
    if words.iter().any(|word| matches!(*word, "(" | ")" | "[" | "]" | "{" | "}" | "," | ";")) {
        return false;
    }
    let is_kotlin_mark = words.iter().any(|word| matches!(*word, "@" | "!" | "?"));
    let marks = [index - 1, index].map(|token| code.tokens[token].kind == Kind::Mark);
    marks[0] == marks[1]
        || words.contains(&".")
        || (code.dialect == Dialect::Kotlin && is_kotlin_mark)
}

#[cfg(test)]
mod tests {
    use super::Dialect::{Java, Kotlin};
    use super::Style::{Minified, Uncommented, Unindented};
    use super::*;

    #[test]
    fn each_style_keeps_the_meaning() {
        let java = "/** A. */\nint f() {\n  // B.\n  return a - -b/**/+ \" // \";\n}";
        let cases = [
            (Java, java, Uncommented, "int f() {\n  return a - -b + \" // \";\n}\n"),
            (Java, java, Unindented, "int f() {\nreturn a - -b + \" // \";\n}\n"),
            (Java, java, Minified, "int f(){return a- -b+\" // \";}\n"),
            (
                Kotlin,
                "val a = b !in c\n  f(\" $a ${ a + 1 } \")",
                Minified,
                "val a=b !in c\nf(\" $a ${ a+1 } \")\n",
            ),
        ];
        for (dialect, text, style, expected) in cases {
            assert_eq!(tighten(&Code::new(text.to_owned(), dialect), style), expected);
        }
    }
}
