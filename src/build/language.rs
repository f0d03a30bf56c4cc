//! The table of languages: the built-in one, with the user's changes.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use toml::Table;

use super::template::Template;
use crate::text;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip_deserializing)]
    pub name: String,
    pub title: String,
    pub extensions: Vec<String>,
    /// Extensions of files that sources use, but that are not compiled on their own.
    pub headers: Vec<String>,
    /// Other names, Kattis's codes among them.
    pub aliases: Vec<String>,
    /// A word of the `#!` line that chooses this language over others with the same extension.
    pub shebang: Option<String>,
    pub compiler: String,
    pub locate: Option<Locate>,
    pub flags: Template,
    pub debug_flags: Template,
    /// Used where the linker can, and never for a debug build.
    pub optional_flags: Template,
    pub compile: Template,
    pub precompile: Option<Precompile>,
    pub run: Template,
    /// Used in place of `run` when a package names the entry point.
    pub run_entry: Option<Template>,
    pub run_flags: Template,
    pub debug_run_flags: Template,
    pub env: BTreeMap<String, String>,
    pub debug_env: BTreeMap<String, String>,
    /// Set when the compiler minds a file's name or folder, and so gets a copy.
    pub staged: bool,
    /// Set when a file is named after its public class, as in Java.
    pub named_by_class: bool,
    /// What its runtime prints when it is refused memory.
    pub out_of_memory: Vec<String>,
    pub install: String,
}

/// How to ask a version manager's stand-in where the real compiler is.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    pub args: Template,
    /// The path from what it prints to the compiler.
    pub then: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Precompile {
    pub header: String,
    pub command: Template,
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

impl Language {
    /// Whether `path` is a source of this language, in any letter case. `a.C` is C++, not C.
    pub fn compiles(&self, path: &Path) -> bool {
        let extension = extension(path);
        let lower = if extension == "C" { extension.to_owned() } else { extension.to_lowercase() };
        self.extensions.iter().any(|known| *known == extension || *known == lower)
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.compiles(path)
            || self.headers.iter().any(|known| known.eq_ignore_ascii_case(extension(path)))
    }

    pub fn is_called(&self, name: &str) -> bool {
        std::iter::once(&self.name).chain(&self.aliases).any(|own| own.eq_ignore_ascii_case(name))
    }
}

/// The user's own come first, so that they win an extension.
pub struct Languages(Vec<Language>);

impl Languages {
    /// The built-in languages, changed key by key by the `[languages]` table of `judge.toml`.
    pub fn new(changes: &Table) -> Result<Self> {
        let builtin: Table = include_str!("languages.toml").parse()?;
        let mut entries = builtin.clone();
        for (name, change) in changes {
            let change =
                change.as_table().with_context(|| format!("[languages.{name}] must be a table"))?;
            let entry = entries.entry(name.to_lowercase()).or_insert(Table::new().into());
            entry.as_table_mut().context("a language is a table")?.extend(change.clone());
        }
        let read = |(name, entry): (&String, &toml::Value)| -> Result<Language> {
            let mut keys = entry.as_table().cloned().unwrap_or_default();
            while let Some(like) = keys.remove("like") {
                let base = like.as_str().and_then(|like| builtin.get(like)?.as_table());
                let mut base = base
                    .with_context(|| format!("`like` must name a built-in language, not {like}"))?
                    .clone();
                base.extend(keys);
                keys = base;
            }
            let mut language: Language = keys.try_into().map_err(|fault| anyhow!("{fault}"))?;
            ensure!(
                !language.extensions.is_empty() && !language.run.is_empty(),
                "a language needs `extensions` and `run`"
            );
            language
                .extensions
                .iter_mut()
                .for_each(|extension| *extension = extension.trim_start_matches('.').to_owned());
            language.name.clone_from(name);
            if language.title.is_empty() {
                language.title.clone_from(name);
            }
            Ok(language)
        };
        let all = entries
            .iter()
            .map(|entry| read(entry).with_context(|| format!("[languages.{}]", entry.0)));
        let mut all = all.collect::<Result<Vec<_>>>()?;
        all.sort_by_key(|language| {
            (builtin.contains_key(&language.name), language.shebang.is_some())
        });
        Ok(Self(all))
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        let exact = self.0.iter().find(|language| language.name.eq_ignore_ascii_case(name));
        exact.or_else(|| self.0.iter().find(|language| language.is_called(name))).with_context(
            || {
                let names: Vec<&str> =
                    self.0.iter().map(|language| language.name.as_str()).collect();
                format!("no language is called {name:?}; {}", text::suggest(name, &names))
            },
        )
    }

    /// The language of a file with this name, going by its extension alone.
    pub fn of_path(&self, path: &Path) -> Option<&Language> {
        self.0.iter().find(|language| language.compiles(path))
    }

    /// The language that the `#!` line of `text` asks for, among those with the file's extension.
    pub fn of_shebang(&self, path: &Path, text: &str) -> Option<&Language> {
        let line = text.strip_prefix("#!")?.lines().next()?;
        let is_asked = |language: &&Language| {
            language.shebang.as_ref().is_some_and(|word| line.contains(word))
        };
        self.0.iter().filter(is_asked).find(|language| language.compiles(path))
    }
}
