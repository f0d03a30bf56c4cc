//! What every command starts from: the workspace, the user's settings, the languages and the cache.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::{Table, Value};

use crate::cache::Cache;
use crate::discover::{Finder, Request, Workspace};
use crate::language::{Languages, Template};
use crate::model::TimeFactor;
use crate::online_judge::OnlineJudges;
use crate::{files, os, text};

pub const SETTINGS_FILE: &str = "judge.toml";

/// The keys of `judge.toml`. Users have stored these, so none may be removed or change its meaning.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The language of new solutions.
    pub language: Option<String>,
    /// Changes to the table of languages, which `language/` reads.
    languages: Table,
    /// Changes to the table of online judges, which `online_judge/` reads.
    judges: Table,
    /// What every time limit is multiplied by on this machine.
    pub time_factor: TimeFactor,
    /// Where the problems are that sources name by their URLs. Once read, the paths are absolute.
    pub problem_folders: Vec<PathBuf>,
    pub listen: ListenSettings,
    pub submit: SubmitSettings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ListenSettings {
    /// A pattern for the folder of each problem. Without one, problems go into the workspace.
    pub folder: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SubmitSettings {
    /// The command line of the online judge's client. It is empty if none is set.
    pub command: Template,
}

pub struct Config {
    pub current_folder: PathBuf,
    pub workspace: Option<Workspace>,
    pub settings: Settings,
    /// The files that the settings came from.
    pub settings_files: Vec<PathBuf>,
    pub languages: Languages,
    pub cache: Cache,
}

impl Config {
    /// The configuration for the current folder.
    pub fn load() -> Result<Self> {
        let current_folder = env::current_dir().context("cannot find the current folder")?;
        let settings_files = find_settings_files(&current_folder);
        let settings = read_settings(&settings_files)?;
        let languages =
            Languages::new(&settings.languages).with_context(|| name_either(&settings_files))?;
        let workspace = Workspace::around(&current_folder);
        let cache = Cache::new(workspace.as_ref().map(|workspace| workspace.root.as_path()));
        Ok(Self { current_folder, workspace, settings, settings_files, languages, cache })
    }

    /// A finder of targets from the current folder. The language in `request` may go by any of its
    /// names.
    pub fn finder(&self, mut request: Request) -> Result<Finder<'_>> {
        if let Some(name) = &mut request.language {
            *name = self.languages.named(name)?.name.clone();
        }
        Ok(Finder {
            current_folder: &self.current_folder,
            workspace: self.workspace.as_ref(),
            problem_folders: &self.settings.problem_folders,
            cache: &self.cache,
            is_source: Box::new(|path| self.languages.of_path(path).is_some()),
            request,
        })
    }

    /// The languages as they would be if `project_settings` were the nearest settings file.
    pub fn languages_with(project_settings: Option<PathBuf>) -> Result<Languages> {
        let mut paths = Vec::from_iter(user_folder().as_deref().and_then(settings_in));
        paths.extend(project_settings);
        Languages::new(&read_settings(&paths)?.languages).with_context(|| name_either(&paths))
    }

    /// The table of online judges. Few commands need it, so it is read on demand.
    pub fn online_judges(&self) -> Result<OnlineJudges> {
        OnlineJudges::new(&self.settings.judges).with_context(|| name_either(&self.settings_files))
    }

    /// The workspace around the current folder, or else the one that a first problem would make of
    /// that folder.
    pub fn workspace_or_new(&self) -> Workspace {
        let new = Workspace { root: self.current_folder.clone() };
        self.workspace.clone().unwrap_or(new)
    }
}

/// The folder of the user's own settings and templates, such as `~/.config/judge`.
pub fn user_folder() -> Option<PathBuf> {
    let named = os::settings_folder()?.join("judge");
    // On macOS, settings that lie in `~/Library/Application Support` are found too.
    let native = dirs::config_dir()?.join("judge");
    let has_variable = env::var_os("XDG_CONFIG_HOME").is_some();
    Some(if !has_variable && !named.exists() && native.exists() { native } else { named })
}

/// The user's own settings, and then the nearest ones at or above `folder`, where they exist.
fn find_settings_files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    found.extend(user_folder().as_deref().and_then(settings_in));
    found.extend(folder.ancestors().find_map(settings_in));
    found
}

fn settings_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(SETTINGS_FILE)).filter(|file| file.is_file())
}

/// Reads settings files as one, in which a later file overrides an earlier one key by key. Only its
/// `problem_folders` do not replace the earlier ones, but go before them.
fn read_settings(paths: &[PathBuf]) -> Result<Settings> {
    let mut merged = Table::new();
    let mut problem_folders = Vec::new();
    for path in paths {
        // Each file is first read as settings by itself, so that a fault is shown with its line.
        let own = files::read_toml::<Settings>(path)?;
        problem_folders.splice(0..0, own.problem_folders.iter().map(|it| listed_folder(it, path)));
        merge_tables(&mut merged, files::read_toml(path)?);
    }
    let settings = merged.try_into().with_context(|| name_either(paths))?;
    Ok(Settings { problem_folders, ..settings })
}

/// The folder that a `settings_file` means by a path that starts from it, or from `~`.
fn listed_folder(written: &Path, settings_file: &Path) -> PathBuf {
    let folder = match (written.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => files::folder_of(settings_file).join(written),
    };
    files::resolve(&folder).unwrap_or(folder)
}

fn merge_tables(earlier: &mut Table, later: Table) {
    for (key, value) in later {
        match (earlier.get_mut(&key), value) {
            (Some(Value::Table(earlier)), Value::Table(later)) => merge_tables(earlier, later),
            (_, value) => _ = earlier.insert(key, value),
        }
    }
}

/// Names the files that a fault in the merged settings may come from.
fn name_either(paths: &[PathBuf]) -> String {
    let names: Vec<String> = paths.iter().map(|path| text::path(path)).collect();
    names.join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_settings_override_single_keys_and_not_whole_tables() {
        let mut settings: Table = "[languages.cpp]\nflags = 'a'\ntitle = 'C++'".parse().unwrap();
        merge_tables(&mut settings, "[languages.cpp]\nflags = 'b'".parse().unwrap());
        assert_eq!(settings, "[languages.cpp]\nflags = 'b'\ntitle = 'C++'".parse().unwrap());
    }
}
