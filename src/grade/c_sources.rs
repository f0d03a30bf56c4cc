//! What the text of a C or C++ file says about the other files that it needs.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?m)^\s*#\s*include\s*"([^"]+)""#));
/// A name, its parameters and an opening brace, from a line that is not indented.
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^\w[^;(){}\n]*\b(\w+)\s*\([^;{}]*\)[\w\s]*\{"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The paths that `code` includes in quotes.
pub fn includes(code: &str) -> Vec<&str> {
    first_groups(&INCLUDE, code).collect()
}

/// The names of the functions that `code` seems to define.
pub fn defined_functions(code: &str) -> BTreeSet<&str> {
    first_groups(&DEFINITION, code).collect()
}

/// Whether `user` has the name of a function that it does not define, and that `provider` does.
pub fn calls_into(user: &str, provider: &str) -> bool {
    let words: BTreeSet<&str> = user.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    let own = defined_functions(user);
    defined_functions(provider).difference(&own).any(|name| words.contains(name))
}

fn first_groups<'a>(regex: &Regex, code: &'a str) -> impl Iterator<Item = &'a str> {
    regex.captures_iter(code).filter_map(|found| Some(found.get(1)?.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_is_told_from_a_declaration_and_from_a_statement() {
        let code = "#include \"a.h\"\n#include <b.h>\nint add(int, int);\nlong *twice(int a)\n{\n  \
                    if (a) { return 0; }\n}\nint List::size() const { return 0; }";
        assert_eq!(includes(code), ["a.h"]);
        assert_eq!(defined_functions(code), BTreeSet::from(["twice", "size"]));
        assert!(calls_into(code, "int add(int a, int b) { return a + b; }"));
        assert!(!calls_into(code, "int other() { return 1; }\nlong *twice(int a) { return 0; }"));
    }
}
