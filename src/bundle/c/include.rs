//! Reads an `#include`.

use super::scan::Line;

/// The argument of an `#include`.
pub struct Include<'a> {
    /// The text between the quotes or the angle brackets.
    pub name: &'a str,
    pub is_quoted: bool,
}

impl<'a> Include<'a> {
    /// What `line` includes, if it is an `#include` that spells out a name.
    pub fn of_line(line: &'a Line) -> Option<Self> {
        let directive = line.directive()?;
        if directive.name != "include" {
            return None;
        }
        Self::parse(directive.argument)
    }

    /// Reads `"name"` or `<name>`. The name of a macro is neither, and is not followed.
    pub fn parse(argument: &'a str) -> Option<Self> {
        if let Some(rest) = argument.strip_prefix('"') {
            let (name, _) = rest.split_once('"')?;
            return Some(Self { name, is_quoted: true });
        }
        let (name, _) = argument.strip_prefix('<')?.split_once('>')?;
        Some(Self { name, is_quoted: false })
    }
}
