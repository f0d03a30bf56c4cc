//! The statements of a Polygon package, which are put together from their sections.

use std::path::Path;

use anyhow::Result;

use crate::files;
use crate::model::{Markup, Statement};

/// Polygon's names of languages, and their codes.
const LANGUAGES: [(&str, &str); 22] = [
    ("arabic", "ar"),
    ("chinese", "zh"),
    ("english", "en"),
    ("french", "fr"),
    ("german", "de"),
    ("hebrew", "he"),
    ("hungarian", "hu"),
    ("indonesian", "id"),
    ("italian", "it"),
    ("japanese", "ja"),
    ("kazakh", "kk"),
    ("korean", "ko"),
    ("persian", "fa"),
    ("polish", "pl"),
    ("portuguese", "pt"),
    ("romanian", "ro"),
    ("russian", "ru"),
    ("spanish", "es"),
    ("turkish", "tr"),
    ("ukrainian", "uk"),
    ("uzbek", "uz"),
    ("vietnamese", "vi"),
];
/// The code that ISO 639 has for an undetermined language.
const UNKNOWN_LANGUAGE: &str = "und";

/// The files of the sections in their order, with their headings.
const SECTIONS: [(&str, Option<&str>); 6] = [
    ("legend.tex", None),
    ("input.tex", Some("Input")),
    ("output.tex", Some("Output")),
    ("interaction.tex", Some("Interaction")),
    ("scoring.tex", Some("Scoring")),
    ("notes.tex", Some("Notes")),
];

pub fn statements(root: &Path) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    for folder in files::list(&root.join("statement-sections")) {
        let mut latex = String::new();
        for (name, heading) in SECTIONS {
            let Some(section) = read_section(&folder, name)? else { continue };
            latex.extend(heading.map(|heading| format!("\\section*{{{heading}}}\n\n")));
            latex += &format!("{}\n\n", without_own_commands(&section));
        }
        if latex.is_empty() {
            continue;
        }
        let row = LANGUAGES.iter().find(|(name, _)| folder.ends_with(name));
        statements.push(Statement {
            language: row.map_or(UNKNOWN_LANGUAGE, |(_, code)| code).to_owned(),
            title: read_section(&folder, "name.tex")?,
            markup: Markup::Latex(latex),
            folder,
        });
    }
    Ok(statements)
}

fn read_section(folder: &Path, name: &str) -> Result<Option<String>> {
    let file = folder.join(name);
    if !file.is_file() {
        return Ok(None);
    }
    let text = files::read_text(&file)?.trim().to_owned();
    Ok(if text.is_empty() { None } else { Some(text) })
}

/// Replaces what only Polygon's style defines.
fn without_own_commands(latex: &str) -> String {
    latex.replace("\\t{", "\\texttt{").replace("$$$", "$")
}
