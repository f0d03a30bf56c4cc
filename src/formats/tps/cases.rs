//! Turns a task's list of cases into recipes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::data::{self, ListedCase, Testset};
use super::task::Task;
use crate::formats::naming::is_source_name;
use crate::formats::programs::source_at;
use crate::formats::recipes::add_generated_cases;
use crate::formats::test_files::UnreadableCases;
use crate::model::{
    AnswerRecipe, Case, CaseLister, Content, Framing, GeneratorCall, InputRecipe, Problem, Recipe,
    Source,
};
use crate::{files, text};

pub const TESTS_FOLDER: &str = "tests";
const GENERATORS_FOLDER: &str = "gen";

/// Gives `problem` the cases that the task lists, and returns their testsets. It returns nothing if
/// there is no list, or if a program has yet to print it.
pub fn add_listed_cases(
    problem: &mut Problem,
    task: &Task,
    answer: &AnswerRecipe,
) -> Result<Option<Vec<Testset>>> {
    let Some((path, data)) = read_list(problem, task)? else { return Ok(None) };
    let list = data::parse(&data, problem.judging.is_output_only())
        .with_context(|| format!("cannot use {}", text::path(&path)))?;
    if !list.cases.iter().all(|listed| place_of(task, listed, "in").is_file()) {
        task.check_headers(GENERATORS_FOLDER)?;
    }

    let framing = read_framing(task);
    let mut inputs = Inputs { task, data: &data, generators: HashMap::new() };
    let mut cases = Vec::new();
    let mut impossible = UnreadableCases::default();
    for listed in &list.cases {
        let (input_place, answer_place) =
            (place_of(task, listed, "in"), place_of(task, listed, "out"));
        let input = match inputs.recipe(listed) {
            Ok(input) => input,
            Err(_) if input_place.is_file() => continue,
            Err(error) => {
                impossible.add(listed.name.clone(), format!("{error:#}"));
                continue;
            }
        };
        let recipe = Recipe {
            framing: framing.clone(),
            may_repeat: true,
            ..Recipe::new(input, answer.clone())
        };
        cases.push(Case::generated(listed.name.clone(), input_place, answer_place, recipe));
    }
    add_generated_cases(problem, cases);
    problem.omissions.extend(impossible.into_omission());
    Ok(Some(list.testsets))
}

fn place_of(task: &Task, listed: &ListedCase, extension: &str) -> PathBuf {
    task.folder.join(TESTS_FOLDER).join(format!("{}.{extension}", listed.name))
}

/// The text of `gen/data`, or else what `gen/data.py` has printed, with the path to blame for it. If that
/// program has yet to be run, this tells `problem` so.
fn read_list(problem: &mut Problem, task: &Task) -> Result<Option<(PathBuf, String)>> {
    let folder = task.folder.join(GENERATORS_FOLDER);
    let (path, script) = (folder.join("data"), folder.join("data.py"));
    if let Some(data) = task.reader.optional_text(&path)? {
        return Ok(Some((path, data)));
    }
    if !script.is_file() {
        return Ok(None);
    }
    // The script may import any of its neighbours.
    let mut modules = Vec::new();
    for module in files::list(&folder).iter().filter(|file| files::extension(file) == "py") {
        modules.push((files::file_name(module), task.reader.bytes(module)?));
    }
    let neighbours: Vec<String> =
        files::walk(&folder, 2).flatten().map(|file| files::file_name(&file)).collect();
    let mut key = (modules, neighbours);
    key.1.sort();
    let place = task.reader.cache.place("case-lists", &key)?;
    if let Ok(data) = files::read_text(&place) {
        return Ok(Some((script, data)));
    }
    let data_files = data_mentioned(&folder, &[&files::read_text(&script)?]);
    let program = Source { data_files, ..source_at(&script)? };
    problem.authoring.case_lister = Some(CaseLister { program, place });
    Ok(None)
}

fn read_framing(task: &Task) -> Framing {
    let folder = task.folder.join(GENERATORS_FOLDER);
    let [header, footer] = ["input.header", "input.footer"]
        .map(|name| Some(folder.join(name)).filter(|path| path.is_file()));
    Framing { header, footer, as_unix_text: true }
}

/// Makes the recipes of inputs, and looks for each generator once.
struct Inputs<'a> {
    task: &'a Task<'a>,
    /// The text of the list.
    data: &'a str,
    generators: HashMap<String, Source>,
}

impl Inputs<'_> {
    fn recipe(&mut self, ListedCase { command, args, .. }: &ListedCase) -> Result<InputRecipe> {
        let folder = self.task.folder.join(GENERATORS_FOLDER);
        let original = match (command.as_str(), args.as_slice()) {
            ("manual", [name, ..]) => folder.join("manual").join(name),
            ("copy", [path, ..]) => folder.join(path),
            ("manual" | "copy", []) => bail!("`{command}` needs the name of a file; add it"),
            _ => return Ok(GeneratorCall::new(self.generator(command)?, args.clone()).into()),
        };
        Ok(InputRecipe::Given(Content::CopyOf(original)))
    }

    fn generator(&mut self, name: &str) -> Result<Source> {
        if let Some(known) = self.generators.get(name) {
            return Ok(known.clone());
        }
        let Some(mut generator) = self.task.program(GENERATORS_FOLDER, name)? else {
            bail!("there is no generator gen/{name}.cpp, .py or .sh; add one");
        };
        let code = generator.path().and_then(|path| files::read_text(path).ok());
        let mut texts = Vec::from_iter(code.as_deref());
        let lines = self.data.lines();
        texts.extend(lines.filter_map(|line| line.trim_start().strip_prefix(name)));
        generator.data_files = data_mentioned(&self.task.folder.join(GENERATORS_FOLDER), &texts);
        self.generators.insert(name.to_owned(), generator.clone());
        Ok(generator)
    }
}

/// TPS runs a generator in its own `folder`. Here it gets copies of the data there whose names are in
/// any of these `texts`.
fn data_mentioned(folder: &Path, texts: &[&str]) -> Vec<PathBuf> {
    let mut mentioned = Vec::new();
    for path in files::list(folder) {
        let name = files::file_name(&path);
        let is_built_in = files::extension(&path) == "h" || name == "data";
        let is_script = files::extension(&path) == "py";
        let is_data = is_script || !(is_built_in || is_source_name(&name));
        let mention = if path.is_dir() { format!("{name}/") } else { name };
        if is_data && path.exists() && texts.iter().any(|text| text.contains(&mention)) {
            mentioned.push(path);
        }
    }
    mentioned
}
