//! Reads what one declaration declares, and where it ends.
//!
//! Only the tokens outside all brackets are looked at. What is not understood is said to be so.

use std::ops::Range;

use super::code::{Code, is_closing};
use super::words::{BUILT_IN_TYPES, SPECIFIERS, WITH_OPERAND};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    /// A class, a union or an enumeration, with its body.
    Class,
    /// Another name for something, or a class without its body.
    Alias,
    Function,
    Operator,
    Variable,
    UsingNamespace,
    /// A `static_assert`.
    Assertion,
    #[default]
    Unknown,
}

#[derive(Default)]
pub struct Head<'a> {
    pub form: Form,
    /// The positions of the names that it declares.
    pub names: Vec<usize>,
    /// The names of its template parameters, if it starts with `template`.
    pub template_parameters: Option<Vec<&'a str>>,
    /// The tokens up to its first name.
    pub prefix: Range<usize>,
    /// Whether its first name has a `::` before it, as a member has outside its class.
    pub is_qualified: bool,
    pub is_constexpr: bool,
    /// The parameters of a function, or the template arguments of a specialised class.
    pub arguments: Option<Range<usize>>,
}

impl<'a> Head<'a> {
    /// Whether it is certain to be a template. A full specialisation is none.
    pub fn is_template(&self) -> bool {
        self.template_parameters.as_ref().is_some_and(|names| !names.is_empty())
    }

    /// The head of the declaration that begins at `start`, and the position after the declaration.
    pub fn read(code: &Code<'a>, start: usize) -> (Self, usize) {
        let mut reader = Reader { code, position: start, head: Self::default() };
        reader.read_template_parameters();
        reader.head.prefix = reader.position..reader.position;
        reader.head.form = reader.read_form().unwrap_or(Form::Unknown);
        reader.skip_to_end();
        (reader.head, reader.position.max(start + 1))
    }
}

