//! The Java classes of one file, at any depth and with or without names, and their members.

use std::collections::BTreeMap;

use super::calls::end_of_type_arguments;
use super::declarations::is_java_type_keyword;
use super::declarators::{Space, body_after};
use super::lexer::Code;
use super::locals::Locals;

/// Each class, by the brace that opens its body.
pub type Classes = BTreeMap<usize, Class>;

pub struct Class {
    /// The token of its name, unless it is anonymous.
    pub name: Option<usize>,
    /// The first token of the name of each class that it extends or implements.
    pub supertypes: Vec<usize>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Private,
    Package,
    /// It is public or protected.
    Open,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub space: Space,
    pub name: usize,
    /// The first token of its declaration. Several fields may share one.
    pub start: usize,
    pub access: Access,
    pub is_static: bool,
    pub is_abstract: bool,
}

impl Class {
    /// The word that declares it, such as `enum`. An anonymous class has none.
    pub fn keyword<'a>(&self, code: &'a Code) -> &'a str {
        self.name.map_or("", |name| code.before(name))
    }
}

pub fn classes(code: &Code, locals: &Locals) -> Classes {
    let mut classes = Classes::new();
    for index in 0..code.tokens.len() {
        if is_java_type_keyword(code, index)
            && let Some(body) = body_after(code, index + 1)
        {
            let name = index + 1;
            let mut members = members(code, locals, body, code.word(index));
            if code.word(index) == "record" {
                members.extend(accessors(code, locals, name));
            }
            let supertypes = supertypes(code, name, body);
            classes.insert(body, Class { name: Some(name), supertypes, members });
        } else if let Some(body) = anonymous_body(code, index) {
            let members = members(code, locals, body, "class");
            classes.insert(body, Class { name: None, supertypes: vec![index + 1], members });
        }
    }
    classes
}

/// The brace of an expression such as `new A<B>(c) {` that starts at `index`.
fn anonymous_body(code: &Code, index: usize) -> Option<usize> {
    if code.word(index) != "new" {
        return None;
    }
    let mut open = index + 2 * code.dotted_name(index + 1).len();
    if code.word(open) == "<" {
        open = end_of_type_arguments(code, open)? + 1;
    }
    if code.word(open) != "(" {
        return None;
    }
    let body = code.tokens[open].last + 1;
    (code.word(body) == "{").then_some(body)
}

fn supertypes(code: &Code, name: usize, body: usize) -> Vec<usize> {
    let mut supertypes = Vec::new();
    let mut angles = 0;
    for index in code.siblings(name).take_while(|&index| index < body) {
        match code.word(index) {
            "<" => angles += 1,
            ">" => angles -= 1,
            "extends" | "implements" | "," if angles == 0 => supertypes.push(index + 1),
            "permits" => break,
            _ => {}
        }
    }
    supertypes
}

/// The members that are declared in the `body` of a class with this `keyword`.
fn members(code: &Code, locals: &Locals, body: usize, keyword: &str) -> Vec<Member> {
    let mut members = Vec::new();
    let mut start = body + 1;
    // An enum's constants come first, and are public and static without saying so.
    let mut is_constant = keyword == "enum";
    for index in code.siblings(body + 1) {
        if let Some(space) = locals.space_declared_at(index)
            && (space != Space::Type || is_java_type_keyword(code, index - 1))
        {
            let mut member = member(code, space, start, index);
            if is_constant || keyword == "interface" {
                member.is_static |= space == Space::Value;
                if member.access == Access::Package {
                    member.access = Access::Open;
                }
            }
            members.push(member);
        }
        let (word, next) = (code.word(index), code.tokens[index].last + 1);
        is_constant &= word != ";";
        if word == ";" || (word == "{" && code.word(next) != ",") {
            start = next;
        }
    }
    members
}

/// The member that is named at `name`, as the modifiers from `start` on describe it.
fn member(code: &Code, space: Space, start: usize, name: usize) -> Member {
    let header = code.siblings(start).take_while(|&index| index < name);
    let modifiers: Vec<&str> = header.map(|index| code.word(index)).collect();
    let access = if modifiers.contains(&"private") {
        Access::Private
    } else if modifiers.contains(&"public") || modifiers.contains(&"protected") {
        Access::Open
    } else {
        Access::Package
    };
    let is_static = space == Space::Type || modifiers.contains(&"static");
    Member { space, name, start, access, is_static, is_abstract: modifiers.contains(&"abstract") }
}

/// The methods that the record named at `name` has for its components.
fn accessors(code: &Code, locals: &Locals, name: usize) -> Vec<Member> {
    let Some(open) = code.siblings(name).find(|&index| code.word(index) == "(") else {
        return Vec::new();
    };
    let components = code.siblings(open + 1).filter(|&index| locals.is_declared_at(index));
    components
        .map(|name| Member { access: Access::Open, ..member(code, Space::Function, name, name) })
        .collect()
}
