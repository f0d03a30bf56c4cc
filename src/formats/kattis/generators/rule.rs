//! The keys of one case in `generators.yaml`, and the files that they stand for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use serde_json::{Map, Value};
use sha2::{Digest, Sha512};

use crate::formats::kattis::package::{Package, programs_in, scalar_text};
use crate::formats::kattis::scoring::{SAMPLE, SECRET};
use crate::formats::recipes::solved_by;
use crate::model::{AnswerRecipe, Content, GeneratorCall, InputRecipe, Recipe, Solution, Source};

/// The keys that give the content of the file with that extension.
const FILE_KEYS: [&str; 9] = [
    "in",
    "ans",
    "out",
    "yaml",
    "interaction",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];
const OTHER_CASE_KEYS: [&str; 4] = ["generate", "copy", "count", "match"];
/// What `{name}` stands for. A generator may write the files of this case in place of printing.
const WORKING_NAME: &str = "testcase";
const MAX_COUNT: i64 = 10_000;
const MAX_RETRIES: u64 = 1000;
const SEED_LIMIT: u32 = 1 << 31;

static SEED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{seed(:[0-9]+)?\}").expect("the pattern is valid"));

/// The settings that a group passes on to all that is in it.
#[derive(Clone, Default)]
pub struct Inherited {
    /// This is not set where the file says nothing, and is null where it says that there is none.
    solution: Option<Value>,
    salt: String,
    /// How often a generator is tried in all.
    tries: Option<u64>,
}

impl Inherited {
    pub fn with(&self, own: &Map<String, Value>) -> Self {
        Self {
            solution: own.get("solution").or(self.solution.as_ref()).cloned(),
            salt: own.get("random_salt").map_or_else(|| self.salt.clone(), scalar_text),
            tries: own.get("retries").and_then(Value::as_u64).or(self.tries),
        }
    }
}

pub struct CaseFiles {
    /// A sample that only the statement shows has none.
    pub recipe: Option<Recipe>,
    /// Its other files, by their extensions.
    pub others: BTreeMap<&'static str, Content>,
}

/// Whether a member of `data` is a case. Any other is a group.
pub fn is_case(member: &Value) -> bool {
    let Value::Object(keys) = member else { return true };
    FILE_KEYS.iter().chain(&OTHER_CASE_KEYS).any(|key| keys.contains_key(*key))
}

/// The values that a case's `count` stands for, if it has one. There is at least one.
pub fn count_values(rule: &Value) -> Result<Option<Vec<i64>>> {
    let (first, last) = match rule.get("count") {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::Array(list)) if !list.is_empty() => {
            let values: Option<Vec<i64>> = list.iter().map(Value::as_i64).collect();
            return Ok(Some(values.context("a list of counts holds whole numbers")?));
        }
        Some(count) => {
            let text = scalar_text(count);
            let (first, last) = text.split_once("..=").unwrap_or(("1", &text));
            let bounds = first.parse::<i64>().ok().zip(last.parse::<i64>().ok());
            bounds.context("`count` is a number, a list, or a range such as 1..=5")?
        }
    };
    ensure!(
        first <= last && last.abs_diff(first) < MAX_COUNT as u64,
        "`count` must give 1 to {MAX_COUNT} cases"
    );
    Ok(Some((first..=last).collect()))
}

pub struct RuleReader<'a> {
    package: &'a Package<'a>,
    /// The top-level `generators`, which gives the files of generators that have several.
    named_generators: Option<&'a Value>,
    /// The reference where the file names none.
    first_accepted: Option<PathBuf>,
}

impl<'a> RuleReader<'a> {
    pub fn new(package: &'a Package<'a>, named_generators: Option<&'a Value>) -> Self {
        let accepted = programs_in(&package.home.join("submissions/accepted"));
        Self { package, named_generators, first_accepted: accepted.into_iter().next() }
    }

    /// The files of a case in `folder`. `count` is its own among the values of the rule's `count`.
    pub fn files_of(
        &self,
        folder: &str,
        rule: &Value,
        outer: &Inherited,
        count: Option<i64>,
    ) -> Result<CaseFiles> {
        let keys = keys_of(rule)?;
        let inherited = outer.with(&keys);
        let mut others = self.given_files(&keys)?;
        let input = match (others.remove("in"), keys.get("generate")) {
            (Some(content), _) => InputRecipe::Given(content),
            (None, Some(command)) => {
                self.generator_call(&scalar_text(command), &inherited, count)?.into()
            }
            (None, None) if folder.starts_with(SAMPLE) && !others.is_empty() => {
                return Ok(CaseFiles { recipe: None, others });
            }
            (None, None) => bail!("it needs `generate`, `in`, or `copy` with a file that exists"),
        };
        let answer = match others.remove("ans") {
            Some(content) => AnswerRecipe::Given(content),
            None if folder.starts_with(SAMPLE) || folder.starts_with(SECRET) => {
                self.answer(&inherited)?
            }
            None => AnswerRecipe::None,
        };
        // Includes and counts repeat inputs on purpose.
        Ok(CaseFiles {
            recipe: Some(Recipe { may_repeat: true, ..Recipe::new(input, answer) }),
            others,
        })
    }

