//! Guesses whether loading a module changes anything outside it, as `sys.setrecursionlimit` does.
//!
//! What runs at loading is the top level, the bodies of classes, and each function of the module
//! that such code mentions. Functions are told apart by their names alone. In doubt a module has
//! effects, since keeping it costs only bytes.

use std::collections::{HashMap, HashSet};

use super::code::Code;
use super::imports::{Import, Imports, top_level};
use super::standard::{is_pure, is_standard};
use super::statements::{Runs, Statement};
use super::tokens::{Kind, Token};

/// The built-in functions that reach outside the module that calls them.
const BUILTINS_WITH_EFFECTS: [&str; 10] =
    ["__import__", "delattr", "eval", "exec", "exit", "input", "open", "print", "quit", "setattr"];
/// The functions that change a setting of the interpreter, however a module has come by them.
const SETTERS: [&str; 5] =
    ["set_int_max_str_digits", "set_param", "setrecursionlimit", "setrlimit", "stack_size"];
/// The keywords and the common built-in functions that may stand harmlessly before a `(`.
const HARMLESS_BEFORE_BRACKET: &str = "abs all and any assert bin bool bytearray bytes chr complex \
    dict divmod elif else enumerate filter float for frozenset if in int is isinstance iter len \
    list map max min next not object or ord pow property range return reversed round set sorted \
    str sum super tuple type while yield zip";
/// Stands for all special methods, such as `__init__`, which run without being named.
const SPECIAL_METHODS: &str = "__*__";

/// Whether loading the module with this `code` and these `imports` seems to have effects.
pub fn has_effects(code: &Code, imports: &Imports) -> bool {
    let names = Names::of(code, imports);
    statements_run_at_loading(code).into_iter().any(|statement| {
        let tokens = code.tokens_of(statement);
        if tokens[0].is("import") || tokens[0].is("from") {
            // The modules that the top level imports are judged on their own.
            return statement.runs == Runs::InDefinition && !is_standard(&tokens[1].text);
        }
        names.show_effect(tokens, statement.runs)
    })
}

fn statements_run_at_loading(code: &Code) -> Vec<&Statement> {
    let mut running = Vec::new();
    let mut waiting_for_name: HashMap<&str, Vec<&Statement>> = HashMap::new();
    let mut classes = HashSet::new();
    for statement in code.statements.iter().filter(|it| it.runs != Runs::Never) {
        if let [keyword, name, ..] = code.tokens_of(statement)
            && keyword.is("class")
        {
            classes.insert(name.text.as_str());
        }
        match name_that_runs(code, statement) {
            Some(name) => waiting_for_name.entry(name).or_default().push(statement),
            None => running.push(statement),
        }
    }
    let mut next = 0;
    while let Some(&statement) = running.get(next) {
        next += 1;
        let tokens = without_defined_name(code.tokens_of(statement));
        for (index, token) in tokens.iter().enumerate() {
            let name = token.text.as_str();
            running.extend(waiting_for_name.remove(name).unwrap_or_default());
            if classes.contains(name) && makes_instance(tokens, index) {
                running.extend(waiting_for_name.remove(SPECIAL_METHODS).unwrap_or_default());
            }
        }
    }
    running
}

/// The name that has to be used for `statement` to do anything. That is the name of the function
/// around it, or else the name that it gives to a lambda or to another name.
fn name_that_runs<'a>(code: &'a Code, statement: &Statement) -> Option<&'a str> {
    let mut headers = code.headers_around(statement).map(|header| code.tokens_of(header));
    match headers.find_map(function_name) {
        // Python calls this one whenever a class is derived.
        Some("__init_subclass__") => None,
        Some(name) if name.starts_with("__") && name.ends_with("__") => Some(SPECIAL_METHODS),
        Some(name) => Some(name),
        None => match code.tokens_of(statement) {
            [name, equals, value @ ..] if equals.is("=") && does_nothing_yet(value) => {
                Some(&name.text)
            }
            _ => None,
        },
    }
}

