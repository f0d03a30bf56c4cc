//! A statement that is just a file with a usual name, as in judge's own problems, TPS and CMS.

use std::path::Path;

use anyhow::Result;

use crate::files;
use crate::model::{Markup, Statement};

/// Each place, and the language that a statement there is taken to have.
const PLACES: [(&str, &str); 13] = [
    ("statement.md", "en"),
    ("statement.tex", "en"),
    ("problem.md", "en"),
    ("problem.tex", "en"),
    ("statement/index.md", "en"),
    ("statement/statement.md", "en"),
    ("statement.pdf", "en"),
    ("problem.pdf", "en"),
    ("statement/statement.pdf", "en"),
    ("statement/english.pdf", "en"),
    ("statements/en.pdf", "en"),
    ("testo/english.pdf", "en"),
    ("testo/testo.pdf", "it"),
];

pub fn statements(root: &Path) -> Result<Vec<Statement>> {
    for (place, language) in PLACES {
        let file = root.join(place);
        if let Some(markup) = read_markup(&file)? {
            let folder = files::folder_of(&file).to_owned();
            let language = language.to_owned();
            return Ok(vec![Statement { language, title: None, markup, folder }]);
        }
    }
    Ok(Vec::new())
}

/// What `file` holds, if it exists and its extension is that of a statement.
pub fn read_markup(file: &Path) -> Result<Option<Markup>> {
    if !file.is_file() {
        return Ok(None);
    }
    Ok(match files::extension(file).as_str() {
        "md" => Some(Markup::Markdown(files::read_text(file)?)),
        "tex" => Some(Markup::Latex(files::read_text(file)?)),
        "pdf" => Some(Markup::Pdf(file.to_owned())),
        _ => None,
    })
}
