//! Recognises, by the tokens around it, a name that is being declared.

use super::declarations::{is_java_type_keyword, name_after_keyword};
use super::lexer::Code;

/// The Java keywords that can stand before a name without being its type.
const NOT_TYPES: &str = "assert case default do else extends implements instanceof new permits \
    return super throw throws yield";
const JAVA_MODIFIERS: &str =
    "public protected private static final abstract default synchronized native strictfp";
const KEYWORDS: &str = "abstract as assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for fun if implements in \
    instanceof int interface is long new null object private protected public return short static \
    super switch this throw throws true try val var void when while";

/// Names of different spaces do not hide each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Type,
    Value,
    Function,
}

/// Whether `word` is in a `list` of words with spaces between them.
pub fn is_among(word: &str, list: &str) -> bool {
    // Most words fail the first test, which is much the faster.
    list.contains(word) && list.split(' ').any(|listed| listed == word)
}

/// Whether `word` is a keyword of Java or of Kotlin.
pub fn is_keyword(word: &str) -> bool {
    is_among(word, KEYWORDS)
}

/// The brace that opens the body of the class that is named at `name`.
pub fn body_after(code: &Code, name: usize) -> Option<usize> {
    code.siblings(name).find(|&index| code.word(index) == "{")
}

/// The names that are declared by what starts at `index`.
pub fn declared_in_java(code: &Code, index: usize) -> Vec<(usize, Space)> {
    let (word, next) = (code.word(index), code.word(index + 1));
    if is_java_type_keyword(code, index) {
        return declared_by_type(code, index + 1, word == "enum");
    }
    let before = code.before(index);
    if word == "<" && (matches!(before, "{" | "}" | ";") || is_among(before, JAVA_MODIFIERS)) {
        return type_parameters(code, index);
    }
    if word == "(" && code.word(code.tokens[index].last + 1) == "->" {
        let inside = code.siblings(index + 1).filter(|&it| matches!(code.word(it + 1), "," | ")"));
        return inside.map(|parameter| (parameter, Space::Value)).collect();
    }
    if !code.is_name(index) {
        return Vec::new();
    }
    if next == "->" && matches!(before, "(" | "," | "=" | "->" | "return") {
        return vec![(index, Space::Value)];
    }
    if !matches!(next, "(" | "=" | "," | ";" | ")" | ":" | "[" | "&") || !follows_type(code, index)
    {
        return Vec::new();
    }
    if next == "(" {
        return vec![(index, Space::Function)];
    }
    // `int a = 1, b;` declares more than one.
    let rest = code.siblings(index).take_while(|&it| code.word(it) != ";");
    let further = rest
        .filter(|&it| code.before(it) == "," && matches!(code.word(it + 1), "=" | "," | ";" | "["));
    let is_parameter = code.tokens[index]
        .around
        .is_some_and(|open| code.word(open) == "(" && code.before(open) != "for");
    let further = further.take(if is_parameter { 0 } else { usize::MAX });
    [index].into_iter().chain(further).map(|variable| (variable, Space::Value)).collect()
}

/// Whether a Java type ends just before `index`.
fn follows_type(code: &Code, index: usize) -> bool {
    match code.before(index) {
        "" => false,
        "..." => true,
        "]" => code.before(index - 1) == "[",
        ">" => start_of_type_arguments(code, index - 1)
            .is_some_and(|open| open > 0 && follows_type(code, open)),
        word => {
            let is_annotation = code.before(index - 1) == "@";
            let is_keyword = is_among(word, NOT_TYPES) || is_among(word, JAVA_MODIFIERS);
            code.is_name(index - 1)
                && !is_keyword
                && !is_annotation
                && !is_java_type_keyword(code, index - 1)
        }
    }
}

/// The `<` that the `>` at `close` belongs to, if only types stand between them.
fn start_of_type_arguments(code: &Code, close: usize) -> Option<usize> {
    let mut depth = 0;
    for index in (0..=close).rev() {
        match code.word(index) {
            ">" => depth += 1,
            "<" if depth == 1 => return Some(index),
            "<" => depth -= 1,
            "," | "." | "?" | "[" | "]" => {}
            _ if code.is_name(index) => {}
            _ => return None,
        }
    }
    None
}

/// The type that is named at `name`, with its type parameters and any constants.
fn declared_by_type(code: &Code, name: usize, is_enum: bool) -> Vec<(usize, Space)> {
    let mut declared = vec![(name, Space::Type)];
    if code.word(name + 1) == "<" {
        declared.extend(type_parameters(code, name + 1));
    }
    if is_enum && let Some(body) = body_after(code, name) {
        let constants = code.siblings(body + 1).take_while(|&index| code.word(index) != ";");
        let constants = constants.filter(|&index| matches!(code.before(index), "{" | ","));
        declared.extend(constants.map(|constant| (constant, Space::Value)));
    }
    declared
}

/// The type parameters in the list that opens at `open`.
fn type_parameters(code: &Code, open: usize) -> Vec<(usize, Space)> {
    let mut parameters = Vec::new();
    let mut depth = 0;
    for index in code.siblings(open) {
        match code.word(index) {
            "<" => depth += 1,
            ">" if depth == 1 => break,
            ">" => depth -= 1,
            _ if depth == 1 && is_among(code.before(index), "< , in out reified") => {
                parameters.push((index, Space::Type));
            }
            _ => {}
        }
    }
    parameters
}

/// The same for Kotlin.
pub fn declared_in_kotlin(code: &Code, index: usize) -> Vec<(usize, Space)> {
    let (word, next) = (code.word(index), code.word(index + 1));
    let in_brackets =
        || (index + 2..code.tokens[index + 1].last).take_while(|&it| code.word(it) != "in");
    let names: Vec<usize> = match word {
        "class" | "interface" | "object" | "typealias" if code.before(index) != "::" => {
            return declared_by_type(code, index + 1, code.before(index) == "enum");
        }
        "fun" | "val" | "var" if next != "(" => {
            let space = if word == "fun" { Space::Function } else { Space::Value };
            let mut declared = vec![(name_after_keyword(code, index), space)];
            if next == "<" {
                declared.extend(type_parameters(code, index + 1));
            }
            return declared;
        }
        "val" | "var" | "for" if next == "(" => in_brackets().collect(),
        "{" => parameters_of_lambda(code, index),
        _ if next == ":" && code.tokens[index].around.is_some_and(|it| code.word(it) == "(") => {
            vec![index]
        }
        _ => return Vec::new(),
    };
    let names = names.into_iter().filter(|&it| it == index || is_among(code.before(it), "{ ( ,"));
    names.map(|name| (name, Space::Value)).collect()
}

/// The tokens between the brace at `open` and a lambda's arrow. The arrow of a `when` does not count.
fn parameters_of_lambda(code: &Code, open: usize) -> Vec<usize> {
    let is_in_list =
        |&index: &usize| code.is_name(index) || is_among(code.word(index), ", ( ) : < > ? .");
    let list: Vec<usize> = (open + 1..code.tokens[open].last).take_while(is_in_list).collect();
    let is_when = code.before(open) == "when" || code.before_brackets(open) == "when";
    if code.word(open + 1 + list.len()) == "->" && !is_when { list } else { Vec::new() }
}
