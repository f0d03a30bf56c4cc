//! Tells for each declaration what makes its file live.
//!
//! Most declarations matter only if their names are mentioned. An operator, a specialisation or a
//! member outside its class *extends* the classes in its head, and matters whenever one of those
//! does. The making of a global object always matters, and so does all that is not understood.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::code::Code;
use super::head::{Form, Head};
use super::liveness::{Definition, GLOBAL, Graph, innermost};
use super::mentions::lookup_at;
use super::outline::{Declaration, Outline};
use super::words::{self, ACTING_WORDS, CUSTOMISATION_POINTS, HARMLESS_NAMES, SYSTEM_ENTRY_POINTS};
use crate::bundle::c::macros::Macro;
use crate::bundle::c::scan::Directive;
use crate::bundle::c::unit::Unit;

pub fn add_to<'a>(
    graph: &mut Graph<'a>,
    unit: &'a Unit,
    code: &Code<'a>,
    outline: &'a Outline<'a>,
) {
    let mut finder = EffectFinder {
        code,
        classes: classes_of(code, outline),
        doubtful_macros: HashSet::new(),
        is_harmless: HashMap::new(),
    };
    let mut lines = unit.lines.iter().enumerate().peekable();
    for declaration in &outline.declarations {
        let last_line = code.places[declaration.range.end - 1].line;
        while let Some((_, line)) = lines.next_if(|&(index, _)| index <= last_line) {
            if let Some(definition) = Macro::of_line(&line.line) {
                finder.note_macro(&definition);
            } else if let Some(Directive { name: "undef", argument }) = line.line.directive()
                && line.branch.is_none()
            {
                finder.doubtful_macros.remove(argument);
            }
        }
        if finder.acts_by_itself(declaration) {
            graph.roots.push(declaration.file);
        }
        if let Some(range) = extended_part(code, declaration) {
            finder.add_extension(graph, declaration, range);
        }
        add_names(graph, code, declaration);
        finder.note_declaration(declaration);
    }
}

/// Maps the name of each class to the places where it has a body.
fn classes_of<'a>(code: &Code<'a>, outline: &Outline<'a>) -> HashMap<&'a str, Vec<Definition<'a>>> {
    let mut classes: HashMap<_, Vec<_>> = HashMap::new();
    for Declaration { head, file, scope, .. } in &outline.declarations {
        if head.form == Form::Class
            && head.arguments.is_none()
            && !head.is_qualified
            && let Some(&name) = head.names.first()
        {
            let definition =
                Definition { file: *file, namespace: innermost(scope), is_function: false };
            classes.entry(code.text(name)).or_default().push(definition);
        }
    }
    classes
}

fn add_names<'a>(graph: &mut Graph<'a>, code: &Code<'a>, declaration: &Declaration<'a>) {
    let Declaration { head, file, scope, .. } = declaration;
    let namespace = innermost(scope);
    if head.form == Form::UsingNamespace && namespace != GLOBAL {
        // This matters to all code that is in the namespace or names it.
        graph.files_of_word.entry(namespace).or_default().push(*file);
    }
    let is_specialised_class = head.form == Form::Class && head.arguments.is_some();
    if head.is_qualified || is_specialised_class {
        return;
    }
    for &name in &head.names {
        let definition =
            Definition { file: *file, namespace, is_function: head.form == Form::Function };
        graph.definitions.entry(code.text(name)).or_default().push(definition);
    }
}

/// The tokens that name the classes which `declaration` extends, if it can be used without its name.
fn extended_part(code: &Code, declaration: &Declaration) -> Option<Range<usize>> {
    let head = &declaration.head;
    let name = head.names.first().map_or("", |&position| code.text(position));
    let is_specialised_class = head.form == Form::Class && head.arguments.is_some();
    if head.is_qualified && !is_specialised_class {
        return Some(qualifier_before(code, head));
    }
    let is_in_system_namespace = declaration.scope.first().is_some_and(|outermost| {
        matches!(*outermost, "std" | "boost" | "Eigen") || outermost.starts_with("__")
    });
    let is_guide = head.form == Form::Function && head.prefix.is_empty();
    if is_guide {
        return Some(head.prefix.end..head.prefix.end + 1);
    }
    if head.form == Form::Operator
        || is_specialised_class
        || is_in_system_namespace
        || (head.form == Form::Function && CUSTOMISATION_POINTS.contains(name))
    {
        return Some(head.arguments.clone().unwrap_or_default());
    }
    None
}

