//! Splits tokens into items, in linear time.
//!
//! It reads only as far as an item's name and end, and needs no syntax tree. So it is quick, and it
//! also works on the expansions of macros. Tokens that are no item count as one of no known kind.

use std::ops::Range;

use super::lexer::Kind;
use super::tokens::Tokens;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Module,
    Use,
    Impl,
    Trait,
    Function,
    /// A `const` or a `static`.
    Constant,
    /// A type alias, or an associated type.
    Alias,
    /// A struct, enum or union.
    Type,
    MacroRules,
    MacroCall,
    Other,
}

/// An item of a module, or a member of a trait or an `impl`.
pub struct Item {
    pub kind: ItemKind,
    /// All its tokens, starting with its attributes.
    pub tokens: Range<usize>,
    /// The token that says which kind it is. In a macro call, that is the start of the path.
    pub keyword: usize,
    /// The token of the name that it declares, or of the macro that it calls.
    pub name: Option<usize>,
    /// The bracket that opens its body, or the arguments of its macro.
    pub body: Option<usize>,
}

impl Item {
    pub fn is_public(&self, tokens: &Tokens) -> bool {
        (self.tokens.start..self.keyword).any(|index| tokens.at(index) == "pub")
    }

    /// The tokens of each of its outer attributes, from the `#` to the `]`.
    pub fn attributes(&self, tokens: &Tokens) -> Vec<Range<usize>> {
        let mut attributes = Vec::new();
        let mut hash = self.tokens.start;
        while let Some(bracket) = tokens.attribute_bracket(hash) {
            attributes.push(hash..tokens.after_tree(bracket));
            hash = tokens.after_tree(bracket);
        }
        attributes
    }

    /// Whether it is a module with `#[macro_use]` before it or inside it.
    pub fn shares_its_macros(&self, tokens: &Tokens) -> bool {
        let (ItemKind::Module, Some(body)) = (self.kind, self.body) else { return false };
        let inner = inner_attributes(tokens, body + 1);
        self.has_attribute(tokens, "macro_use")
            || inner.iter().any(|attribute| tokens.at(attribute.start + 3) == "macro_use")
    }

    /// Whether it has an outer attribute of this name, perhaps in a `cfg_attr` or an `unsafe(...)`.
    pub fn has_attribute(&self, tokens: &Tokens, name: &str) -> bool {
        self.attributes(tokens)
            .iter()
            .any(|attribute| is_attribute(tokens, attribute.start + 2, name))
    }
}

/// Whether the attribute that starts at this token has this name, or wraps one that has.
fn is_attribute(tokens: &Tokens, start: usize, name: &str) -> bool {
    let wrapped = tokens.arguments_of("cfg_attr", start).or(tokens.arguments_of("unsafe", start));
    match wrapped {
        Some(inner) => inner.iter().any(|attribute| is_attribute(tokens, attribute.start, name)),
        None => tokens.at(start) == name,
    }
}

/// The items in a range of tokens, without the inner attributes before them.
pub fn items_among(tokens: &Tokens, range: Range<usize>) -> Vec<Item> {
    let mut items = Vec::new();
    let mut index =
        inner_attributes(tokens, range.start).last().map_or(range.start, |last| last.end);
    while index < range.end {
        let item = item_at(tokens, index..range.end);
        index = item.tokens.end;
        items.push(item);
    }
    items
}

/// The tokens of each `#![...]` in the run of them that starts at this token.
pub fn inner_attributes(tokens: &Tokens, mut hash: usize) -> Vec<Range<usize>> {
    let mut attributes = Vec::new();
    while tokens.at(hash + 1) == "!"
        && let Some(bracket) = tokens.attribute_bracket(hash)
    {
        attributes.push(hash..tokens.after_tree(bracket));
        hash = tokens.after_tree(bracket);
    }
    attributes
}

/// The item whose `keyword` is known, with the attributes and the visibility before that.
pub fn item_around(tokens: &Tokens, keyword: usize) -> Item {
    let mut start = keyword;
    if tokens.before(start, 1) == ")" {
        start = tokens.partner(start - 1);
    }
    start = if tokens.before(start, 1) == "pub" { start - 1 } else { keyword };
    while tokens.before(start, 1) == "]" && tokens.before(tokens.partner(start - 1), 1) == "#" {
        start = tokens.partner(start - 1) - 1;
    }
    item_at(tokens, start..tokens.len())
}