    /// The files that are copied or written out, by their extensions.
    fn given_files(&self, keys: &Map<String, Value>) -> Result<BTreeMap<&'static str, Content>> {
        let mut given = BTreeMap::new();
        for extension in FILE_KEYS {
            let copied =
                keys.get("copy").map(|it| self.path(&format!("{}.{extension}", scalar_text(it))));
            let content = match (keys.get(extension), copied) {
                (Some(Value::Object(map)), _) if map.contains_key("link") => continue,
                (Some(Value::Null) | None, Some(file)) if file.is_file() => Content::CopyOf(file),
                (Some(Value::Null) | None, _) => continue,
                // YAML would turn `0110` or `1.50` into another text.
                (Some(Value::Number(_) | Value::Bool(_)), _) => {
                    bail!("`{extension}` has to be a text; put its value in quotes")
                }
                (Some(value), _) => Content::Text(with_line_end(scalar_text(value))),
            };
            given.insert(extension, content);
        }
        for extension in FILE_KEYS {
            let target = keys.get(extension).and_then(|value| value.get("link")?.as_str());
            if let Some(content) = target.and_then(|target| given.get(target)).cloned() {
                given.insert(extension, content);
            }
        }
        Ok(given)
    }

    /// A path that starts with `/` starts from the package, and any other from `generators/`.
    fn path(&self, written: &str) -> PathBuf {
        match written.strip_prefix('/') {
            Some(rest) => self.package.home.join(rest),
            None => self.package.home.join("generators").join(written),
        }
    }

    fn generator_call(
        &self,
        command: &str,
        inherited: &Inherited,
        count: Option<i64>,
    ) -> Result<GeneratorCall> {
        let mut command =
            String::from_utf8(self.package.constants.substitute(command.as_bytes()).to_vec())?;
        if let Some(count) = count {
            command = command.replace("{count}", &count.to_string());
        }
        let words = split_command(&command)?;
        let seed = seed_of(&inherited.salt, &command, count.unwrap_or(1));
        let tries = inherited.tries.unwrap_or(1).clamp(1, MAX_RETRIES) as u32;
        let mut attempts =
            (0..tries).map(|retry| arguments(&words[1..], (seed + retry) % SEED_LIMIT));
        Ok(GeneratorCall {
            is_tidied: false,
            generator: self.generator(&words[0])?,
            args: attempts.next().unwrap_or_default(),
            seed: SEED.is_match(&command).then(|| seed.to_string()),
            retries: attempts.collect(),
            input_files: vec![format!("{WORKING_NAME}.in")],
            answer_file: Some(format!("{WORKING_NAME}.ans")),
        })
    }

    fn generator(&self, name: &str) -> Result<Source> {
        let listed = self.named_generators.and_then(|generators| generators.get(name)?.as_array());
        let files: Vec<PathBuf> =
            listed.into_iter().flatten().map(|it| self.path(&scalar_text(it))).collect();
        match files.split_first() {
            Some((main, others)) => {
                Ok(Source { resources: others.to_vec(), ..self.package.source(main)? })
            }
            None => self.package.source(&self.path(name)),
        }
    }

    /// The answer of a sample or a secret case that is not given one.
    fn answer(&self, inherited: &Inherited) -> Result<AnswerRecipe> {
        if !self.package.answers_are_outputs {
            return Ok(AnswerRecipe::Given(Content::Text(String::new())));
        }
        match (&inherited.solution, &self.first_accepted) {
            (Some(Value::Null), _) | (None, None) => Ok(AnswerRecipe::None),
            (None, Some(accepted)) => self.solved_by(accepted, &[]),
            (Some(command), _) => {
                let words = split_command(&scalar_text(command))?;
                self.solved_by(&self.path(&words[0]), &words[1..])
            }
        }
    }

    fn solved_by(&self, path: &Path, args: &[String]) -> Result<AnswerRecipe> {
        let source = Source {
            preferred_language: Some("pypy"),
            args: args.to_vec(),
            ..self.package.source(path)?
        };
        Ok(solved_by(&Solution::new("reference".to_owned(), source)))
    }
}

/// A rule that is only a text is a generator's command, or in old files the input to copy.
fn keys_of(rule: &Value) -> Result<Map<String, Value>> {
    let text = match rule {
        Value::Object(keys) => return Ok(keys.clone()),
        Value::String(text) => text,
        _ => bail!("it says nothing of how the case is made"),
    };
    let (key, value) =
        text.strip_suffix(".in").map_or(("generate", text.as_str()), |base| ("copy", base));
    Ok(Map::from_iter([(key.to_owned(), value.into())]))
}

fn with_line_end(mut text: String) -> String {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// There is at least one word. A `#` is an ordinary character here, and starts no comment.
fn split_command(command: &str) -> Result<Vec<String>> {
    let words = shlex::split(&command.replace('#', "\0")).context("a quote is not closed")?;
    ensure!(!words.is_empty(), "the command is empty");
    Ok(words.iter().map(|word| word.replace('\0', "#")).collect())
}

fn arguments(words: &[String], seed: u32) -> Vec<String> {
    let seed = seed.to_string();
    words.iter().map(|word| SEED.replace_all(word, &seed).replace("{name}", WORKING_NAME)).collect()
}

/// The seed is the SHA-512 hash of the salt, any count but 1, and the command, modulo 2³¹.
fn seed_of(salt: &str, command: &str, count: i64) -> u32 {
    let mark = if count == 1 { String::new() } else { format!(":{}", count.saturating_sub(1)) };
    let hash = Sha512::digest(format!("{salt}{mark}{}", command.trim()));
    let last_bytes = hash.last_chunk::<4>().expect("a hash has 64 bytes");
    u32::from_be_bytes(*last_bytes) % SEED_LIMIT
}
