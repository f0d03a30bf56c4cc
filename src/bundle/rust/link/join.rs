//! Puts the rewritten crates together in one text.
//!
//! The solution's own code comes first, then the modules that it had in other files, and then the
//! libraries. Only macros can upset that order, because a `macro_rules!` is in scope from its place
//! in the text onward.

use super::parsed::{Crate, STANDARD_CRATES};
use super::rewrite::{ALLOW_UNUSED, RootAdditions, rewrite_crate};
use crate::bundle::rust::edition::Edition;
use crate::bundle::rust::syntax::{Edits, Item, ItemKind, SyntaxError, Tokens, items_among};

/// The text of the bundle in `edition`. A library's `module` is renamed if its name is taken.
///
/// The solution must be the first of `crates`. `inlined_modules` are those of its top-level modules
/// that came from other files.
pub fn link(
    crates: &mut [Crate],
    inlined_modules: &[String],
    edition: Edition,
) -> Result<String, SyntaxError> {
    choose_module_names(crates);
    let mut root = RootAdditions::default();
    let mut libraries = String::new();
    for (index, library) in crates.iter().enumerate().skip(1) {
        let text = rewrite_crate(crates, index, edition, &mut root);
        // Cargo shows no warnings for a published crate either.
        let allow = if library.is_published { "#[allow(warnings)]\n" } else { ALLOW_UNUSED };
        libraries += &format!("\n{allow}mod {} {{\n{}\n}}\n", library.module, text.trim());
    }
    let solution_text = rewrite_crate(crates, 0, edition, &mut root);
    let solution = Crate::new(String::new(), crates[0].package, edition, solution_text)?;
    Ok(arrange(&solution, inlined_modules, &libraries, &root))
}

/// Adds `_lib` to the name of each library's module until nothing else in the root has that name.
fn choose_module_names(crates: &mut [Crate]) {
    let names_in_use = crates[0].survey.names_at_root().chain(STANDARD_CRATES);
    let mut taken: Vec<String> = names_in_use.map(String::from).collect();
    for library in &mut crates[1..] {
        while taken.contains(&library.module) {
            library.module += "_lib";
        }
        taken.push(library.module.clone());
    }
}

/// Puts the parts of the bundle in order. `libraries` is the text of all the libraries' modules.
fn arrange(
    solution: &Crate,
    inlined_modules: &[String],
    libraries: &str,
    root: &RootAdditions,
) -> String {
    let tokens = &solution.tokens;
    let items = items_among(tokens, tokens.indices());
    let mut edits = Edits::new(tokens);
    edits.insert(0, root.attributes.values().cloned().collect::<String>());

    // A library that came after a macro of the solution would call that macro in place of its own.
    let libraries_go_first = items
        .iter()
        .flat_map(|item| macros_brought_into_scope(tokens, item))
        .any(|name| calls_macro(libraries, name));
    if libraries_go_first && let Some(first_item) = items.first() {
        let start = tokens.bytes_with_documentation(&first_item.tokens).start;
        edits.insert(start, format!("{}\n", libraries.trim_start()));
    }

    let mut ending = cut_inlined_modules(tokens, &items, inlined_modules, &mut edits);
    for item in &root.items {
        ending += &format!("\n{ALLOW_UNUSED}{item}\n");
    }
    if !libraries_go_first {
        ending += libraries;
    }
    format!("{}\n{ending}", edits.apply().trim_end())
}

/// Whether `text` seems to call a macro by this bare name. A comment or a string may mislead it,
/// which only changes the order of the bundle.
fn calls_macro(text: &str, name: &str) -> bool {
    let call = format!("{name}!");
    text.match_indices(&call).any(|(byte, _)| !text[..byte].ends_with(is_path_character))
}

fn is_path_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == ':'
}

/// Cuts the inlined modules out of the solution, and returns their text.
///
/// A module stays where it is if it, or any item after it, brings macros into scope. Moving it
/// would then change which macros some code sees.
fn cut_inlined_modules(
    tokens: &Tokens,
    items: &[Item],
    inlined_modules: &[String],
    edits: &mut Edits,
) -> String {
    let last_with_macros = items.iter().rposition(|item| brings_macros_into_scope(tokens, item));
    let mut moved = String::new();
    for (index, item) in items.iter().enumerate() {
        let (ItemKind::Module, Some(name)) = (item.kind, item.name) else { continue };
        if !inlined_modules.iter().any(|inlined| inlined == tokens.name(name)) {
            continue;
        }
        let bytes = tokens.bytes_with_documentation(&item.tokens);
        if last_with_macros.is_some_and(|last| last >= index) {
            edits.insert(bytes.start, ALLOW_UNUSED);
        } else {
            moved += &format!("\n{ALLOW_UNUSED}{}\n", &tokens.text[bytes.clone()]);
            edits.remove(bytes);
        }
    }
    moved
}

/// The names of the macros that the code after a top-level item may see because of it.
fn macros_brought_into_scope<'a>(tokens: &'a Tokens, item: &Item) -> Vec<&'a str> {
    if !brings_macros_into_scope(tokens, item) {
        return Vec::new();
    }
    let keywords = item.tokens.clone().filter(|&index| tokens.at(index) == "macro_rules");
    keywords.map(|keyword| tokens.name(keyword + 2)).collect()
}

/// Whether an item is a `macro_rules!` or a `#[macro_use]` module.
fn brings_macros_into_scope(tokens: &Tokens, item: &Item) -> bool {
    item.kind == ItemKind::MacroRules || item.shares_its_macros(tokens)
}
