//! Languages that are not bundled: a file passes through if it needs no other.
//!
//! A compiler notices a missing module by itself. An interpreter would only do so on the judge.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Candidate, place, read_bytes};
use crate::build::Language;
use crate::{files, text};

pub fn pass_through(path: &Path, language: &Language) -> Result<Candidate> {
    let content = read_bytes(path)?;
    for (index, line) in String::from_utf8_lossy(&content).lines().enumerate() {
        let local = line.split(';').map(str::trim).find_map(|statement| {
            match language.extensions[0].as_str() {
                "py" => python_import(statement, path),
                "js" => javascript_import(statement),
                "sh" => shell_import(statement),
                _ => None,
            }
        });
        if let Some(module) = local {
            bail!(
                "{}: `{}` is a local module, and only Rust, C and C++ are bundled; paste its code in",
                place(path, index + 1),
                text::visible(module)
            );
        }
    }
    let mut candidate = Candidate { inputs: vec![path.to_owned()], ..Candidate::default() };
    candidate.draft.push(&files::file_name(path), true, |_| content.clone());
    Ok(candidate)
}

fn python_import<'a>(statement: &'a str, path: &Path) -> Option<&'a str> {
    let statement = statement.split('#').next()?;
    // A block may begin on the line of its `try:` or `if`.
    let (modules, members) =
        match statement.rsplit(':').next()?.trim().split_once(char::is_whitespace)? {
            ("import", modules) => (modules, ""),
            ("from", rest) => rest.split_once(" import")?,
            _ => return None,
        };
    // A mere folder called `math` does not hide the standard module.
    let is_local = |module: &&str| {
        let place = path.with_file_name(module.replace('.', "/"));
        let inside = members.split([' ', ',', '(', ')']).filter(|member| !member.is_empty());
        let mut files = inside.chain(["__init__"]).map(|it| place.join(it)).chain([place.clone()]);
        let is_source = |file: PathBuf| file != path && file.is_file();
        module.starts_with('.') || files.any(|file| is_source(file.with_extension("py")))
    };
    modules.split(',').filter_map(|module| module.split_whitespace().next()).find(is_local)
}

fn javascript_import(statement: &str) -> Option<&str> {
    let parts: Vec<&str> = statement.split(['"', '\'', '`']).collect();
    let import = parts.windows(2).find(|pair| {
        let before = pair[0].trim_end_matches([' ', '(']);
        ["require", "import", "from"].iter().any(|word| before.ends_with(word))
            && ["./", "../"].iter().any(|start| pair[1].starts_with(start))
    });
    import.filter(|_| !statement.starts_with("//")).map(|pair| pair[1])
}

fn shell_import(statement: &str) -> Option<&str> {
    let (command, file) = statement.split_once(' ')?;
    (["source", "."].contains(&command) && !file.starts_with('<')).then_some(file)
}
