//! Finds the names in a declaration that mean one of its own variables, parameters or members.
//!
//! Without types, `a * b` may be a product or a pointer. Only the patterns that can be nothing but
//! declarations are recognised, since a name that is wrongly taken for local loses its header.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::code::{Code, is_closing, is_opening};
use super::words::{BUILT_IN_TYPES, SPECIFIERS};

pub struct LocalFinder<'c, 'a> {
    pub code: &'c Code<'a>,
    /// The names of all classes and aliases.
    pub types: HashSet<&'a str>,
    /// The names of the macros that may be something other than a type.
    pub macros: HashSet<&'a str>,
}

/// A pair of brackets that is open.
struct Bracket<'a> {
    /// The conditional branch that it lies in. Declarations in other branches may not be compiled.
    branch: Option<usize>,
    /// The names that have been declared in it.
    names: Vec<&'a str>,
    /// The position of the first variable of the current statement, for as long as a comma is
    /// certain to lead to another.
    first_variable: Option<usize>,
}

/// The brackets that are open, and the names that are declared in them.
#[derive(Default)]
struct Scopes<'a> {
    brackets: Vec<Bracket<'a>>,
    /// How many times each name is declared.
    counts: HashMap<&'a str, usize>,
}

impl<'a> Scopes<'a> {
    /// Declares `name` in the bracket at `depth`, if that is still open.
    fn declare(&mut self, depth: usize, name: &'a str) {
        if let Some(bracket) = self.brackets.get_mut(depth) {
            bracket.names.push(name);
            *self.counts.entry(name).or_default() += 1;
        }
    }

    /// Opens a bracket in which `names` are declared from the start.
    fn open(&mut self, branch: Option<usize>, names: Vec<&'a str>) {
        self.brackets.push(Bracket { branch, names: Vec::new(), first_variable: None });
        for name in names {
            self.declare(self.brackets.len() - 1, name);
        }
    }

    /// Closes the innermost bracket, and returns its names.
    fn close(&mut self) -> Vec<&'a str> {
        let names = self.brackets.pop().map(|bracket| bracket.names).unwrap_or_default();
        for name in &names {
            *self.counts.entry(name).or_default() -= 1;
        }
        names
    }

    fn has(&self, name: &str) -> bool {
        self.counts.get(name).is_some_and(|&count| count > 0)
    }
}