/// The position of the `A` in the head of `A<T>::f`, as a range.
fn qualifier_before(code: &Code, head: &Head) -> Range<usize> {
    let mut depth = 0;
    for position in head.prefix.clone().rev() {
        match code.text(position) {
            ">" => depth += 1,
            "<" => depth -= 1,
            _ if depth == 0 && code.is_word(position) => return position..position + 1,
            _ => {}
        }
    }
    Range::default()
}

struct EffectFinder<'c, 'a> {
    code: &'c Code<'a>,
    classes: HashMap<&'a str, Vec<Definition<'a>>>,
    /// The macros that may stand for any code, so that a head with one of them cannot be read.
    doubtful_macros: HashSet<&'a str>,
    /// For each name so far, whether a variable can be made with it without any effect. That holds
    /// for the constants, aliases and macros that consist of harmless words.
    is_harmless: HashMap<&'a str, bool>,
}

impl<'a> EffectFinder<'_, 'a> {
    fn note_macro(&mut self, definition: &Macro<'a>) {
        let has_statement =
            definition.body.iter().any(|token| matches!(token.text, ";" | "{" | "="));
        let is_harmless = definition.parameters.is_none()
            && !has_statement
            && definition.words().all(|word| self.is_harmless_word(word));
        self.note_name(definition.name, is_harmless);
        if !is_harmless {
            self.doubtful_macros.insert(definition.name);
        }
    }

    fn note_declaration(&mut self, declaration: &Declaration) {
        let Declaration { head, range, .. } = declaration;
        let is_variable = head.form == Form::Variable;
        let is_constant = is_variable && self.code.contains(head.prefix.clone(), "const");
        let is_alias = head.form == Form::Alias && !self.is_class(head);
        let is_harmless = (is_variable && head.is_constexpr && !self.is_class(head))
            || ((is_constant || is_alias) && self.has_only_harmless_words(head, range.end));
        for &name in &head.names {
            self.note_name(self.code.text(name), is_harmless);
        }
    }

    fn is_class(&self, head: &Head) -> bool {
        head.names.iter().any(|&name| self.classes.contains_key(self.code.text(name)))
    }

    fn note_name(&mut self, name: &'a str, is_harmless: bool) {
        *self.is_harmless.entry(name).or_insert(true) &= is_harmless;
    }

    fn is_harmless_word(&self, word: &str) -> bool {
        match self.is_harmless.get(word) {
            Some(&is_harmless) => is_harmless,
            None => HARMLESS_NAMES.contains(word) || (words::is_keyword(word) && word != "new"),
        }
    }

    /// Whether the declaration with this `head` has only harmless words besides its own names.
    fn has_only_harmless_words(&self, head: &Head, end: usize) -> bool {
        let mut words = (head.prefix.start..end).filter(|&position| self.code.is_word(position));
        words.all(|position| {
            head.names.binary_search(&position).is_ok()
                || self.is_harmless_word(self.code.text(position))
        })
    }

    /// Whether `declaration` may change what the program does although nothing refers to it.
    fn acts_by_itself(&self, declaration: &Declaration) -> bool {
        let Declaration { head, range, scope, .. } = declaration;
        if self.has_acting_word(range.clone()) || self.has_doubtful_macro(head) {
            return true;
        }
        match head.form {
            Form::Unknown => true,
            Form::UsingNamespace => scope.is_empty(),
            Form::Variable => self.makes_object(head, range.end),
            Form::Class => !head.is_template() && self.makes_static_member(range.clone()),
            Form::Function => {
                let name = self.code.text(head.names[0]);
                scope.is_empty()
                    && (SYSTEM_ENTRY_POINTS.contains(name) || name.starts_with("__wrap_"))
            }
            Form::Alias | Form::Operator | Form::Assertion => false,
        }
    }

    fn has_acting_word(&self, range: Range<usize>) -> bool {
        let is_attributed =
            ["__attribute__", "gnu"].iter().any(|it| self.code.contains(range.clone(), it));
        self.code.tokens(range).iter().any(|token| {
            ACTING_WORDS.contains(token.text)
                || (is_attributed && matches!(token.text, "constructor" | "destructor" | "section"))
        })
    }

    fn has_doubtful_macro(&self, head: &Head) -> bool {
        let mut positions = head.prefix.clone().chain(head.names.iter().copied());
        positions.any(|position| self.doubtful_macros.contains(self.code.text(position)))
    }

    /// Whether the making of a variable may run code. A template makes none until it is used.
    fn makes_object(&self, head: &Head, end: usize) -> bool {
        !head.is_template() && !head.is_constexpr && !self.has_only_harmless_words(head, end)
    }

    /// Whether a class has a `static inline` member whose making may run code.
    fn makes_static_member(&self, class: Range<usize>) -> bool {
        let code = self.code;
        for position in class.filter(|&position| code.text(position) == "inline") {
            let specifiers = position.saturating_sub(2)..code.len().min(position + 3);
            if !code.contains(specifiers, "static") {
                continue;
            }
            let (head, end) = Head::read(code, position);
            let is_constant = (1..=2).any(|back| code.text_before(position, back) == "constexpr");
            let is_function = matches!(head.form, Form::Function | Form::Operator);
            if !is_constant && !is_function && self.makes_object(&head, end) {
                return true;
            }
        }
        false
    }

    /// Makes the file of `declaration` live whenever one of the classes in `range` is. If there is
    /// no class, it extends the system's types, which all code can use.
    fn add_extension(
        &self,
        graph: &mut Graph<'a>,
        declaration: &'a Declaration<'a>,
        range: Range<usize>,
    ) {
        let mut files = Vec::new();
        // A specialisation can be used only with its template.
        let head = &declaration.head;
        let template = if head.form == Form::Class { head.names.first().copied() } else { None };
        for position in range.chain(template) {
            let Some(classes) = self.classes.get(self.code.text(position)) else { continue };
            if !self.is_type_in_head(position, head) {
                continue;
            }
            let lookup = lookup_at(graph, self.code, position, &declaration.scope);
            let visible = classes.iter().filter(|class| graph.may_find(lookup, class));
            files.extend(visible.map(|class| class.file));
        }
        if files.is_empty() {
            graph.roots.push(declaration.file);
        } else if !files.contains(&declaration.file) {
            for file in files {
                graph.needs[file].extensions.push(declaration.file);
            }
        }
    }

    /// Whether the name at `position` is a type that every use of the declaration involves. The name
    /// of a parameter is not, and neither is one that the standard library may also have.
    fn is_type_in_head(&self, position: usize, head: &Head) -> bool {
        let name = self.code.text(position);
        let before = self.code.text_before(position, 1);
        let follows_type = matches!(before, "&" | "&&" | "*" | ">" | "=" | "...")
            || words::BUILT_IN_TYPES.contains(before)
            || (position > 0 && self.code.is_name(position - 1));
        let is_parameter = follows_type && matches!(self.code.text(position + 1), "," | ")" | "=");
        let is_template_parameter = head.template_parameters.iter().flatten().any(|it| *it == name);
        // The type `A::value_type` may be any at all, so a use of it need not involve `A`.
        let is_qualifier_of_type = self.code.text(position + 1) == "::"
            && head.arguments.as_ref().is_some_and(|arguments| arguments.contains(&position));
        !is_parameter
            && !is_qualifier_of_type
            && !is_template_parameter
            && !HARMLESS_NAMES.contains(name)
            && name != "hash"
    }
}
