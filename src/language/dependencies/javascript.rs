//! The modules that a JavaScript file asks Node for, and the files that they may mean.

use std::collections::BTreeSet;
use std::env;
use std::path::PathBuf;

use super::inputs::Inputs;
use super::script::Script;
use crate::{files, os};

/// The built-in modules that load and read nothing unless they are given a path.
const PLAIN_MODULES: &str = "assert buffer console crypto events fs os path perf_hooks process \
    readline stream string_decoder timers util v8";
/// What Node tries after the name of a module.
const ENDINGS: [&str; 6] = ["", ".js", ".json", ".node", "/index.js", "/index.json"];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What each `require` or `import` of `code` asks for. One that computes its module has no name.
pub fn specifiers(code: &str) -> Vec<Option<&str>> {
    let mut specifiers = Vec::new();
    for keyword in ["require", "import", "from"] {
        for (start, _) in code.match_indices(keyword) {
            let rest = &code[start + keyword.len()..];
            let after = rest.trim_start();
            if code[..start].ends_with(char::is_alphanumeric)
                || rest.starts_with(char::is_alphanumeric)
            {
                continue;
            }
            if after.starts_with(QUOTES) {
                specifiers.push(after[1..].split(QUOTES).next());
            } else if keyword != "from" && after.starts_with('(') {
                specifiers.push(only_literal(&after[1..]));
            } else if keyword == "require" {
                // Under another name, `require` may be asked for anything.
                specifiers.push(None);
            }
        }
    }
    specifiers
}

/// The text of the literal that `arguments` start with, if their closing bracket comes right after.
fn only_literal(arguments: &str) -> Option<&str> {
    let (literal, after) = arguments.trim_start().strip_prefix(QUOTES)?.split_once(QUOTES)?;
    (after.trim_start().starts_with(')') && !literal.contains("${")).then_some(literal)
}

/// Whether `specifier` names a file of the user's, by its path or in a folder of `NODE_PATH`.
pub fn is_local(specifier: &str, script: &Script) -> bool {
    is_path(specifier) || candidates(specifier, script).iter().any(|file| file.is_file())
}

fn is_path(specifier: &str) -> bool {
    ["./", "../", "/"].iter().any(|start| specifier.starts_with(start))
}

fn is_plain(specifier: &str) -> bool {
    let name = specifier.trim_start_matches("node:").split('/').next();
    PLAIN_MODULES.split(' ').any(|plain| Some(plain) == name)
}

/// The user's files that `specifier` loads if they exist. Node follows a link to the script.
fn candidates(specifier: &str, script: &Script) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if is_path(specifier) {
        folders.extend(os::real_path(script.file).map(|real| files::folder_of(&real).to_owned()));
    } else if !is_plain(specifier)
        && let Some(list) = script.language.variable("NODE_PATH")
    {
        folders.extend(env::split_paths(&list));
    }
    let mut candidates = Vec::new();
    for folder in folders {
        let paths = ENDINGS.map(|ending| folder.join(format!("{specifier}{ending}")));
        candidates.extend(paths.iter().map(|path| path.components().collect::<PathBuf>()));
    }
    candidates
}

/// What Node loads for `script`. That is not all known if it asks for a package, whose manifest may
/// lead anywhere.
pub fn modules(script: &Script) -> Inputs {
    let mut inputs = Inputs::default();
    let mut packages = BTreeSet::new();
    for specifier in specifiers(script.text) {
        let Some(specifier) = specifier else {
            inputs.is_incomplete = true;
            continue;
        };
        if !is_plain(specifier) && !is_path(specifier) {
            packages.insert(specifier);
        }
        for candidate in candidates(specifier, script) {
            if candidate.is_file() {
                inputs.read.push(candidate);
            } else {
                inputs.is_incomplete |= candidate.join("package.json").exists();
                inputs.consulted.push(candidate);
            }
        }
    }
    if !packages.is_empty() {
        inputs.add(installed_files(&packages, script));
    }
    inputs
}

/// The files of the installed `packages`, and those of the others, which they may use in turn. A
/// folder with very many is passed over.
fn installed_files(packages: &BTreeSet<&str>, script: &Script) -> Inputs {
    let mut inputs = Inputs { is_incomplete: true, ..Inputs::default() };
    let real_file = os::real_path(script.file).unwrap_or_default();
    for folder in real_file.ancestors().skip(1).map(|above| above.join("node_modules")) {
        inputs.add_tree(&folder);
        for specifier in packages {
            let depth = if specifier.starts_with('@') { 2 } else { 1 };
            inputs.add_tree(&folder.join(specifier.split('/').take(depth).collect::<PathBuf>()));
        }
    }
    inputs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_has_a_name_only_if_it_is_not_computed() {
        let cases: [(&str, &[Option<&str>]); 8] = [
            ("const a = require('./a'), b = require( \"b\" )", &[Some("./a"), Some("b")]),
            ("import { a } from \"../a.js\"", &[Some("../a.js")]),
            ("import './a.js'", &[Some("./a.js")]),
            ("require('./' + name)", &[None]),
            ("await import(`./${name}`)", &[None]),
            ("require(name)", &[None]),
            ("const r = require; r('./a')", &[None]),
            ("Array.from('ab'); let required = from; open('./a')", &[]),
        ];
        for (code, expected) in cases {
            assert_eq!(specifiers(code), expected, "{code}");
        }
    }
}
