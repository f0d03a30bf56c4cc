//! Languages that have no bundler: a single file passes through unchanged if it needs no other.
//!
//! A compiler notices a missing module when the export is compiled alone. An interpreter would
//! notice it only on the online judge, so scripts are searched for imports of local files. The
//! search looks at one statement at a time, and does not parse the language.

use std::path::Path;

use anyhow::{Result, bail};

use super::candidate::Candidate;
use super::fit::Owner;
use super::sources::{location, read_source};
use crate::language::dependencies::{Script, javascript, python};
use crate::language::{DependencyFinder, Language, go};
use crate::{files, text};

/// A module of the user's that a source imports.
struct LocalImport<'a> {
    module: &'a str,
    line_number: usize,
}

/// Finds the local module that one statement of a script imports.
type StatementReader = for<'a> fn(&'a str, &Script) -> Option<&'a str>;

/// The file at `path` as it is. Fails if it imports a local module.
pub fn pass_through(path: &Path, language: &Language) -> Result<Candidate> {
    let content = read_source(path)?;
    let text = String::from_utf8_lossy(&content);
    if let Some(import) =
        first_local_import(&Script { file: path, text: &text, main: path, language })
    {
        bail!(
            "{}: `{}` is a local module, and {} is not bundled; paste its code in",
            location(path, import.line_number),
            text::visible(import.module),
            language.title
        );
    }
    let mut candidate = Candidate { inputs: vec![path.to_owned()], ..Candidate::default() };
    candidate.draft.push(&files::file_name(path), Owner::Solution, |_| content.clone());
    Ok(candidate)
}

/// The first local import of `script`, in a language whose compiler may not notice it.
fn first_local_import<'a>(script: &Script<'a>) -> Option<LocalImport<'a>> {
    match script.language.dependency_finder() {
        DependencyFinder::Python => {
            let import = python::imports(script.text).into_iter().find(|it| it.is_local(script))?;
            Some(LocalImport { module: import.module, line_number: import.line_number })
        }
        DependencyFinder::JavaScript => find_in_statements(script, javascript_import),
        DependencyFinder::Shell => find_in_statements(script, shell_import),
        // The cache may lie inside the module, and Go would then find its packages from there.
        DependencyFinder::Imports if script.language.go_modules => {
            find_in_statements(script, go_import)
        }
        DependencyFinder::Imports | DependencyFinder::C | DependencyFinder::Classes => None,
    }
}

fn find_in_statements<'a>(script: &Script<'a>, read: StatementReader) -> Option<LocalImport<'a>> {
    for (index, line) in script.text.lines().enumerate() {
        if let Some(module) = line.split(';').find_map(|statement| read(statement.trim(), script)) {
            return Some(LocalImport { module, line_number: index + 1 });
        }
    }
    None
}

fn javascript_import<'a>(statement: &'a str, script: &Script) -> Option<&'a str> {
    if statement.starts_with("//") {
        return None;
    }
    let mut specifiers = javascript::specifiers(statement).into_iter().flatten();
    specifiers.find(|specifier| javascript::is_local(specifier, script))
}

/// Recognises `source file` and `. file`, but not `source <(command)`.
fn shell_import<'a>(statement: &'a str, _script: &Script) -> Option<&'a str> {
    match statement.split_once(' ')? {
        ("source" | ".", file) if !file.starts_with('<') => Some(file),
        _ => None,
    }
}

/// Recognises the quoted path of a package in the script's own module.
fn go_import<'a>(statement: &'a str, script: &Script) -> Option<&'a str> {
    let path = statement.split('"').nth(1).filter(|path| path.contains('/'))?;
    let folder = path.strip_prefix(&go::module_name(script.file)?)?.strip_prefix('/')?;
    go::module_around(script.file)?.join(folder).is_dir().then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    #[test]
    fn only_local_imports_are_found() {
        let cases = [
            ("python", "from .tree import Node", Some(".tree")),
            ("python", "try: from . import tree", Some(".")),
            ("python", "import sys  # from . import tree", None),
            ("js", "const tree = require('./tree')", Some("./tree")),
            ("js", "import { Node } from \"../tree.js\"", Some("../tree.js")),
            ("js", "const fs = require('fs')", None),
            ("js", "open('./input.txt')", None),
            ("js", "// require('./tree')", None),
            ("bash", "source lib.sh", Some("lib.sh")),
            ("bash", ". ./lib.sh", Some("./lib.sh")),
            ("bash", "source <(echo a=1)", None),
            ("bash", "echo source", None),
        ];
        let languages = Languages::new(&Default::default()).unwrap();
        let file = Path::new("absent/a");
        for (name, text, expected) in cases {
            let script =
                Script { file, text, main: file, language: languages.named(name).unwrap() };
            assert_eq!(first_local_import(&script).map(|it| it.module), expected, "{text}");
        }
    }
}
