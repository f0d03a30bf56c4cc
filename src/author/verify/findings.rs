//! What verifying a problem has found.

use crate::text;

pub struct Findings {
    /// What makes the problem unsound. Each says what to do about it.
    pub faults: Vec<String>,
    /// What could not be checked, or may be meant.
    pub doubts: Vec<String>,
}

/// The cases that share one fault.
#[derive(Default)]
pub struct FaultyCases {
    names: Vec<String>,
    /// What a program said about the first of them.
    first_message: String,
}

impl FaultyCases {
    pub fn add(&mut self, name: &str, message: &str) {
        if self.names.is_empty() {
            message.clone_into(&mut self.first_message);
        }
        self.names.push(name.to_owned());
    }

    /// `finding` with the names of the cases, if there are any.
    pub fn describe(self, finding: &str) -> Option<String> {
        if self.names.is_empty() {
            return None;
        }
        let mut description = format!("{finding}: {}", text::some_of(&self.names));
        if let Some(line) = self.first_message.lines().next() {
            description += &format!(" ({line})");
        }
        Some(description)
    }
}

impl Findings {
    /// Adds a single fault for all of `cases`, if there are any.
    pub(super) fn add_for_cases(&mut self, fault: &str, cases: FaultyCases) {
        self.faults.extend(cases.describe(fault));
    }
}