/// The item that a range of tokens starts with. The range must not be empty.
pub fn item_at(tokens: &Tokens, range: Range<usize>) -> Item {
    let keyword = after_qualifiers(tokens, range.start).min(range.end - 1);
    let mut name = Some(keyword + 1);
    let kind = match tokens.at(keyword) {
        "mod" => ItemKind::Module,
        "use" => ItemKind::Use,
        "impl" => ItemKind::Impl,
        "trait" => ItemKind::Trait,
        "fn" => ItemKind::Function,
        "static" if tokens.at(keyword + 1) == "mut" => {
            name = Some(keyword + 2);
            ItemKind::Constant
        }
        "const" | "static" => ItemKind::Constant,
        "type" => ItemKind::Alias,
        "struct" | "enum" => ItemKind::Type,
        "union" if tokens.is_name(keyword + 1) => ItemKind::Type,
        "macro_rules" if tokens.is(keyword + 2, Kind::Word) => {
            name = Some(keyword + 2);
            ItemKind::MacroRules
        }
        _ => {
            name = called_macro(tokens, keyword);
            if name.is_some() { ItemKind::MacroCall } else { ItemKind::Other }
        }
    };
    if matches!(kind, ItemKind::Use | ItemKind::Impl) {
        name = None;
    }
    let (body, end) = match (kind, name) {
        (ItemKind::MacroRules, Some(name)) => end_of_macro(tokens, name + 1),
        (ItemKind::MacroCall, Some(name)) => end_of_macro(tokens, name + 2),
        _ => end_of_item(tokens, kind, keyword..range.end),
    };
    Item { kind, tokens: range.start..end.min(range.end), keyword, name, body }
}

/// The first token from `index` on that is no attribute, visibility or word such as `unsafe`.
fn after_qualifiers(tokens: &Tokens, mut index: usize) -> usize {
    loop {
        index = match (tokens.at(index), tokens.at(index + 1)) {
            ("#", "[") | ("pub", "(") => tokens.after_tree(index + 1),
            ("pub" | "unsafe" | "async", _) => index + 1,
            ("const", "fn" | "unsafe" | "async" | "extern") | ("extern", "fn") => index + 1,
            ("extern", _) if tokens.at(index + 2) == "fn" => index + 2,
            _ => return index,
        };
    }
}

/// The last name of the path at `index`, if that path is a macro which is being called.
fn called_macro(tokens: &Tokens, mut index: usize) -> Option<usize> {
    while tokens.at(index) == "::" || (tokens.is_name(index) && tokens.at(index + 1) == "::") {
        index += 1;
    }
    tokens.is_macro_call(index).then_some(index)
}

/// The body and the end of a macro's call or definition, whose bracket is at `open`.
fn end_of_macro(tokens: &Tokens, open: usize) -> (Option<usize>, usize) {
    let end = tokens.after_tree(open);
    let body = tokens.is(open, Kind::Open).then_some(open);
    (body, if tokens.at(end) == ";" { end + 1 } else { end })
}

/// The body and the end of any other item, which starts with `range`.
fn end_of_item(tokens: &Tokens, kind: ItemKind, range: Range<usize>) -> (Option<usize>, usize) {
    let may_have_body = !matches!(kind, ItemKind::Use | ItemKind::Constant | ItemKind::Alias);
    let mut index = range.start;
    while index < range.end {
        let next = tokens.after_tree(index);
        let is_generic_argument = matches!(tokens.at(next), ">" | ",") && next < range.end;
        match tokens.at(index) {
            ";" => return (None, next),
            "{" if may_have_body && !is_generic_argument => return (Some(index), next),
            _ => index = next,
        }
    }
    (None, range.end)
}

/// The token after the `<...>` that starts at `index`, or `index` if none does.
pub fn after_generics(tokens: &Tokens, mut index: usize) -> usize {
    let mut depth = 0;
    while depth > 0 || tokens.at(index) == "<" {
        match tokens.at(index) {
            "<" => depth += 1,
            ">" if tokens.before(index, 1) != "-" => depth -= 1,
            "" | ";" | ")" | "]" | "}" => break,
            _ => {}
        }
        index = tokens.after_tree(index);
        if depth == 0 {
            break;
        }
    }
    index
}

