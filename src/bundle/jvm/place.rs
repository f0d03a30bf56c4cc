//! Names places and words of the sources in messages.

use crate::bundle::sources::location;
use crate::language::jvm::{DeclarationId, UnitId, Usage};
use crate::text;

/// A token of one of the files.
#[derive(Clone, Copy)]
pub struct Place {
    pub unit: UnitId,
    pub token: usize,
}

impl Place {
    /// Where a declaration is named.
    pub fn of(usage: &Usage, id: DeclarationId) -> Self {
        Self { unit: id.0, token: usage.lookup.declaration(id).name_token }
    }

    /// Its file and its line.
    pub fn location(self, usage: &Usage) -> String {
        let unit = usage.lookup.unit(self.unit);
        location(&unit.path, unit.code.line_number(self.token))
    }

    /// Its text, fit for a message.
    pub fn word(self, usage: &Usage) -> String {
        text::visible(usage.lookup.unit(self.unit).code.word(self.token)).to_string()
    }
}
