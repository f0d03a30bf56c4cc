//! Chooses the new names, and writes them in. The names that are used most get the shortest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::declarations::Declarations;
use super::methods::private_members;
use super::uses::{Use, Uses};
use crate::bundle::rust::syntax::{Edits, Kind, SyntaxError, Tokens, is_keyword};

const LOWER_CASE: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER_CASE: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The text of `tokens` with shorter names, apart from those in `names_to_keep`. The time is linear
/// in the text, apart from sorting the names.
pub fn shorten_names(
    tokens: &Tokens,
    names_to_keep: &HashSet<&str>,
) -> Result<String, SyntaxError> {
    let declarations = Declarations::of(tokens, &tokens.parse_file()?);
    let uses = Uses::of(tokens, &declarations);
    let members = private_members(tokens, &declarations, &uses);

    let mut occurrences: BTreeMap<&str, Vec<Range<usize>>> = BTreeMap::new();
    let mut remaining_words = HashSet::new();
    for index in tokens.indices().filter(|&index| tokens.is(index, Kind::Word)) {
        let word = tokens.name(index);
        let is_declared = match uses.by_token[index] {
            Use::Name => declarations.has(word),
            Use::Member => members.contains(word),
            Use::Unrelated | Use::Pinned => false,
        };
        let must_stay = uses.pinned.contains(word) || names_to_keep.contains(word);
        // A leading `_` tells the compiler that a name is unused on purpose.
        if is_declared && !must_stay && !word.starts_with('_') && word.len() > 1 {
            occurrences.entry(word).or_default().push(tokens.bytes(index));
        } else {
            remaining_words.insert(word);
        }
    }
    for capture in &uses.captures {
        if let Some(places) = occurrences.get_mut(&tokens.text[capture.clone()]) {
            places.push(capture.clone());
        }
    }
    remaining_words.extend(uses.pinned.iter().map(String::as_str));

    let mut by_frequency = Vec::from_iter(occurrences);
    by_frequency.sort_by_key(|(_, places)| Reverse(places.len()));
    let mut lower_names = ShortNames::new(LOWER_CASE, &remaining_words);
    let mut upper_names = ShortNames::new(UPPER_CASE, &remaining_words);
    let mut edits = Edits::new(tokens);
    for (name, places) in by_frequency {
        let is_upper = name.starts_with(char::is_uppercase);
        let short = if is_upper { upper_names.take() } else { lower_names.take() };
        for bytes in places {
            edits.replace(bytes, &short);
        }
    }
    Ok(edits.apply())
}

/// Hands out names in order of length. Each keeps to one case, so that it draws no warning.
struct ShortNames<'a> {
    letters: &'static str,
    taken: &'a HashSet<&'a str>,
    count: usize,
}

impl<'a> ShortNames<'a> {
    fn new(letters: &'static str, taken: &'a HashSet<&'a str>) -> Self {
        Self { letters, taken, count: 0 }
    }

    fn take(&mut self) -> String {
        loop {
            self.count += 1;
            let name = self.name_number(self.count);
            if !self.taken.contains(name.as_str()) && !is_keyword(&name) && name != "gen" {
                return name;
            }
        }
    }

