//! The files in which DOMjudge keeps settings outside the manifest.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::formats::kattis::package::Package;
use crate::formats::reader::Reader;
use crate::model::Problem;
use crate::text;
use crate::units::seconds;

pub const INI_FILE: &str = "domjudge-problem.ini";

/// The time limit, which is in either of two files.
pub fn time_limit(home: &Path, reader: &Reader) -> Result<Option<Duration>> {
    let in_ini = ini_value(home, reader, "timelimit")?;
    let own_file = reader.optional_text(&home.join(".timelimit"))?;
    let Some(written) = own_file.or(in_ini) else { return Ok(None) };
    let written = unquoted(&written);
    let number = written
        .parse()
        .with_context(|| format!("the time limit {written:?} is not a number; write it in seconds in .timelimit or {INI_FILE}"))?;
    seconds(number).map(Some)
}

/// Warns of the scripts that a package names, and that only its DOMjudge server has.
pub fn note_special_scripts(problem: &mut Problem, home: &Path, reader: &Reader) -> Result<()> {
    if !problem.judging.checker().is_builtin() {
        return Ok(());
    }
    for (key, option) in [("special_compare", "--checker"), ("special_run", "--interactor")] {
        if let Some(name) = ini_value(home, reader, key)?
            && !["", "compare", "run"].contains(&name.as_str())
        {
            problem.warnings.push(format!(
                "{key} in {INI_FILE} names {name:?}, which only the server has; give it with {option}"
            ));
        }
    }
    Ok(())
}

/// The value of `key`. A semicolon starts a comment, and the last of several values counts.
fn ini_value(home: &Path, reader: &Reader, key: &str) -> Result<Option<String>> {
    let ini = reader.optional_text(&home.join(INI_FILE))?.unwrap_or_default();
    let mut settings = ini.lines().filter_map(|line| line.split(';').next()?.split_once('='));
    let found = settings.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(key));
    Ok(found.map(|(_, value)| unquoted(value).to_owned()))
}

fn unquoted(value: &str) -> &str {
    value.trim().trim_matches(['"', '\''])
}

/// An entry of `submissions.json`, whose key is the path of a submission.
#[derive(Deserialize)]
struct SubmissionDetails {
    entry_point: Option<String>,
    langid: Option<String>,
}

/// Gives the problem's solutions the entry points and the languages in `submissions.json`.
pub fn apply_submission_details(problem: &mut Problem, package: &Package) -> Result<()> {
    let path = package.home.join("submissions.json");
    let Some(json) = package.reader.optional_text(&path)? else { return Ok(()) };
    let entries: BTreeMap<String, SubmissionDetails> =
        serde_json::from_str(&json).with_context(|| text::path(&path))?;
    for (key, details) in entries {
        let name = key.trim_start_matches("submissions/").trim_end_matches('/');
        let Some(solution) = problem.solutions.iter_mut().find(|it| it.name == name) else {
            let warning = format!("{key:?} in submissions.json matches nothing, and is ignored");
            problem.warnings.push(warning);
            continue;
        };
        let source = &mut solution.source;
        source.entry = details.entry_point.or(source.entry.take());
        source.language = details.langid.map(usual_language_name).or(source.language.take());
    }
    Ok(())
}

fn usual_language_name(id: String) -> String {
    let name = match id.as_str() {
        "py2" => "python2",
        "py3" => "python3",
        "kt" => "kotlin",
        "rs" => "rust",
        _ => return id,
    };
    name.to_owned()
}
