//! Splits the body of a file into its top-level declarations.

use std::ops::Range;

use super::lexer::{Code, Dialect};

const KOTLIN_KEYWORDS: [&str; 7] =
    ["class", "interface", "object", "typealias", "fun", "val", "var"];
const KOTLIN_MODIFIERS: &str = "public private internal open abstract final sealed data enum \
    annotation value inline tailrec operator infix suspend external const lateinit";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeclarationKind {
    /// Any type, and in Kotlin an object too.
    Class,
    Function,
    Property,
}

pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: String,
    pub name_token: usize,
    /// Its tokens, with its annotations and modifiers.
    pub tokens: Range<usize>,
    pub is_extension: bool,
    /// The types of its receiver and its parameters, which tell it from its overloads.
    pub signature: Vec<String>,
}

impl Declaration {
    /// The token of one of its modifiers, such as `public`.
    pub fn modifier(&self, code: &Code, word: &str) -> Option<usize> {
        (self.tokens.start..self.name_token).find(|&index| code.word(index) == word)
    }

    /// Whether it can follow a dot, as an extension or a property of a type such as `A.() -> B` can.
    pub fn takes_receiver(&self, code: &Code) -> bool {
        let mut header = (self.name_token..self.tokens.end).take_while(|&it| code.word(it) != "=");
        self.is_extension
            || (self.kind == DeclarationKind::Property
                && header.any(|it| code.before(it) == "." && code.word(it) == "("))
    }

    /// The words of the type that it extends, run together. They are none if it is no extension.
    pub fn receiver(&self, code: &Code) -> String {
        let mut header = self.tokens.start..self.name_token;
        let keyword = header.find(|&index| matches!(code.word(index), "fun" | "val" | "var"));
        let Some(keyword) = keyword else { return String::new() };
        let mut start = keyword + 1;
        let mut angles = usize::from(code.word(start) == "<");
        while angles > 0 && start < self.name_token {
            start += 1;
            match code.word(start) {
                "<" => angles += 1,
                ">" => angles -= 1,
                _ => {}
            }
        }
        start += usize::from(code.word(start) == ">");
        (start..self.name_token - 1).map(|index| code.word(index)).collect()
    }

    /// Whether Kotlin chooses between it and its namesakes by types.
    pub fn can_be_overloaded(&self) -> bool {
        self.kind == DeclarationKind::Function || self.is_extension
    }

    /// Whether the two could not be in one package.
    pub fn clashes_with(&self, other: &Self) -> bool {
        (self.kind, &self.name, &self.signature) == (other.kind, &other.name, &other.signature)
    }

    /// Whether it is a `main` function, or a class with such a method.
    pub fn has_main(&self, code: &Code) -> bool {
        let mut places = self.tokens.clone();
        places.any(|at| matches!((code.before(at), code.word(at)), ("void" | "fun", "main")))
    }
}

/// The declarations from the token `start` on.
pub fn declarations(code: &Code, start: usize) -> Vec<Declaration> {
    match code.dialect {
        Dialect::Java => java_declarations(code, start),
        Dialect::Kotlin => kotlin_declarations(code, start),
    }
}

/// Whether the token after `index` names a new Java type.
pub fn is_java_type_keyword(code: &Code, index: usize) -> bool {
    let is_keyword = match code.word(index) {
        "class" | "interface" | "enum" => code.before(index) != ".",
        "record" => matches!(code.word(index + 2), "(" | "<"),
        _ => false,
    };
    is_keyword && code.is_name(index + 1)
}

fn java_declarations(code: &Code, mut start: usize) -> Vec<Declaration> {
    let mut found = Vec::new();
    let mut class_name = None;
    for index in code.siblings(start) {
        if is_java_type_keyword(code, index) {
            class_name.get_or_insert(index + 1);
        } else if code.word(index) == ";" && index == start {
            start += 1;
        } else if matches!(code.word(index), "{" | ";") {
            let tokens = start..code.tokens[index].last + 1;
            start = tokens.end;
            // Since Java 21, methods and fields may stand outside any class. They get no name here.
            let (kind, name_token, name) = match class_name.take() {
                Some(token) => (DeclarationKind::Class, token, code.word(token).to_owned()),
                None => (DeclarationKind::Function, tokens.start, String::new()),
            };
            let signature = Vec::new();
            found.push(Declaration {
                kind,
                name,
                name_token,
                tokens,
                is_extension: false,
                signature,
            });
        }
    }
    found
}

