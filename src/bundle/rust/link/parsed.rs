//! A crate that has been loaded and parsed, and is ready to be linked.

use std::collections::BTreeMap;

use super::survey::Survey;
use crate::bundle::rust::edition::Edition;
use crate::bundle::rust::syntax::{SyntaxError, Tokens};

/// The crates that come with the compiler.
pub const STANDARD_CRATES: [&str; 3] = ["std", "core", "alloc"];

/// The solution, or one of its libraries.
pub struct Crate {
    /// The name of the module that it becomes. That is empty for the solution, which is the root.
    pub module: String,
    /// The index of its Cargo package.
    pub package: usize,
    /// The edition that it is written in.
    pub edition: Edition,
    /// Whether it comes from a registry or a git repository.
    pub is_published: bool,
    /// Whether it stands in for the crate that defines `#[fastout]`.
    pub defines_fastout: bool,
    /// The index of each inlined crate that it uses, by its own name for that crate.
    pub externs: BTreeMap<String, usize>,
    pub tokens: Tokens,
    pub(super) survey: Survey,
}

impl Crate {
    pub fn new(
        module: String,
        package: usize,
        edition: Edition,
        text: String,
    ) -> Result<Self, SyntaxError> {
        let tokens = Tokens::new(text)?;
        let survey = Survey::of(&tokens);
        Ok(Self {
            module,
            package,
            edition,
            is_published: false,
            defines_fastout: false,
            externs: BTreeMap::new(),
            tokens,
            survey,
        })
    }

    pub fn is_library(&self) -> bool {
        !self.module.is_empty()
    }

    /// The name that one of this library's exported macros has in the root of the bundle.
    pub(super) fn unique_macro_name(&self, name: &str) -> String {
        format!("__{}_{name}", self.module)
    }
}
