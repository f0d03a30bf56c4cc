//! Named values that a package fills into its own files.

use std::collections::BTreeMap;

/// What each `{{name}}` in a file stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Constants(BTreeMap<String, String>);

impl Constants {
    pub fn insert(&mut self, name: String, value: String) {
        self.0.insert(name, value);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `text` with each constant's `{{name}}` replaced by its value. Other braces are left alone.
    pub fn substitute(&self, text: &[u8]) -> Vec<u8> {
        let mut result = Vec::new();
        let mut rest = text;
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            result.extend(&rest[..start]);
            if let Some((value, after)) = self.value_at(&rest[start + 2..]) {
                result.extend(value.as_bytes());
                rest = after;
            } else {
                // The second brace may yet open a constant, as it does in `{{{name}}}`.
                result.push(b'{');
                rest = &rest[start + 1..];
            }
        }
        result.extend(rest);
        result
    }

    /// If `text` starts with `name}}` for some constant, its value and the text that follows.
    fn value_at<'t>(&self, text: &'t [u8]) -> Option<(&str, &'t [u8])> {
        let length = text.iter().take_while(|&&byte| is_part_of_name(byte)).count();
        let after = text[length..].strip_prefix(b"}}")?;
        let name = str::from_utf8(&text[..length]).ok()?;
        Some((self.0.get(name)?, after))
    }
}

fn is_part_of_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_in_double_braces_are_replaced() {
        let mut constants = Constants::default();
        constants.insert("max_n".to_owned(), "100".to_owned());
        let table = [
            ("n <= {{max_n}};", "n <= 100;"),
            ("int a[] = {{{max_n}}};", "int a[] = {100};"),
            ("{{1, 2}} {{other}} {{max_n} {{", "{{1, 2}} {{other}} {{max_n} {{"),
        ];
        for (text, expected) in table {
            assert_eq!(constants.substitute(text.as_bytes()), expected.as_bytes(), "{text}");
        }
    }
}
