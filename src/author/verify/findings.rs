//! What verifying a problem has found.

use std::time::Duration;

use crate::text;

pub struct Findings {
    /// What makes the problem unsound. Each says what to do about it.
    pub faults: Vec<String>,
    /// What could not be checked, may be meant, or is a matter of taste.
    pub warnings: Vec<String>,
    pub suggested_limit: Option<SuggestedTimeLimit>,
}

#[derive(Clone, Copy)]
pub struct SuggestedTimeLimit {
    pub limit: Duration,
    /// The slowest run that has to be in time.
    pub slowest: Duration,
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

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// `finding` with the names of the cases, if there are any.
    fn describe(self, finding: &str) -> Option<String> {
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

    pub(super) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// Adds a single warning for all of `cases`, if there are any.
    pub(super) fn warn_of_cases(&mut self, warning: &str, cases: FaultyCases) {
        self.warnings.extend(cases.describe(warning));
    }

    pub fn make_warnings_faults(&mut self) {
        self.faults.append(&mut self.warnings);
    }
}
