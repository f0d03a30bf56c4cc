//! Reads the imports of a file: its statements, and its calls of `import_module` and `__import__`.

use super::code::Code;
use super::statements::Runs;
use super::tokens::{Kind, Token};

const IMPORTING_FUNCTIONS: [&str; 2] = ["import_module", "__import__"];

/// One thing that is imported. `from a import b, c` has two.
#[derive(Clone, Debug)]
pub struct Import {
    /// The module's dotted name, which starts with dots if it is relative.
    pub module: String,
    /// What `from` takes out of the module. It may be a module too, or `*`.
    pub member: Option<String>,
    /// The name after `as`.
    pub alias: Option<String>,
    /// An index into [`Code::statements`].
    pub statement: usize,
    pub line_number: usize,
    pub runs: Runs,
}

impl Import {
    /// The name that it gives a value to.
    pub fn bound_name(&self) -> &str {
        self.alias.as_deref().or(self.member.as_deref()).unwrap_or(top_level(&self.module))
    }
}

/// The imports that may run.
#[derive(Default)]
pub struct Imports {
    pub named: Vec<Import>,
    /// The line of the first import whose module's name is computed.
    pub computed_at: Option<usize>,
}

impl Imports {
    pub fn of(code: &Code) -> Self {
        let mut imports = Self::default();
        for (index, statement) in code.statements.iter().enumerate() {
            if statement.runs == Runs::Never {
                continue;
            }
            let tokens = code.tokens_of(statement);
            let blank = Import {
                module: String::new(),
                member: None,
                alias: None,
                statement: index,
                line_number: tokens[0].line_number,
                runs: statement.runs,
            };
            if tokens[0].is("import") || tokens[0].is("from") {
                imports.read_statement(tokens, &blank);
            } else {
                imports.read_calls(tokens, &blank);
            }
        }
        imports
    }

    fn read_statement(&mut self, tokens: &[Token], blank: &Import) {
        let Some(keyword) = tokens.iter().position(|token| token.is("import")) else { return };
        for item in tokens[keyword + 1..].split(|token| token.is(",")) {
            let mut halves = item.split(|token| token.is("as")).map(joined);
            let Some(name) = halves.next().filter(|name| !name.is_empty()) else { continue };
            let (module, member) =
                if keyword == 0 { (name, None) } else { (joined(&tokens[1..keyword]), Some(name)) };
            self.named.push(Import { module, member, alias: halves.next(), ..blank.clone() });
        }
    }

    fn read_calls(&mut self, tokens: &[Token], blank: &Import) {
        for (index, token) in tokens.iter().enumerate() {
            let [_, open, argument, after, rest @ ..] = &tokens[index..] else { return };
            let is_importer = IMPORTING_FUNCTIONS.contains(&token.text.as_str());
            let runs_import = token.is("exec") && argument.text.contains("import ");
            if !open.is("(") || !(is_importer || runs_import) {
                continue;
            }
            let name = argument.content().unwrap_or_default();
            let is_literal = is_importer && argument.kind == Kind::Text && !argument.is_formatted();
            // Further arguments may name a package to start from, or modules to take from this one.
            let has_more_names = rest.iter().any(|it| it.kind == Kind::Text);
            if is_literal && (after.is(")") || (after.is(",") && !has_more_names)) {
                let runs = blank.runs.max(Runs::Maybe);
                self.named.push(Import { module: name.to_owned(), runs, ..blank.clone() });
            } else {
                self.computed_at.get_or_insert(token.line_number);
            }
        }
    }
}

/// The text of `tokens`, without spaces or brackets.
fn joined(tokens: &[Token]) -> String {
    tokens.iter().filter(|it| !it.is("(") && !it.is(")")).map(|it| it.text.as_str()).collect()
}

/// The first part of a dotted name.
pub fn top_level(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

/// The full name of a module that is imported from within `package`. There is none if the name is
/// relative and leads out of all packages.
pub fn absolute_name(name: &str, package: &str) -> Option<String> {
    let rest = name.trim_start_matches('.');
    let Some(levels_up) = (name.len() - rest.len()).checked_sub(1) else {
        return Some(name.to_owned());
    };
    let mut parts: Vec<&str> = package.split_terminator('.').collect();
    if levels_up >= parts.len() {
        return None;
    }
    parts.truncate(parts.len() - levels_up);
    parts.extend(rest.split_terminator('.'));
    Some(parts.join("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_import_has_a_module_and_binds_a_name() {
        let cases = [
            ("import a.b as c, d.e", "a.b>c d.e>d", None),
            ("from .. a import (b as c,\n d,)", "..a>c ..a>d", None),
            ("try: from . import*\nexcept E: pass", ".>*", None),
            ("'''\nimport a\n'''\nyield from b", "", None),
            ("if __name__ == '__main__': import a", "", None),
            ("x = __import__('a').b", "a>a", None),
            ("\nimport_module('.' + name, __name__)", "", Some(2)),
            ("exec(f'from .{name} import *')", "", Some(1)),
        ];
        for (source, expected, computed_at) in cases {
            let imports = Imports::of(&Code::new(source.as_bytes(), false));
            let found = imports.named.iter().map(|it| format!("{}>{}", it.module, it.bound_name()));
            assert_eq!(found.collect::<Vec<_>>().join(" "), expected, "{source}");
            assert_eq!(imports.computed_at, computed_at, "{source}");
        }
    }

    #[test]
    fn a_relative_name_starts_from_the_package() {
        let cases = [
            ("a.b", "", Some("a.b")),
            (".", "p.q", Some("p.q")),
            ("..a.b", "p.q", Some("p.a.b")),
            ("..a", "p", None),
            (".a", "", None),
        ];
        for (name, package, expected) in cases {
            assert_eq!(absolute_name(name, package).as_deref(), expected, "{name} in {package}");
        }
    }
}