fn does_nothing_yet(value: &[Token]) -> bool {
    is_dotted_name(value) || value.first().is_some_and(|first| first.is("lambda"))
}

fn is_dotted_name(tokens: &[Token]) -> bool {
    !tokens.is_empty() && tokens.iter().all(|token| token.kind == Kind::Name || token.is("."))
}

fn function_name(header: &[Token]) -> Option<&str> {
    let keyword = header.iter().take(2).position(|token| token.is("def"))?;
    Some(&header.get(keyword + 1)?.text)
}

/// The tokens of a statement, apart from a `def name` or a `class Name` at its start.
fn without_defined_name(tokens: &[Token]) -> &[Token] {
    match tokens.iter().take(2).position(|token| token.is("def") || token.is("class")) {
        Some(keyword) => tokens.get(keyword + 2..).unwrap_or_default(),
        None => tokens,
    }
}

/// Whether the class that is named at `index` is called, is a decorator or is a metaclass.
fn makes_instance(tokens: &[Token], index: usize) -> bool {
    is_called(&tokens[index..]) || tokens[0].is("@") || tokens.iter().any(|it| it.is("metaclass"))
}

/// Whether `tokens` start with a call such as `a(` or `a.b.c(`.
fn is_called(tokens: &[Token]) -> bool {
    let mut after_name = &tokens[1..];
    while let [dot, _, rest @ ..] = after_name
        && dot.is(".")
    {
        after_name = rest;
    }
    after_name.first().is_some_and(|token| token.is("("))
}

/// What the names of one module stand for.
#[derive(Default)]
struct Names<'a> {
    /// The import that gives each name its value, directly or as in `write = sys.stdout.write`.
    imported: HashMap<&'a str, &'a Import>,
    /// The names of its functions and classes.
    defined: HashSet<&'a str>,
    /// Whether a star import may have brought in functions that have effects.
    has_unknown_names: bool,
}

impl<'a> Names<'a> {
    fn of(code: &'a Code, imports: &'a Imports) -> Self {
        let mut names = Self::default();
        for import in &imports.named {
            if import.bound_name() == "*" {
                names.has_unknown_names |= !is_pure(&import.module);
            } else {
                names.imported.insert(import.bound_name(), import);
            }
        }
        for tokens in code.live_statements() {
            names.defined.extend(function_name(tokens));
            let [first, second, value @ ..] = tokens else { continue };
            if first.is("class") {
                names.defined.insert(&second.text);
            } else if second.is("=")
                && is_dotted_name(value)
                && let Some(&import) = names.imported.get(value[0].text.as_str())
            {
                names.imported.insert(&first.text, import);
            }
        }
        names
    }

    /// Whether the statement with these tokens seems to have an effect if it runs.
    fn show_effect(&self, statement: &[Token], runs: Runs) -> bool {
        let tokens = without_defined_name(statement);
        let may_register = statement[0].is("@") || statement[0].is("class");
        for (index, token) in tokens.iter().enumerate() {
            if SETTERS.contains(&token.text.as_str()) {
                return true;
            }
            if token.kind != Kind::Name || (index > 0 && tokens[index - 1].is(".")) {
                continue;
            }
            let has_effect = match self.imported.get(token.text.as_str()) {
                // A decorator or a base class of the user's may keep a register.
                Some(import) if may_register => !is_standard(&import.module),
                Some(import) => changes_import(import, tokens, index, runs),
                None => is_called(&tokens[index..]) && self.is_outside_function(&tokens[index..]),
            };
            if has_effect {
                return true;
            }
        }
        false
    }

    /// Whether `call` starts with a function that may have effects, though no import names it.
    fn is_outside_function(&self, call: &[Token]) -> bool {
        let name = call[0].text.as_str();
        if self.defined.contains(name) {
            return false;
        }
        let is_harmless = HARMLESS_BEFORE_BRACKET.split(' ').any(|harmless| harmless == name);
        BUILTINS_WITH_EFFECTS.contains(&name) || (self.has_unknown_names && !is_harmless)
    }
}

