//! How a Kotlin name is used at one place, and so which declarations it can mean there.

use super::calls::{Parameters, argument_count};
use super::declarations::{Declaration, DeclarationKind};
use super::declarators::{Space, is_keyword};
use super::lexer::{Code, Kind};
use super::unit::Unit;

pub struct Mention {
    pub token: usize,
    /// Whether it follows a value or a type, as in `a.name` and `A::name`.
    pub has_receiver: bool,
    /// Whether it is called, or is referred to with `::`.
    pub is_call: bool,
    /// The number of its arguments, if that is known.
    pub arguments: Option<usize>,
    /// Whether what stands around it allows for a function.
    may_be_function: bool,
}

impl Mention {
    pub fn at(code: &Code, token: usize) -> Self {
        let (before, next) = (code.before(token), code.word(token + 1));
        let follows_name =
            token > 1 && code.is_name(token - 2) && !is_keyword(code.word(token - 2));
        let is_infix = !code.tokens[token].starts_line
            && token > 0
            && (!is_keyword(before) || matches!(before, "this" | "true" | "false" | "null"))
            && (code.tokens[token - 1].kind != Kind::Mark || matches!(before, ")" | "]"))
            && !before.ends_with(['$', '{']);
        let is_call = matches!(next, "(" | "{") || before == "::" || is_infix;
        let is_label = before == "@";
        Self {
            token,
            has_receiver: before == "." || (before == "::" && follows_name),
            is_call,
            arguments: if is_label { None } else { argument_count(code, token) },
            may_be_function: is_call || next == "<" || is_label,
        }
    }

    /// Whether it can mean `declaration`, which is in `code`.
    pub fn fits(&self, declaration: &Declaration, code: &Code) -> bool {
        if self.has_receiver && !declaration.takes_receiver(code) {
            return false;
        }
        declaration.kind != DeclarationKind::Function
            || (self.may_be_function
                && Parameters::of(code, declaration.name_token).accept(self.arguments))
    }

    /// Whether a local function or a method of `unit` that takes its arguments is in sight.
    pub fn fits_local_function(&self, unit: &Unit) -> bool {
        let name = unit.code.word(self.token);
        let functions = unit.locals().declarations(Space::Function, name);
        self.may_be_function
            && unit.locals().hides(Space::Function, name, self.token)
            && functions.iter().any(|&it| Parameters::of(&unit.code, it).accept(self.arguments))
    }
}