/// Kotlin has no mark for the end of a declaration, so each reaches to the start of the next.
fn kotlin_declarations(code: &Code, start: usize) -> Vec<Declaration> {
    // The first token of each declaration, and its keyword.
    let mut heads: Vec<(usize, usize)> = Vec::new();
    for index in code.siblings(start) {
        let may_start = code.tokens[index].starts_line || matches!(code.before(index), ";" | "}");
        if (may_start || index == start)
            && !matches!(code.before(index), "=" | "by" | "else")
            && heads.last().is_none_or(|&(_, keyword)| index > keyword + 1)
            && let Some(keyword) = keyword_after_modifiers(code, index)
        {
            heads.push((index, keyword));
        }
    }
    let ends = heads.iter().skip(1).map(|head| head.0).chain([code.tokens.len()]);
    let with_ends = heads.iter().zip(ends);
    with_ends
        .map(|(&(first, keyword), end)| kotlin_declaration(code, first..end, keyword))
        .collect()
}

/// The keyword of the declaration that starts at `index`, if one does.
fn keyword_after_modifiers(code: &Code, mut index: usize) -> Option<usize> {
    loop {
        let word = code.word(index);
        if word == "@" {
            index += 2 * code.dotted_name(index + 1).len().max(1);
            if code.word(index) == ":" {
                index += 2 * code.dotted_name(index + 1).len().max(1);
            }
            if code.word(index) == "(" {
                index = code.tokens[index].last + 1;
            }
        } else if KOTLIN_MODIFIERS.split_whitespace().any(|modifier| modifier == word)
            || (word == "fun" && code.word(index + 1) == "interface")
        {
            index += 1;
        } else {
            return (KOTLIN_KEYWORDS.contains(&word) && code.word(index + 1) != ":")
                .then_some(index);
        }
    }
}

/// The token that names the Kotlin function or property with this keyword. Type parameters and a
/// receiver may come between the two.
pub fn name_after_keyword(code: &Code, keyword: usize) -> usize {
    let mut angles = 0usize;
    for index in code.siblings(keyword + 1) {
        match code.word(index) {
            "<" => angles += 1,
            ">" => angles = angles.saturating_sub(1),
            "=" | "{" => break,
            _ if angles == 0
                && code.is_name(index)
                && !matches!(code.word(index + 1), "." | "<" | "?") =>
            {
                return index;
            }
            _ => {}
        }
    }
    keyword
}

fn kotlin_declaration(code: &Code, tokens: Range<usize>, keyword: usize) -> Declaration {
    let (kind, name_token) = match code.word(keyword) {
        "fun" => (DeclarationKind::Function, name_after_keyword(code, keyword)),
        "val" | "var" => (DeclarationKind::Property, name_after_keyword(code, keyword)),
        _ => (DeclarationKind::Class, keyword + 1),
    };
    let mut signature: Vec<String> =
        (keyword + 1..name_token).map(|index| code.word(index).to_owned()).collect();
    if kind == DeclarationKind::Function && code.word(name_token + 1) == "(" {
        signature.extend(parameter_types(code, name_token + 1));
    }
    let (name, is_extension) = (code.word(name_token).to_owned(), code.before(name_token) == ".");
    Declaration { kind, name, name_token, tokens, is_extension, signature }
}

/// The words of the parameters in the brackets at `open`, without their names and defaults.
fn parameter_types(code: &Code, open: usize) -> Vec<String> {
    let mut words = Vec::new();
    let mut is_in_default = false;
    for index in open + 1..code.tokens[open].last {
        if code.tokens[index].around == Some(open) && matches!(code.word(index), "=" | ":") {
            is_in_default = code.word(index) == "=";
        }
        if !is_in_default && code.word(index + 1) != ":" && code.word(index) != "," {
            words.push(code.word(index).to_owned());
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::Dialect::{Java, Kotlin};
    use super::*;

    #[test]
    fn each_declaration_has_its_first_word_and_its_name() {
        let cases = [
            (
                Java,
                "@A(B.class) public class C<T> { class D {} }; record E(int f) {}",
                "@>C record>E",
            ),
            (Java, "@interface A {} enum B { C }", "@>A enum>B"),
            (
                Kotlin,
                "@A(1)\nprivate inline fun <T : B<T>> List<T>?.c() = 1\nval d = 2",
                "@>c val>d",
            ),
            (Kotlin, "var a = 1\n  private set\nval Int.b\n  get() = 2", "var>a val>b"),
            (Kotlin, "val a =\n  fun(b: Int) = b\nval c = object : D {}", "val>a val>c"),
            (
                Kotlin,
                "fun interface A {} enum class B; typealias C = B",
                "fun>A enum>B typealias>C",
            ),
            (Kotlin, "class A\n  private constructor()\nfun (() -> Unit).b() {}", "class>A fun>b"),
        ];
        for (dialect, text, expected) in cases {
            let code = Code::new(text.to_owned(), dialect);
            let found = declarations(&code, 0).into_iter();
            let found = found.map(|it| format!("{}>{}", code.word(it.tokens.start), it.name));
            assert_eq!(found.collect::<Vec<_>>().join(" "), expected, "{text}");
        }
    }
}
