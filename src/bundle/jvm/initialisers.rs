//! Warns of the Kotlin properties whose values depend on when they are set.
//!
//! A file's properties get their values when the file is first used. The export is one file, so
//! there they all get them before `main`. That shows only if an initialiser reads, prints, or
//! touches a property of another file that can change or is not set yet.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::place::Place;
use crate::language::jvm::{
    Code, DeclarationId, DeclarationKind, SOLUTION, UnitId, Usage, declarations_of, is_among,
    starts_kotlin_statement,
};

/// How the names of the functions start that read, print or look at the clock.
const EFFECTS: [&str; 8] =
    ["read", "next", "lineSequence", "print", "write", "exitProcess", "nanoTime", "currentTime"];

/// `order` is that of the files in the export.
pub fn warnings(usage: &Usage, order: &[UnitId]) -> Vec<String> {
    let mut warnings = Vec::new();
    for &library in order.iter().filter(|&&unit| unit != SOLUTION) {
        for index in 0..usage.lookup.unit(library).declarations.len() {
            warnings.extend(warning(usage, order, (library, index)));
        }
    }
    warnings
}

fn warning(usage: &Usage, order: &[UnitId], id: DeclarationId) -> Option<String> {
    let tokens = initialiser(usage, id)?;
    let own = Place::of(usage, id);
    if !usage.used.contains_key(&id) {
        let code = &usage.lookup.path.units[id.0].code;
        let token = tokens.into_iter().find(|&token| has_effect(code, token))?;
        return Some(format!(
            "{}: the export leaves out `{}`, which nothing uses, and so does not call `{}` for it; \
             move that call to a function",
            own.location(usage),
            own.word(usage),
            Place { unit: id.0, token }.word(usage)
        ));
    }
    let cause = Search::new(usage, order, id).run(tokens)?;
    Some(format!(
        "{}: the export sets `{}` before `main`, and not when its file is first used, which may \
         matter since it uses `{}` at {}; set it with `by lazy` or in a function",
        own.location(usage),
        own.word(usage),
        cause.word(usage),
        cause.location(usage)
    ))
}

/// The tokens that give a property its value together with its file, if there are any.
fn initialiser(usage: &Usage, id: DeclarationId) -> Option<Range<usize>> {
    let (unit, property) = (usage.lookup.unit(id.0), usage.lookup.declaration(id));
    let code = &unit.code;
    if property.kind != DeclarationKind::Property || property.modifier(code, "const").is_some() {
        return None;
    }
    let rest = code.siblings(property.name_token + 1).take_while(|it| property.tokens.contains(it));
    let mut marks = rest.filter(|&token| is_among(code.word(token), "= by get set"));
    let mark = marks.next()?;
    let is_deferred = matches!(code.word(mark), "get" | "set")
        || matches!(code.word(mark + 1), "lazy" | "{" | "fun");
    if is_deferred { None } else { Some(mark + 1..property.tokens.end) }
}

fn has_effect(code: &Code, token: usize) -> bool {
    let word = code.word(token);
    code.word(token + 1) == "("
        && code.before(token) != "fun"
        && word != "reader"
        && word != "writer"
        && EFFECTS.iter().any(|start| word.starts_with(start))
}

/// Some tokens of a top-level declaration.
struct Stretch {
    declaration: DeclarationId,
    tokens: Range<usize>,
}

/// A search of the code that an initialiser may run.
struct Search<'a> {
    usage: &'a Usage,
    order: &'a [UnitId],
    property: DeclarationId,
    reached: BTreeSet<DeclarationId>,
    unread: Vec<Stretch>,
    /// The methods of the classes that were reached, with their names. Each runs only if it is named.
    methods: Vec<(String, Stretch)>,
    words: HashSet<String>,
}

impl<'a> Search<'a> {
    fn new(usage: &'a Usage, order: &'a [UnitId], property: DeclarationId) -> Self {
        Self {
            usage,
            order,
            property,
            reached: BTreeSet::from([property]),
            unread: Vec::new(),
            methods: Vec::new(),
            words: HashSet::new(),
        }
    }

    /// The first place that the initialiser in `tokens` reaches and that depends on the moment.
    fn run(mut self, tokens: Range<usize>) -> Option<Place> {
        self.unread.push(Stretch { declaration: self.property, tokens });
        while let Some(stretch) = self.unread.pop() {
            if let Some(token) = self.read(&stretch) {
                return Some(Place { unit: stretch.declaration.0, token });
            }
            let named = self.methods.extract_if(.., |(name, _)| self.words.contains(name));
            self.unread.extend(named.map(|(_, method)| method));
        }
        None
    }

    /// Follows the names in `stretch`, and returns a token of it that depends on the moment.
    fn read(&mut self, stretch: &Stretch) -> Option<usize> {
        let usage = self.usage;
        let code = &usage.lookup.path.units[stretch.declaration.0].code;
        if let Some(token) = stretch.tokens.clone().find(|&token| has_effect(code, token)) {
            return Some(token);
        }
        self.words.extend(stretch.tokens.clone().map(|token| code.word(token).to_owned()));
        for reference in &usage.used[&stretch.declaration] {
            if !stretch.tokens.contains(&reference.tokens.start) {
                continue;
            }
            for id in declarations_of(&reference.meaning) {
                if self.is_state(id) {
                    return Some(reference.tokens.end - 1);
                }
                if self.reached.insert(id) {
                    self.enter(id);
                }
            }
        }
        None
    }

    /// Whether a declaration may hold something else before `main` than it does later.
    fn is_state(&self, id: DeclarationId) -> bool {
        let (unit, declaration) = (self.usage.lookup.unit(id.0), self.usage.lookup.declaration(id));
        let code = &unit.code;
        let keyword = code.before(declaration.name_token);
        if keyword == "object" {
            let mut tokens = declaration.tokens.clone();
            return tokens
                .any(|it| code.word(it) == "var" && code.brackets_around(it).count() == 1);
        }
        if id.0 == self.property.0 || declaration.kind != DeclarationKind::Property {
            return false;
        }
        let Some(mut value) = initialiser(self.usage, id) else { return keyword == "var" };
        let mut later_files = self.order.iter().skip_while(|&&unit| unit != self.property.0);
        // What is made by a call may be an array or a collection.
        keyword == "var"
            || later_files.any(|&unit| unit == id.0)
            || value.any(|token| code.word(token) == "(" && code.is_name(token - 1))
    }

    /// Queues a declaration to be read, apart from the methods of a class.
    fn enter(&mut self, declaration: DeclarationId) {
        let unit = self.usage.lookup.unit(declaration.0);
        let (code, own) = (&unit.code, &unit.declarations[declaration.1]);
        let mut start = own.tokens.start;
        for token in own.tokens.clone() {
            let is_method = own.kind == DeclarationKind::Class
                && token >= start
                && code.word(token) == "fun"
                && code.word(token + 2) == "("
                && code.before(token) != "operator";
            if is_method {
                let tokens = token..end_of_statement(code, token);
                self.unread.push(Stretch { declaration, tokens: start..token });
                start = tokens.end;
                self.methods
                    .push((code.word(token + 1).to_owned(), Stretch { declaration, tokens }));
            }
        }
        self.unread.push(Stretch { declaration, tokens: start..own.tokens.end });
    }
}

fn end_of_statement(code: &Code, start: usize) -> usize {
    let mut end = start + 1;
    for token in code.siblings(start + 1) {
        if code.word(token) == ";" || starts_kotlin_statement(code, token) {
            break;
        }
        end = code.tokens[token].last + 1;
    }
    end
}
