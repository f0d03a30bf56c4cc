//! Where the input of a test comes from: a file of the package, or a command that generates it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::numbered_test::Test;
use super::sources::Sources;
use super::xml::{Element, all, first};
use crate::model::{Content, GeneratorCall, InputRecipe, Source};
use crate::{files, text};

/// The programs that a test's `cmd` can name.
pub struct Generators {
    /// Each is there under the name of its source, with and without the extension.
    by_name: HashMap<String, Result<Source>>,
    /// Whether Polygon puts right the spaces and the blank lines of what they write.
    are_tidied: bool,
}

impl Generators {
    pub fn of(root: Element, sources: &Sources) -> Self {
        let mut by_name = HashMap::new();
        for executable in all(root, "files/executables/executable") {
            let source = first(executable, "source");
            let Some(path) = source.and_then(|source| source.attribute("path")) else { continue };
            for name in [files::stem(Path::new(path)), files::file_name(Path::new(path))] {
                by_name.insert(name, sources.read(executable));
            }
        }
        let are_tidied = all(root, "properties/property").iter().any(|property| {
            property.attribute("name") == Some("tests-wellformed")
                && property.attribute("value") == Some("true")
        });
        Self { by_name, are_tidied }
    }

    /// An input that is there needs no generator, so a full package may leave those out.
    pub fn input_recipe(&self, test: &Test) -> Result<InputRecipe> {
        let kept = InputRecipe::Given(Content::CopyOf(test.input.clone()));
        let Some(command) = test.attribute("cmd") else {
            let input = text::path(&test.input);
            ensure!(test.input.is_file(), "{input} is missing, and no command generates it");
            return Ok(kept);
        };
        match self.call(command, test) {
            Ok(call) => Ok(call.into()),
            Err(_) if test.input.is_file() => Ok(kept),
            Err(error) => Err(error),
        }
    }

    fn call(&self, command: &str, test: &Test) -> Result<GeneratorCall> {
        let words = split_command(command);
        let (name, args) = words.split_first().context("a test has an empty cmd")?;
        let Some(generator) = self.by_name.get(name.trim_end_matches(".exe")) else {
            bail!("the generator {name:?} is not among the <executables>");
        };
        let generator = generator.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        // A generator of several tests writes each to a file that is named by a number.
        let file = test.attribute("from-file").map_or(test.number.to_string(), str::to_owned);
        Ok(GeneratorCall {
            input_files: ["", "0", "00"].map(|zeros| format!("{zeros}{file}")).to_vec(),
            is_tidied: self.are_tidied,
            ..GeneratorCall::new(generator.clone(), args.to_vec())
        })
    }
}

/// The words of a command. Double quotes hold a word together, and nothing else is special.
fn split_command(command: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut is_quoted = false;
    for character in command.chars() {
        if character == '"' {
            is_quoted = !is_quoted;
            word.get_or_insert_default();
        } else if character.is_whitespace() && !is_quoted {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(character);
        }
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_double_quotes_are_special_in_a_command() {
        let words = split_command(r#" gen  -n=5 "a b" "" [a-z]\d it's #"#);
        assert_eq!(words, ["gen", "-n=5", "a b", "", r"[a-z]\d", "it's", "#"]);
    }
}