impl<'a> LocalFinder<'_, 'a> {
    /// The positions in `range` of the names that are declared inside its brackets.
    pub fn local_names(&self, range: Range<usize>) -> HashSet<usize> {
        let code = self.code;
        let mut locals = HashSet::new();
        let mut scopes = Scopes::default();
        // Maps the position of each name that is about to be declared to the depth of its bracket.
        let mut upcoming = HashMap::new();
        // Maps the position of a body's brace to its function's parameters or its loop's variables.
        let mut names_of_body = HashMap::new();
        for position in range {
            let text = code.text(position);
            let branch = code.places[position].branch;
            if let Some((depth, bracket)) = scopes.brackets.iter_mut().enumerate().next_back()
                && bracket.branch == branch
            {
                for name in self.names_declared_from(position, bracket) {
                    upcoming.insert(name, depth);
                }
            }
            if let Some(depth) = upcoming.remove(&position) {
                scopes.declare(depth, text);
            }

            if is_opening(text) {
                scopes.open(branch, names_of_body.remove(&position).unwrap_or_default());
            } else if is_closing(text) {
                let names = scopes.close();
                if text == ")"
                    && let Some(body) = self.body_after(position)
                {
                    names_of_body.insert(body, names);
                }
            } else if scopes.has(text) && self.may_be_variable(position) {
                locals.insert(position);
            }
        }
        locals
    }

    /// Whether the name at `position` is looked up in a way that finds variables.
    fn may_be_variable(&self, position: usize) -> bool {
        let before = self.code.text_before(position, 1);
        self.code.text(position + 1) != "::"
            && !matches!(before, "::" | "struct" | "class" | "union" | "enum")
    }

    /// The position of the brace that opens the body which follows the `)` at `position`.
    fn body_after(&self, position: usize) -> Option<usize> {
        let mut next = position + 1;
        while self.code.is_word(next) || matches!(self.code.text(next), "->" | "::") {
            next += 1;
        }
        if self.code.text(next) == "{" { Some(next) } else { None }
    }

    /// The positions of the names that a declaration declares, if one starts at `position`.
    fn names_declared_from(&self, position: usize, bracket: &mut Bracket) -> Vec<usize> {
        let code = self.code;
        let before = code.text_before(position, 1);
        // After a `<`, a comma may part template arguments.
        let may_be_in_template =
            before == "<" && bracket.first_variable.is_none_or(|first| first < position);
        if matches!(before, ";" | "}" | ":") || may_be_in_template {
            bracket.first_variable = None;
        }
        if before == "," && bracket.first_variable.is_some_and(|first| first < position) {
            return self.declarator_at(self.skip_pointers(position)).into_iter().collect();
        }
        let follows_label = before == ":"
            && matches!(code.text_before(position, 2), "public" | "private" | "protected");
        let starts_statement = follows_label
            || matches!(before, ";" | "{" | "}")
            || (before == "(" && code.text_before(position, 2) == "for");
        if !starts_statement && !matches!(before, "(" | "," | ")") {
            return Vec::new();
        }
        let Some(name) = self.skip_type(position) else { return Vec::new() };
        if code.text(name) == "[" && code.contains(position..name, "auto") {
            return (name..code.skip(name)).filter(|&binding| code.is_name(binding)).collect();
        }
        // In a list, `a < b, c > f(x)` may be two comparisons.
        let may_be_call = code.text(name + 1) == "(" && (before == "(" || before == ",");
        if may_be_call || self.declarator_at(name).is_none() {
            return Vec::new();
        }
        if starts_statement {
            bracket.first_variable = Some(name);
        }
        vec![name]
    }

    /// `position`, if the name there is followed by something that can follow a declared name.
    fn declarator_at(&self, position: usize) -> Option<usize> {
        let next = self.code.text(position + 1);
        let is_declarator = matches!(next, "=" | ";" | "," | "(" | "{" | "[" | ")" | ":");
        if is_declarator && self.code.is_name(position) { Some(position) } else { None }
    }

    /// The position after the type that starts at `start`, if one does.
    fn skip_type(&self, start: usize) -> Option<usize> {
        let code = self.code;
        let mut position = start;
        let mut is_built_in = false;
        while SPECIFIERS.contains(code.text(position))
            || BUILT_IN_TYPES.contains(code.text(position))
        {
            is_built_in |= BUILT_IN_TYPES.contains(code.text(position));
            position += 1;
        }
        if is_built_in {
            return Some(self.skip_pointers(position));
        }
        // Unless the name is certain to be a type, a `*` or `&` after it may be an operator.
        let has_specifier = position > start;
        let mut is_certain;
        loop {
            if !code.is_name(position) || self.macros.contains(code.text(position)) {
                return None;
            }
            let name = code.text(position);
            is_certain = has_specifier || self.types.contains(name) || name == "vector";
            position += 1;
            if code.text(position) == "<" {
                let end = code.skip_template_arguments(position)?;
                if ["&&", "||", "?", "and", "or", "<<"]
                    .iter()
                    .any(|it| code.contains(position..end, it))
                {
                    return None;
                }
                position = end;
            }
            if code.text(position) != "::" {
                break;
            }
            position += 1;
        }
        Some(if is_certain { self.skip_pointers(position) } else { position })
    }

    fn skip_pointers(&self, mut position: usize) -> usize {
        while matches!(self.code.text(position), "*" | "&" | "&&" | "const") {
            position += 1;
        }
        position
    }
}
