//! Finds the uses of Kotlin names that would take on another meaning in one file, where everything
//! is in sight of everything else.

use std::collections::HashMap;

use super::place::Place;
use crate::language::jvm::{
    DeclarationId, DeclarationKind, Dialect, Meaning, Mention, Reference, UnitId, Usage, is_among,
};

/// The extensions that the standard library has for every type.
const UNIVERSAL_EXTENSIONS: &str =
    "also apply equals hashCode let run takeIf takeUnless to toString";

/// A use of a name in a Kotlin file.
pub struct Use<'a> {
    pub place: Place,
    pub reference: &'a Reference,
    mention: Mention,
}

/// The uses in all that is merged, by the name of what they mean. Java has none.
pub fn uses_by_name(usage: &Usage) -> HashMap<String, Vec<Use<'_>>> {
    let mut uses: HashMap<String, Vec<Use>> = HashMap::new();
    if usage.lookup.path.dialect() == Dialect::Java {
        return uses;
    }
    for (id, references) in &usage.used {
        let code = &usage.lookup.path.units[id.0].code;
        for reference in references {
            let token = reference.tokens.end - 1;
            if token == usage.lookup.declaration(*id).name_token {
                continue;
            }
            let name = match &reference.meaning {
                Meaning::Declared(ids) => &usage.lookup.declaration(ids[0]).name,
                _ => code.word(token),
            };
            let mut mention = Mention::at(code, token);
            // The package before a name is no receiver.
            mention.has_receiver = reference.has_receiver;
            let found = Use { place: Place { unit: id.0, token }, reference, mention };
            uses.entry(name.to_owned()).or_default().push(found);
        }
    }
    uses
}

impl Use<'_> {
    /// The user's declarations that it may mean in the sources.
    pub fn overloads(&self) -> &[DeclarationId] {
        match &self.reference.meaning {
            Meaning::Declared(ids) => ids,
            _ => &[],
        }
    }

    /// Whether another file's import of `name` would hide the function or property that it means.
    pub fn is_hidden_by_import(&self, usage: &Usage, name: &str) -> bool {
        name.starts_with(char::is_lowercase)
            && !has_lasting_import(usage, self.place.unit, name)
            && usage.units.iter().any(|&other| has_lasting_import(usage, other, name))
    }

    /// Whether it does not mean `captor` in the sources, but might if they had one name in one file.
    pub fn may_be_captured_by(&self, usage: &Usage, captor: DeclarationId) -> bool {
        let (unit, declaration) = (usage.lookup.unit(captor.0), usage.lookup.declaration(captor));
        let is_plain = self.reference.tokens.len() == 1;
        if self.overloads().contains(&captor) || (captor.0 == self.place.unit && is_plain) {
            return false;
        }
        let competes = match declaration.kind {
            DeclarationKind::Function => true,
            DeclarationKind::Property => {
                declaration.is_extension && self.mention.arguments.is_none()
            }
            DeclarationKind::Class => self.mention.is_call && !self.overloads().is_empty(),
        };
        competes
            && self.mention.fits(declaration, &unit.code)
            && !(self.overloads().is_empty() && extends_plain_class(usage, captor))
    }
}

/// Whether it extends a class of the user's for which the standard library has nothing of its name.
fn extends_plain_class(usage: &Usage, id: DeclarationId) -> bool {
    let (unit, extension) = (usage.lookup.unit(id.0), usage.lookup.declaration(id));
    let receiver = extension.receiver(&unit.code);
    let receiver = receiver.split(['<', '?']).next().unwrap_or_default();
    if is_among(&extension.name, UNIVERSAL_EXTENSIONS) {
        return false;
    }
    usage.used.keys().any(|&class| {
        let (unit, class) = (usage.lookup.unit(class.0), usage.lookup.declaration(class));
        let mut header =
            unit.code.siblings(class.name_token).take_while(|it| class.tokens.contains(it));
        class.name == receiver
            && unit.code.before(class.name_token) == "class"
            && !header.any(|token| unit.code.word(token) == ":")
    })
}

/// Whether a file imports `name` from outside or from an object. Such an import stays in the export.
fn has_lasting_import(usage: &Usage, id: UnitId, name: &str) -> bool {
    let mut imports = usage.lookup.path.units[id].imports.iter().zip(usage.imports_of(id));
    imports.any(|(import, meaning)| {
        import.name() == Some(name) && !matches!(meaning, Meaning::Declared(_))
    })
}
