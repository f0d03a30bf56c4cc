//! The cases that `[[tests]]` lists, with the hashes that `hash.json` gives them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::programs::Programs;
use super::settings::TestEntry;
use crate::formats::fields::stays_inside;
use crate::formats::reader::Reader;
use crate::model::{AnswerRecipe, Case, Content, GeneratorCall, InputRecipe, MAX_CASES, Recipe};
use crate::{files, text};

pub const GENERATORS_FOLDER: &str = "gen";

pub fn listed_cases(
    tests: &[TestEntry],
    programs: &Programs,
    answer: &AnswerRecipe,
    reader: &Reader,
) -> Result<Vec<Case>> {
    let folder = programs.folder;
    let hashes = read_hashes(&folder.join("hash.json"), reader)?;
    let mut cases = Vec::new();
    for TestEntry { name: generator, number } in tests {
        ensure!(stays_inside(generator), "the test {generator:?} must lie in {GENERATORS_FOLDER}/");
        ensure!(*number <= MAX_CASES - cases.len(), "it has more than {MAX_CASES} cases");
        for index in 0..*number {
            let name = format!("{}_{index:02}", files::stem(Path::new(generator)));
            let [input_name, answer_name] = ["in", "out"].map(|it| format!("{name}.{it}"));
            let recipe = Recipe {
                input_hash: hashes.get(&input_name).cloned(),
                answer_hash: hashes.get(&answer_name).cloned(),
                may_repeat: true,
                ..Recipe::new(
                    input_recipe(programs, generator, index, &input_name)?,
                    answer.clone(),
                )
            };
            let (input, answer) =
                (folder.join("in").join(input_name), folder.join("out").join(answer_name));
            cases.push(Case::generated(name, input, answer, recipe));
        }
    }
    Ok(cases)
}

/// A `generator` such as `example.in` stands for files that are named as the inputs will be.
fn input_recipe(
    programs: &Programs,
    generator: &str,
    index: usize,
    input_name: &str,
) -> Result<InputRecipe> {
    let path = Path::new(GENERATORS_FOLDER).join(generator);
    let args = match files::extension(&path).as_str() {
        "in" => {
            let file = programs.folder.join(path.with_file_name(input_name));
            return Ok(InputRecipe::Given(Content::CopyOf(file)));
        }
        "py" => Vec::new(),
        _ => vec![index.to_string()],
    };
    Ok(GeneratorCall::new(programs.source(path)?, args).into())
}

fn read_hashes(path: &Path, reader: &Reader) -> Result<HashMap<String, String>> {
    let Some(json) = reader.optional_text(path)? else { return Ok(HashMap::new()) };
    serde_json::from_str(&json).with_context(|| text::path(path))
}
