//! The statements of a Kattis package, its attachments, and the credits in its `problem.yaml`.

use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value};

use super::loose::read_markup;
use crate::files;
use crate::formats::reader::parse_strict_yaml;
use crate::model::{Publication, Statement};

const MANIFEST: &str = "problem.yaml";
const OTHER_KEYS: [&str; 6] =
    ["version", "source_url", "embargo_until", "keywords", "languages", "libraries"];
const OTHER_FOLDERS: [&str; 5] =
    ["solution", "problem_slide", "input_visualizer", "output_visualizer", "attachments/templates"];
const DISPLAY_EXTENSIONS: [&str; 4] = ["interaction", "statement", "download", "out"];

/// The statements that are named like `problem.en.tex`.
pub fn statements(root: &Path) -> Result<Vec<Statement>> {
    let manifest = read_manifest(root)?;
    let mut statements = Vec::new();
    for folder in ["statement", "problem_statement"].map(|name| root.join(name)) {
        for file in files::list(&folder) {
            let stem = files::stem(&file);
            let language = match stem.split('.').collect::<Vec<_>>()[..] {
                ["problem"] => "en".to_owned(),
                ["problem", language] => language.to_owned(),
                _ => continue,
            };
            let Some(markup) = read_markup(&file)? else { continue };
            let title = manifest.get("name").and_then(|names| names.get(&language)).and_then(name);
            statements.push(Statement { language, title, markup, folder: folder.clone() });
        }
    }
    Ok(statements)
}

pub fn add_details(publication: &mut Publication, root: &Path) -> Result<()> {
    publication.attachments = files::list(&root.join("attachments"));
    publication.attachments.retain(|file| file.is_file());
    if !root.join(MANIFEST).is_file() {
        return Ok(());
    }
    let manifest = read_manifest(root)?;
    publication.uuid = manifest.get("uuid").and_then(name);
    publication.license = manifest.get("license").and_then(name);
    publication.rights_owner = manifest.get("rights_owner").and_then(name);
    let sources = manifest.get("source").map(names).unwrap_or_default();
    if !sources.is_empty() {
        publication.source = Some(sources.join(", "));
    }
    if let Some(credits) = manifest.get("credits").or(manifest.get("author")) {
        publication.authors = names(credits.get("authors").unwrap_or(credits));
        let roles = credits.as_object().into_iter().flat_map(Map::keys);
        let other_roles = roles.filter(|role| *role != "authors");
        publication.others.extend(other_roles.map(|role| format!("credits.{role}")));
    }
    let keys = OTHER_KEYS.into_iter().filter(|key| manifest.contains_key(*key));
    publication.others.extend(keys.map(|key| format!("the key {key}")));
    let folders = OTHER_FOLDERS.into_iter().filter(|name| root.join(name).is_dir());
    publication.others.extend(folders.map(|name| format!("{name}/")));

    publication.sample_displays = files::list(&root.join("data/sample"));
    let displays = &mut publication.sample_displays;
    displays.retain(|file| DISPLAY_EXTENSIONS.contains(&files::extension(file).as_str()));
    Ok(())
}

/// The keys of `problem.yaml` that have values.
fn read_manifest(root: &Path) -> Result<Map<String, Value>> {
    let path = root.join(MANIFEST);
    if !path.is_file() {
        return Ok(Map::new());
    }
    let mut manifest: Map<String, Value> = parse_strict_yaml(&path, &files::read_text(&path)?)?;
    manifest.retain(|_, value| !value.is_null());
    Ok(manifest)
}

/// A string, or the `name` in a map.
fn name(value: &Value) -> Option<String> {
    Some(value.get("name").unwrap_or(value).as_str()?.to_owned())
}

/// The names of one value, or of a list of them.
fn names(value: &Value) -> Vec<String> {
    match value {
        Value::Array(list) => list.iter().filter_map(name).collect(),
        single => Vec::from_iter(name(single)),
    }
}
