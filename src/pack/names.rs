//! Names that the format allows.

use std::collections::HashSet;

/// This leaves room for a number and an extension, within the format's 255 characters.
const MAX_LENGTH: usize = 200;
/// A case with one of these names would share its settings file with its group.
const RESERVED: [&str; 2] = ["test_group", "testdata"];

/// `name` with a dash for each slash, and `_` for each other character that is not allowed.
pub fn legal(name: &str) -> String {
    let mut legal = String::new();
    for character in name.chars().take(MAX_LENGTH) {
        legal.push(match character {
            '/' | '-' if !legal.is_empty() => '-',
            '.' if !legal.is_empty() => '.',
            _ if character.is_ascii_alphanumeric() => character,
            _ => '_',
        });
    }
    if legal.is_empty() { "_".to_owned() } else { legal }
}

/// Whether each part of a path with slashes is allowed.
pub fn is_legal_path(path: &str) -> bool {
    path.split('/').all(|part| legal(part) == part)
}

/// A legal form of `name` that is not among the `taken` ones, which it then joins.
pub fn unused(name: &str, taken: &mut HashSet<String>) -> String {
    let name = legal(name);
    let mut candidate = name.clone();
    let mut number = 1;
    while !taken.insert(candidate.to_lowercase()) {
        number += 1;
        candidate = format!("{number}-{name}");
    }
    candidate
}

/// Legal and distinct forms of `names` that sort in the order in which they are given. They get
/// numbers in front only if they need them.
pub fn in_order(names: &[&str]) -> Vec<String> {
    let names: Vec<String> = names.iter().map(|name| legal(name)).collect();
    let distinct: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let is_usable = distinct.len() == names.len()
        && RESERVED.iter().all(|name| !distinct.contains(*name))
        && names.is_sorted()
        // Some tools sort the names of files, and not those of cases.
        && names.iter().map(|name| format!("{name}.in")).is_sorted()
        && names.iter().map(|name| format!("{name}.ans")).is_sorted();
    if is_usable {
        return names;
    }
    let width = names.len().to_string().len();
    let mut numbered = Vec::new();
    for (number, name) in (1_usize..).zip(names) {
        let rest = if name.parse() == Ok(number) { String::new() } else { format!("-{name}") };
        numbered.push(format!("{number:0width$}{rest}"));
    }
    numbered
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_get_numbers_only_where_they_would_not_keep_their_order() {
        let table = [
            ("a b/c", "a b-c"),
            ("b a", "1-b 2-a"),
            ("a a-1", "1-a 2-a-1"),
            ("A a", "1-A 2-a"),
            ("é ü", "1-_ 2-_"),
            ("-x test_group", "1-_x 2-test_group"),
            ("1 2 3 4 5 6 7 8 9 10", "01 02 03 04 05 06 07 08 09 10"),
        ];
        for (names, expected) in table {
            assert_eq!(in_order(&Vec::from_iter(names.split(' '))).join(" "), expected);
        }
    }
}