    /// The name that a spreadsheet has for the column of this number, which is counted from 1.
    fn name_number(&self, mut number: usize) -> String {
        let mut name = String::new();
        while number > 0 {
            let letter = (number - 1) % self.letters.len();
            name.insert_str(0, &self.letters[letter..=letter]);
            number = (number - 1) / self.letters.len();
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortened(text: &str) -> String {
        shorten_names(&Tokens::new(text.to_owned()).unwrap(), &HashSet::from(["kept"])).unwrap()
    }

    #[test]
    fn declared_names_are_replaced_and_the_commonest_comes_first() {
        let cases = [
            (
                "fn main() { let one = 1; let two = one + one; }",
                "fn main() { let a = 1; let b = a + a; }",
            ),
            ("fn run(a: u8, kept: u8, _idle: u8) {}", "fn b(a: u8, kept: u8, _idle: u8) {}"),
            (
                "struct Pile { len: u8 } fn f(len: u8) { Pile { len }.len; v.len(); }",
                "struct A { a: u8 } fn f(a: u8) { A { a }.a; v.len(); }",
            ),
            (
                "mod tools { pub fn swap() {} } fn f() { tools::swap(); std::mem::swap(); }",
                "mod b { pub fn a() {} } fn f() { b::a(); std::mem::swap(); }",
            ),
            (
                "impl S { fn step(&self) { self.step(); S::step(); self.len(); v.len() } fn len() {} }",
                "impl S { fn a(&self) { self.a(); S::a(); self.len(); v.len() } fn len() {} }",
            ),
            (
                "#[inline] fn f(inline: u8) { assert!(inline > 0, \"{:?}\", inline) }",
                "#[inline] fn f(a: u8) { assert!(a > 0, \"{:?}\", a) }",
            ),
            (
                "fn f(row: u8, out: W) { print!(\"row {row:>3} {} {MAX}\"); write!(out, \"{row}\") }",
                "fn f(a: u8, b: W) { print!(\"row {a:>3} {} {MAX}\"); write!(b, \"{a}\") }",
            ),
            (
                "use x::*; const ONE: u8 = 1; fn f() { print!(\"{A}\") }",
                "use x::*; const B: u8 = 1; fn f() { print!(\"{A}\") }",
            ),
            (
                "#[derive(Debug)] struct Point { row: u8 } fn f() { panic!(\"{:?}\", 1) }",
                "#[derive(Debug)] struct A { a: u8 } fn f() { panic!(\"{:?}\", 1) }",
            ),
        ];
        for (text, expected) in cases {
            assert_eq!(shortened(text), expected);
        }
    }

    #[test]
    fn a_name_stays_if_it_may_mean_something_else_or_be_seen() {
        let cases = [
            "use std::mem::swap; fn f(swap: u8) {}",
            "use std::io::{self}; mod io { fn read() {} } fn f() { io::read() }",
            "use std::cmp::*; fn f(max: u8) { max(1, 2); }",
            "fn f(drop: u8) {}",
            "fn f(start: u8) { (1..2).start; }",
            "fn f(width: u8) { print!(\"{:width$}\", 1) }",
            "fn f(text: u8) { print!(\"{{text}} {text}\") }",
            "fn f(text: u8) { print!(\"{}\", \"{text}\") }",
            "use x::*; mod m { const TAU: u8 = 6; } fn f() { print!(\"{TAU}\") }",
            "fn f(text: u8) { log!(print!(\"{text}\")) }",
            "macro_rules! print { ($t:tt) => {} } fn f(text: u8) { print!(\"{text}\") }",
            "fn f(name: u8) { stringify!(name); }",
            "fn f(vec: u8) { vec![]; }",
            "#[derive(Debug)] struct Point { row: u8 } fn f() { print!(\"{:?}\", 1) }",
            "#[derive(Debug)] struct Point; fn f() { Debug::fmt(&Point, f) }",
            "impl S { fn max(&self) {} fn f(self) { self.max() } }",
            "mod a { struct S; impl S { fn clone() {} } } struct S; fn f() { S::clone() }",
            "struct Item; fn f() -> impl Iterator<Item = u8> {}",
            "trait T { fn pow(self); } impl T for u8 { fn pow(self) { self.pow() } }",
            "#[no_mangle] fn entry() {} extern \"C\" { fn puts(); } fn f(puts: u8) {}",
            "extern crate alloc; mod m { mod alloc {} }",
            "enum E { File } struct File;",
            "macro_rules! m { () => { fn size() {} } } fn f(size: u8) {}",
        ];
        for text in cases {
            assert_eq!(shortened(text), text);
        }
    }
}
