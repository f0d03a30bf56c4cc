//! What a new solution starts as: the user's own template, or else a built-in one.

use std::fs;
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result};

use crate::config::{self, Config};
use crate::language::Language;
use crate::model::Limits;
use crate::units::{MIB, show_size, show_time};
use crate::{files, text};

/// The name of the folder of templates, in a workspace and in the user's own folder.
pub const TEMPLATES_FOLDER: &str = "templates";
const DEFAULT_LANGUAGE: &str = "cpp";

/// A first solution for each usual extension.
const BUILT_IN: [(&str, &str); 8] = [
    ("c", include_str!("starters/c.txt")),
    ("cpp", include_str!("starters/cpp.txt")),
    ("go", include_str!("starters/go.txt")),
    ("java", include_str!("starters/java.txt")),
    ("js", include_str!("starters/js.txt")),
    ("kt", include_str!("starters/kt.txt")),
    ("py", include_str!("starters/py.txt")),
    ("rs", include_str!("starters/rs.txt")),
];

/// What a template can say of its problem.
pub struct Facts<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub url: &'a str,
    pub limits: Limits,
}

pub struct Starter<'a> {
    pub language: &'a Language,
    pub content: Vec<u8>,
}

impl<'a> Starter<'a> {
    /// The starter for the workspace at `root`. Its language is the one that was `asked` for, or
    /// else that of the settings, or else that of the user's first template.
    pub fn find(config: &'a Config, root: &Path, asked: Option<&str>) -> Result<Self> {
        let languages = &config.languages;
        let templates = list_templates(root);
        let of_template = templates.iter().find_map(|file| languages.of_path(file));
        let language = match (asked.or(config.settings.language.as_deref()), of_template) {
            (Some(name), _) => languages.named(name)?,
            (None, Some(language)) => language,
            (None, None) => languages.named(DEFAULT_LANGUAGE)?,
        };
        let content = match templates.iter().find(|file| language.compiles(file)) {
            Some(file) => fs::read(file).with_context(|| files::cannot_read(file))?,
            None => built_in(&language.extensions[0]).into(),
        };
        Ok(Self { language, content })
    }

    /// The solution for a problem, with each placeholder such as `{{problem.url}}` filled in.
    pub fn filled_in(&self, facts: &Facts) -> Vec<u8> {
        let Limits { time, memory_bytes, .. } = facts.limits;
        let values = [
            ("id", harmless(facts.id)),
            ("name", harmless(facts.name)),
            ("url", harmless(facts.url)),
            ("time_limit", show_time(time)),
            ("time_limit_ms", time.as_millis().to_string()),
            ("memory_limit", show_size(memory_bytes)),
            ("memory_limit_mib", (memory_bytes / MIB).to_string()),
        ];
        let placeholders = values.iter().map(|(key, _)| format!("{{{{problem.{key}}}}}"));
        let searcher = AhoCorasick::new(placeholders).expect("the placeholders are few and short");
        searcher.replace_all_bytes(&self.content, &values.map(|(_, value)| value))
    }

    pub fn file_name(&self) -> String {
        format!("solution.{}", self.language.extensions[0])
    }
}

/// A web page's text, changed so that it cannot end a comment or a string in double quotes, and so
/// cannot become code.
fn harmless(from_page: &str) -> String {
    let on_one_line = text::visible(from_page.replace(['\n', '\r', '\t'], " "));
    let unquoted = on_one_line.replace(['"', '`'], "'").replace(['\\', '$'], "");
    let mut harmless = String::new();
    for character in unquoted.chars() {
        let pair = (harmless.chars().next_back().unwrap_or(' '), character);
        if matches!(pair, ('*', '/') | ('/', '*') | ('\'', '\'')) {
            harmless.push(' ');
        }
        harmless.push(character);
    }
    harmless
}

/// The workspace's templates, and then the user's own.
fn list_templates(root: &Path) -> Vec<PathBuf> {
    let mut templates = files::list(&root.join(TEMPLATES_FOLDER));
    if let Some(folder) = config::user_folder() {
        templates.extend(files::list(&folder.join(TEMPLATES_FOLDER)));
    }
    templates
}

fn built_in(extension: &str) -> &'static str {
    BUILT_IN.iter().find(|(known, _)| *known == extension).map_or("", |(_, content)| content)
}
