//! Files of a problem that are built together with each solution.

use std::path::PathBuf;

/// Graders or stubs, which start the program and call the solution's functions, and their headers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Graders {
    /// The files of all languages. A solution gets those of its own, of which the first source starts
    /// the program.
    pub files: Vec<PathBuf>,
    /// The names under which a grader can import the solution, in a language that has modules.
    pub module_names: Vec<String>,
}
