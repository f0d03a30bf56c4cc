//! Stands in for a crate of procedural macros, which only a crate of their own can define.
//!
//! Many crates offer such macros, and most solutions use none of them. So each macro becomes a
//! function that holds an obstacle, and is a fault only if pruning finds that it is reached.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::link::{FASTOUT, FASTOUT_PACKAGE};
use super::load::Loader;
use super::manifest::Package;
use super::syntax::{Tokens, item_at};
use crate::bundle::sources::location;
use crate::{files, text};

/// The text of the crate that takes the place of `package`. `solution` is blamed for a macro that no
/// file is seen to name.
pub fn stand_in_for(package: &Package, solution: &Path, loader: &mut Loader) -> Result<String> {
    let tokens = Tokens::new(files::read_text(&package.library_root())?)?;
    let mut text = String::new();
    for name in macro_names(&tokens) {
        if package.name() == FASTOUT_PACKAGE && name == FASTOUT {
            text += "/// Its work is written out in each function that had this attribute.\n";
            text += &format!("pub fn {FASTOUT}() {{}}\n");
            continue;
        }
        let place = first_mention(name, &loader.inputs.paths).unwrap_or(text::path(solution));
        let placeholder = loader.obstacles.add(format!(
            "{place}: `{}` is a crate of procedural macros, which cannot be inlined; \
             write out what `{name}` makes",
            package.library_name()
        ));
        text += &format!("pub fn {name}() {{ {placeholder} }}\n");
    }
    Ok(text)
}

/// The names of the procedural macros that the root file of a crate defines.
fn macro_names(tokens: &Tokens) -> Vec<&str> {
    let mut names = Vec::new();
    for hash in tokens.indices() {
        let Some(bracket) = tokens.attribute_bracket(hash) else { continue };
        let name = match tokens.at(bracket + 1) {
            "proc_macro_derive" => Some(bracket + 3),
            "proc_macro" | "proc_macro_attribute" => item_at(tokens, hash..tokens.len()).name,
            _ => None,
        };
        names.extend(name.map(|name| tokens.at(name)));
    }
    names
}

/// The location of the first token among some Rust files that is `name`.
fn first_mention(name: &str, inputs: &[PathBuf]) -> Option<String> {
    for file in inputs {
        if let Ok(text) = files::read_text(file)
            && text.contains(name)
            && let Ok(tokens) = Tokens::new(text)
            && let Some(index) = tokens.indices().find(|&index| tokens.name(index) == name)
        {
            return Some(location(file, tokens.line_number(tokens.bytes(index).start)));
        }
    }
    None
}
