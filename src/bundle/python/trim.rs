//! Rewrites a package's `__init__.py` without the re-exports that were left out.

use std::collections::BTreeSet;

use super::code::Code;
use super::imports::Import;
use super::module::Module;
use super::reach::Reached;
use super::tokens::words;

/// The code of `package`, with only the re-exports that are `reached`.
pub fn trimmed(package: &Module, reached: &Reached) -> Code {
    let code = &package.code;
    let imports: Vec<(usize, &Import)> = package.imports.named.iter().enumerate().collect();
    let mut source = Vec::new();
    let mut copied = 0;
    for of_statement in imports.chunk_by(|first, second| first.1.statement == second.1.statement) {
        let mut kept = of_statement.to_vec();
        kept.retain(|(index, _)| !reached.trimmed.contains(&(package.name.clone(), *index)));
        if kept.len() == of_statement.len() {
            continue;
        }
        let statement = &code.statements[of_statement[0].1.statement];
        let bytes = code.bytes_of(statement);
        source.extend(&code.source[copied..bytes.start]);
        copied = bytes.end;
        let has_own_line = code.tokens_of(statement)[0].indentation.is_some()
            && code.source[copied..].starts_with(b"\n");
        if let Some((_, first)) = kept.first() {
            let members: Vec<String> = kept.iter().map(|(_, import)| member_of(import)).collect();
            if first.member.is_some() {
                source.extend(format!("from {} ", first.module).bytes());
            }
            source.extend(format!("import {}", members.join(", ")).bytes());
        } else if has_own_line {
            copied += 1;
        } else {
            source.extend(b"pass");
        }
    }
    source.extend(&code.source[copied..]);
    source.extend(shorter_list_of_names(package, reached).bytes());
    Code::new(&source, false)
}

fn member_of(import: &Import) -> String {
    let member = import.member.as_ref().unwrap_or(&import.module);
    match &import.alias {
        Some(alias) => format!("{member} as {alias}"),
        None => member.clone(),
    }
}

/// A statement that takes the names which may now be missing out of `__all__`, if that is needed.
fn shorter_list_of_names(package: &Module, reached: &Reached) -> String {
    let mut unwanted: BTreeSet<&str> = package.code.strings().collect();
    unwanted.retain(|&text| words(text).next() == Some(text) && !reached.wanted.contains(text));
    if unwanted.is_empty() || !package.defined_names().iter().any(|name| name == "__all__") {
        return String::new();
    }
    let unwanted = Vec::from_iter(unwanted).join(" ");
    format!("__all__ = [name for name in __all__ if name not in \"{unwanted}\".split()]\n")
}