struct Reader<'c, 'a> {
    code: &'c Code<'a>,
    position: usize,
    head: Head<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn text(&self) -> &'a str {
        self.code.text(self.position)
    }

    /// Moves past one token, or past a pair of brackets with their content.
    fn advance(&mut self) {
        self.position = self.code.skip(self.position);
    }

    fn is_at_end(&self) -> bool {
        matches!(self.text(), "" | ";") || is_closing(self.text())
    }

    fn read_template_parameters(&mut self) {
        let code = self.code;
        while self.text() == "template"
            && code.text(self.position + 1) == "<"
            && let Some(end) = code.skip_template_arguments(self.position + 1)
        {
            let parameters = self.head.template_parameters.get_or_insert_default();
            for position in self.position..end {
                if code.is_name(position) && matches!(code.text(position + 1), "," | ">" | "=") {
                    parameters.push(code.text(position));
                }
            }
            self.position = end;
        }
    }

    /// Reads as far as is needed to know the form and the names.
    fn read_form(&mut self) -> Option<Form> {
        match (self.text(), self.code.text(self.position + 1)) {
            ("static_assert" | "_Static_assert", _) => Some(Form::Assertion),
            ("using", "namespace") => Some(Form::UsingNamespace),
            ("using", "enum") | ("template", _) => None,
            ("using" | "namespace" | "concept", _) => self.read_alias(),
            _ => self.read_declarators(),
        }
    }

    /// Reads `using a = b;`, `using a::b, c::d;`, and the like.
    fn read_alias(&mut self) -> Option<Form> {
        while !self.is_at_end() && self.text() != "=" {
            if self.text() == "operator" {
                return None;
            }
            if matches!(self.code.text(self.position + 1), "=" | "," | ";" | "[" | "__attribute__")
                && self.code.is_name(self.position)
            {
                self.head.names.push(self.position);
            }
            self.advance();
        }
        if self.head.names.is_empty() { None } else { Some(Form::Alias) }
    }

    /// Reads a type, and then the function or the variables that have it.
    fn read_declarators(&mut self) -> Option<Form> {
        let mut is_typedef = false;
        let mut form = None;
        // The last name that was read, until it is known whether it is declared or part of the type.
        let mut name = None;
        let mut has_type = false;
        loop {
            let text = self.text();
            match text {
                "operator" => return self.read_operator(),
                "struct" | "class" | "union" | "enum" => {
                    form = self.read_class();
                    has_type = true;
                    continue;
                }
                "<" => {
                    self.position = self.code.skip_template_arguments(self.position)?;
                    continue;
                }
                "[" if self.code.text(self.position + 1) == "[" => {}
                "(" if !is_typedef && self.is_at_parameters() => {
                    return self.read_function(name?, has_type);
                }
                "(" | "[" | "{" | "=" | "," | ";" => {
                    if text == ";" && name.is_none() {
                        return form;
                    }
                    let is_pointer =
                        text == "(" && matches!(self.code.text(self.position + 1), "*" | "&");
                    if !has_type || is_pointer {
                        return None;
                    }
                    self.add_name(name.take()?);
                    let is_class = form == Some(Form::Class);
                    let of_typedef = if is_class { Form::Class } else { Form::Alias };
                    form = Some(if is_typedef { of_typedef } else { Form::Variable });
                    self.skip_initialiser()?;
                    if self.text() != "," {
                        return form;
                    }
                }
                "typedef" => is_typedef = true,
                "constexpr" => self.head.is_constexpr = true,
                _ if self.is_at_end() => return None,
                _ if WITH_OPERAND.contains(text) && self.code.text(self.position + 1) == "(" => {
                    has_type |= text == "decltype" || text.contains("typeof");
                    self.advance();
                }
                _ if self.code.is_name(self.position) => {
                    has_type |= name.is_some() && self.code.text(self.position - 1) != "::";
                    name = Some(self.position);
                }
                _ => has_type |= BUILT_IN_TYPES.contains(text),
            }
            self.advance();
        }
    }

    fn add_name(&mut self, position: usize) {
        if self.head.names.is_empty() {
            self.head.prefix.end = position;
            let before = self.code.text_before(position, 1);
            self.head.is_qualified = before == "::" || before == "~";
        }
        self.head.names.push(position);
    }

    /// Moves to the comma or semicolon that ends a variable.
    fn skip_initialiser(&mut self) -> Option<()> {
        while !self.is_at_end() && self.text() != "," {
            let follows_name = self.text() == "<" && self.code.is_word(self.position - 1);
            if follows_name && let Some(end) = self.code.skip_template_arguments(self.position) {
                self.position = end;
            } else {
                self.advance();
            }
        }
        if matches!(self.text(), "," | ";") { Some(()) } else { None }
    }

    /// Whether the parentheses here hold a function's parameters, and not a variable's initialiser.
    fn is_at_parameters(&self) -> bool {
        let code = self.code;
        let (first, end) = (self.position + 1, code.skip(self.position));
        if matches!(code.text(first), "*" | "&") {
            return false;
        }
        if !matches!(code.text(end), ";" | ",") || self.head.template_parameters.is_some() {
            return true;
        }
        let starts_with_type =
            BUILT_IN_TYPES.contains(code.text(first)) && !matches!(code.text(first + 1), "(" | "{");
        starts_with_type
            || code.text_before(self.position, 2) == "void"
            || code.text(first) == ")"
            || SPECIFIERS.contains(code.text(first))
            || (code.is_name(first) && code.is_name(first + 1))
    }

    fn read_function(&mut self, name: usize, has_type: bool) -> Option<Form> {
        self.add_name(name);
        self.read_parameters();
        // Without a type, this is a constructor or a deduction guide, or else the call of a macro.
        let is_guide = self.text() == "->";
        let has_more_declarators = self.text() == ",";
        if (has_type || self.head.is_qualified || is_guide) && !has_more_declarators {
            return Some(Form::Function);
        }
        None
    }

    fn read_operator(&mut self) -> Option<Form> {
        self.add_name(self.position);
        self.head.names.clear();
        self.advance();
        // The first token is part of the operator's name, even if it is a parenthesis.
        self.advance();
        while self.text() != "(" {
            if self.is_at_end() {
                return None;
            }
            self.advance();
        }
        self.read_parameters();
        Some(Form::Operator)
    }

    fn read_parameters(&mut self) {
        self.head.arguments = Some(self.position..self.code.skip(self.position));
        self.advance();
    }

    /// Reads `struct A : B {...}`, or only the `struct A` if no body follows.
    fn read_class(&mut self) -> Option<Form> {
        let code = self.code;
        let is_enumeration = self.text() == "enum";
        self.advance();
        let is_scoped = matches!(self.text(), "class" | "struct");
        while matches!(self.text(), "class" | "struct" | "[" | "(")
            || WITH_OPERAND.contains(self.text())
        {
            self.advance();
        }
        let name = self.read_class_name();
        if self.text() == "final" {
            self.advance();
        }
        if !matches!(self.text(), ":" | "{" | ";") {
            self.head.arguments = None;
            return None;
        }
        if let Some(name) = name {
            self.add_name(name);
        }
        while !self.is_at_end() && self.text() != "{" {
            let arguments_end = match self.text() {
                "<" => code.skip_template_arguments(self.position),
                _ => None,
            };
            self.position = arguments_end.unwrap_or(code.skip(self.position));
        }
        if self.text() != "{" {
            return Some(Form::Alias);
        }
        if is_enumeration && !is_scoped {
            for position in self.position + 1..code.skip(self.position) {
                if code.is_name(position) && matches!(code.text(position - 1), "{" | ",") {
                    self.head.names.push(position);
                }
            }
        }
        self.advance();
        Some(Form::Class)
    }

    /// Reads a name such as `std::hash<A>`, and returns the position of its last part.
    fn read_class_name(&mut self) -> Option<usize> {
        let mut name = None;
        while self.code.is_name(self.position) {
            name = Some(self.position);
            self.advance();
            if self.text() == "<" {
                let end = self.code.skip_template_arguments(self.position)?;
                self.head.arguments = Some(self.position..end);
                self.position = end;
            }
            if self.text() != "::" {
                break;
            }
            self.advance();
        }
        name
    }

    /// Moves past the semicolon or the function body that ends the declaration.
    fn skip_to_end(&mut self) {
        let may_have_body =
            matches!(self.head.form, Form::Function | Form::Operator | Form::Unknown);
        while !self.is_at_end() {
            let is_braces = self.text() == "{";
            self.advance();
            // Before a constructor's body, braces may initialise its members.
            if is_braces && may_have_body && !matches!(self.text(), "," | "{" | "catch") {
                return;
            }
        }
        if self.text() == ";" {
            self.advance();
        }
    }
}
