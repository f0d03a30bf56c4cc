//! Chooses the class that starts a Java export, and what it and its file are called.

use std::cmp::Reverse;

use crate::bundle::sources::location;
use crate::language::jvm::{DeclarationId, DeclarationKind, SOLUTION, Unit};
use crate::online_judge::OnlineJudge;
use crate::{files, text};

pub struct Start {
    pub class: DeclarationId,
    /// The class's name in the export.
    pub name: String,
    pub file_name: String,
    /// The one class that may stay public, since the file is named after it.
    pub public_class: Option<DeclarationId>,
}

/// What speaks for starting a class, the weightiest first. A run chooses in the same way.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Preference {
    is_entry: bool,
    can_start: bool,
    is_public: bool,
    is_named_like_file: bool,
    is_called_main: bool,
    earliness: Reverse<usize>,
}

/// Why the online judge could not start the export, if it could not.
pub fn refusal(solution: &Unit, start: &Start, judge: &OnlineJudge) -> Option<String> {
    let required = judge.java_class.as_ref()?;
    let (code, class) = (&solution.code, &solution.declarations[start.class.1]);
    let mains: Vec<usize> = class
        .tokens
        .clone()
        .filter(|&it| code.before(it) == "void" && code.word(it) == "main")
        .collect();
    let is_nested =
        |&main: &usize| code.tokens[main].around.and_then(|it| code.tokens[it].around).is_some();
    let first = mains.first()?;
    if !mains.iter().all(is_nested) {
        return None;
    }
    Some(format!(
        "{}: {} starts the class `{required}`, but `main` is in a nested class; move it to `{}`",
        location(&solution.path, code.line_number(*first)),
        judge.title,
        text::visible(&class.name)
    ))
}

impl Start {
    /// `entry` is the class that the problem's package says to start. There is no result for a file
    /// without classes, or with methods outside them.
    pub fn of(solution: &Unit, entry: Option<&str>, judge: Option<&OnlineJudge>) -> Option<Self> {
        let (code, classes) = (&solution.code, &solution.declarations);
        if classes.iter().any(|it| it.kind != DeclarationKind::Class) {
            return None;
        }
        let public = classes.iter().position(|it| it.modifier(code, "public").is_some());
        let entry = entry.and_then(|entry| entry.rsplit('.').next());
        let stem = files::stem(&solution.path);
        let (index, class) = classes.iter().enumerate().max_by_key(|&(index, class)| {
            let is_public = Some(index) == public;
            let may_inherit_main = is_public && code.word(class.name_token + 1) == "extends";
            Preference {
                is_entry: Some(class.name.as_str()) == entry,
                can_start: class.has_main(code) || may_inherit_main,
                is_public,
                is_named_like_file: class.name == stem,
                is_called_main: class.name == "Main",
                earliness: Reverse(index),
            }
        })?;

        let required = judge.and_then(|judge| judge.java_class.clone());
        let named_after = if required.is_some() { index } else { public.unwrap_or(index) };
        let name = required.unwrap_or_else(|| class.name.clone());
        let own_stem = if named_after == index { &name } else { &classes[named_after].name };
        let own_file = format!("{own_stem}.java");
        let file_name = judge.and_then(|judge| judge.java_file.clone()).unwrap_or(own_file.clone());
        let public_class = (file_name == own_file).then_some((SOLUTION, named_after));
        Some(Self { class: (SOLUTION, index), name, file_name, public_class })
    }
}