/// Whether the name at `index` of a statement, which comes from `import`, is used in a way that may
/// change something.
fn changes_import(import: &Import, tokens: &[Token], index: usize, runs: Runs) -> bool {
    let next = tokens.get(index + 1).map_or("", |token| token.text.as_str());
    if next == "=" {
        return false;
    }
    let is_target = tokens[0].is("del")
        || (tokens[index].nesting == 0 && tokens[index..].iter().any(is_outer_equals_sign));
    if is_target && (next == "." || next == "[") && !tokens[tokens.len() - 1].is(":") {
        return true;
    }
    if is_pure(&import.module) {
        // A call that is a whole statement, as `Sequence.register(Row)` is, is made for its effect.
        return index == 0 && runs != Runs::InDefinition;
    }
    let hands_module_on = next != "." && tokens[index].is(top_level(&import.module));
    index == 0 || is_called(&tokens[index..]) || (hands_module_on && import.member.is_none())
}

fn is_outer_equals_sign(token: &Token) -> bool {
    token.nesting == 0 && token.is("=")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seems_to_have_effects(source: &str) -> bool {
        let code = Code::new(source.as_bytes(), false);
        has_effects(&code, &Imports::of(&code))
    }

    #[test]
    fn an_effect_is_seen_wherever_loading_runs_it() {
        let sources = [
            "import sys\nsys.setrecursionlimit(9999)",
            "import sys\n_ = sys.setrecursionlimit(9999)",
            "import gc\ndef _setup(): gc.disable()\n_setup()",
            "def a(): b()\ndef b():\n  import gc\n  gc.disable()\nDONE = a()",
            "import gc\ndef a(): gc.disable()\nb = a\nb()",
            "import gc\nsetup = lambda: gc.disable()\nsetup()",
            "import gc\noff = gc.disable\n_ = off()",
            "import gc\nclass A:\n  gc.disable()",
            "import gc\nclass A:\n  def __init__(self): gc.disable()\nONE = A()",
            "import gc\ndef a(f): gc.disable()\n@a\ndef b(): pass",
            "import gc\ndef a(b=gc.disable()): pass",
            "import gc\nif gc.disable(): pass",
            "from gc import *\ndisable()",
            "_ = __import__('gc').disable()",
            "import sys\nout = sys.stdout = None",
            "import sys\ndef patch(module): module.stdout = None\npatch(sys)",
            "import math\ndef a(): math.pi = 3\na()",
            "N = int(input())",
            "from .util import setup\nDONE = setup()",
            "def a(): from . import deep\na()",
            "from .util import register\n@register\ndef a(): pass",
            "from collections.abc import Sequence\nSequence.register(range)",
        ];
        for source in sources {
            assert!(seems_to_have_effects(source), "{source}");
        }
    }

    #[test]
    fn definitions_and_computations_have_no_effects() {
        let sources = [
            "import sys\ndef setup(): sys.setrecursionlimit(9999)",
            "import sys\ninput = sys.stdin.readline\nread = lambda: int(input())\nBIG = sys.maxsize",
            "import math, typing\nROOT = math.sqrt(2)\nT = typing.TypeVar('T')",
            "from heapq import heappush\ndef a(h): heappush(h, 1)\nHEAP = []\na(HEAP)",
            "class A:\n  def __init__(self): print()\nclass B(A): pass",
            "def show(): print()\ndisplay = show",
            "from functools import cache\n@cache\ndef a(): print()",
            "from .util import *\nTABLE = list(range(9))",
            "import sys\nif sys.maxsize == 1: A = 1",
            "if __name__ == '__main__': print()",
        ];
        for source in sources {
            assert!(!seems_to_have_effects(source), "{source}");
        }
    }
}