/// What an `impl` says before its body.
pub struct ImplHead {
    /// The tokens of the names of its type and constant parameters.
    pub parameters: Vec<usize>,
    /// The tokens of its trait, which are none for an inherent `impl`.
    pub trait_tokens: Range<usize>,
    pub type_tokens: Range<usize>,
}

impl ImplHead {
    /// The head of the `impl` whose keyword and body are at these tokens.
    pub fn between(tokens: &Tokens, keyword: usize, body: usize) -> Self {
        let start = after_generics(tokens, keyword + 1);
        let mut head = Self {
            parameters: parameters_among(tokens, keyword + 2..start),
            trait_tokens: start..start,
            type_tokens: start..body,
        };
        let mut index = start;
        while index < body && tokens.at(index) != "where" {
            if tokens.at(index) == "for" && head.trait_tokens.is_empty() {
                head.trait_tokens.end = index;
                head.type_tokens.start = index + 1;
            }
            index = after_generics(tokens, index).max(tokens.after_tree(index));
        }
        head.type_tokens.end = index.min(body);
        head
    }
}

/// The names that a list of generic parameters declares, apart from lifetimes.
fn parameters_among(tokens: &Tokens, range: Range<usize>) -> Vec<usize> {
    let mut names = Vec::new();
    let mut index = range.start;
    while index < range.end {
        if tokens.is_name(index) && matches!(tokens.before(index, 1), "<" | "," | "const") {
            names.push(index);
        }
        index = after_generics(tokens, index).max(tokens.after_tree(index));
    }
    names
}

#[cfg(test)]
mod tests {
    use super::ItemKind::*;
    use super::*;

    #[test]
    fn an_item_has_a_kind_a_name_and_an_end() {
        let cases = [
            ("#[inline] pub(crate) const unsafe fn f() -> A<{ 1 }> { 1 }", Function, "f"),
            ("pub extern \"C\" fn f();", Function, "f"),
            ("const A: S = S { a: 1 };", Constant, "A"),
            ("static mut A: u8 = 1;", Constant, "A"),
            ("struct S<T>(T) where T: Copy;", Type, "S"),
            ("union U { a: u8 }", Type, "U"),
            ("use a::{b, c};", Use, ""),
            ("unsafe impl<T> Send for S<T> {}", Impl, ""),
            ("macro_rules! m ( () => {} );", MacroRules, "m"),
            ("crate::a::m!(1);", MacroCall, "m"),
            ("m! { 1 }", MacroCall, "m"),
            ("extern \"C\" { fn f(); }", Other, ""),
            ("extern crate a;", Other, ""),
        ];
        for (text, kind, name) in cases {
            let tokens = Tokens::new(format!("#![allow(unused)] {text} mod last;")).unwrap();
            let items = items_among(&tokens, tokens.indices());
            assert_eq!((items.len(), tokens.text_of(&items[0].tokens)), (2, text));
            assert_eq!(items[0].kind, kind, "{text}");
            assert_eq!(items[0].name.map_or("", |name| tokens.at(name)), name, "{text}");
        }
    }

    #[test]
    fn the_head_of_an_impl_has_parameters_a_trait_and_a_type() {
        let cases = [
            ("impl S {}", "", "", "S"),
            ("impl<'a, T: A<B, C>, const N: u8> X<T> for [T; N] {}", "T N", "X<T>", "[T; N]"),
            ("impl<F: Fn(A, B) -> C, G> S<F> where F: for<'a> X {}", "F G", "", "S<F>"),
        ];
        for (text, parameters, trait_text, type_text) in cases {
            let tokens = Tokens::new(text.to_owned()).unwrap();
            let head = ImplHead::between(&tokens, 0, tokens.len() - 2);
            let names: Vec<&str> = head.parameters.iter().map(|&name| tokens.at(name)).collect();
            assert_eq!(names.join(" "), parameters, "{text}");
            let has_trait = !head.trait_tokens.is_empty();
            assert_eq!(if has_trait { tokens.text_of(&head.trait_tokens) } else { "" }, trait_text);
            assert_eq!(tokens.text_of(&head.type_tokens), type_text);
        }
    }
}
