//! Library Checker's `task.md`, which is a template that holds several languages.

use std::path::Path;

use anyhow::Result;
use regex_lite::{Captures, Regex};
use toml::{Table, Value};

use crate::files;
use crate::model::{Markup, Statement};

/// The English statement.
pub fn statements(root: &Path) -> Result<Vec<Statement>> {
    let (template, settings) = (root.join("task.md"), root.join("info.toml"));
    if !template.is_file() || !settings.is_file() {
        return Ok(Vec::new());
    }
    let settings: Table = files::read_toml(&settings)?;
    let english = with_formats_as_text(&english_part(&files::read_text(&template)?));
    let placeholder = Regex::new(r"@\{(\w+)\.(\w+)\}")?;
    let markdown = placeholder.replace_all(&english, |found: &Captures| fill(found, &settings));
    Ok(vec![Statement {
        language: "en".to_owned(),
        title: settings.get("title").and_then(Value::as_str).map(str::to_owned),
        markup: Markup::Markdown(markdown.into_owned()),
        folder: root.to_owned(),
    }])
}

/// The lines that are English or common to all languages, without those that place the samples.
fn english_part(template: &str) -> String {
    let mut english = String::new();
    let mut is_kept = true;
    for line in template.lines() {
        if let Some(language) = line.trim().strip_prefix("@{lang.") {
            is_kept = ["en}", "end}"].contains(&language);
        } else if is_kept && !line.contains("@{example.") && !line.contains("@{keyword.sample}") {
            english += &format!("{line}\n");
        }
    }
    english
}

/// A block of code there shows a format, and has formulas in it. It becomes a quotation.
fn with_formats_as_text(markdown: &str) -> String {
    let mut text = String::new();
    let mut is_in_block = false;
    for line in markdown.lines() {
        if line.starts_with("```") || line.starts_with("~~~") {
            is_in_block = !is_in_block;
            text.push('\n');
        } else if is_in_block {
            text += &format!("> {line}  \n");
        } else {
            text += &format!("{line}\n");
        }
    }
    text
}

/// What a placeholder such as `@{param.N_MAX}` stands for.
fn fill(placeholder: &Captures, settings: &Table) -> String {
    let parameter = settings.get("params").and_then(|all| all.get(&placeholder[2]));
    match (&placeholder[1], &placeholder[2], parameter) {
        ("param", _, Some(Value::String(text))) => text.clone(),
        ("param", _, Some(number)) => number.to_string(),
        ("keyword", "statement", _) => "Problem Statement".to_owned(),
        ("keyword", word, _) => word[..1].to_uppercase() + &word[1..],
        _ => placeholder[0].to_owned(),
    }
}
