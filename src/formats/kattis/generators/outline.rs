//! The `data/` that a package would have once it was generated.
//!
//! If cases are lacking, an *outline* of it is laid out in the cache. That has the real settings files,
//! links to what the package does have, and an empty file for each input and answer that it has not.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::plan::{Plan, PlannedCase};
use super::rule::CaseFiles;
use crate::digest::Digest;
use crate::formats::kattis::package::Package;
use crate::formats::kattis::scoring::{SAMPLE, SECRET};
use crate::formats::reader::parse_yaml;
use crate::formats::test_files::relative_name;
use crate::model::{Case, Content, Omission, Problem, SelfTest};
use crate::{cache, files, os, text};

const PLAN_FILE: &str = "generators/generators.yaml";
/// These folders of BAPCtools hold nothing that bears on a verdict.
const UNJUDGED_FOLDERS: [&str; 2] = ["testing_tool_test", "fuzz"];
const MAX_DEPTH: usize = 32;

pub struct PlannedData {
    /// The folder to load the cases from: the package's `data/`, or an outline.
    pub folder: PathBuf,
    real_folder: PathBuf,
    plan: Plan,
}

/// One file of an outline.
#[derive(Serialize)]
enum OutlineFile {
    Text(String),
    Link(OsString, Option<Digest>),
}

impl PlannedData {
    /// The package's data. Without a `generators.yaml`, that is just what is there.
    pub fn of(package: &Package, warnings: &mut Vec<String>) -> Result<Self> {
        let real_folder = package.home.join("data");
        let mut data = Self { folder: real_folder.clone(), real_folder, plan: Plan::default() };
        let plan_file = package.home.join(PLAN_FILE);
        if !plan_file.is_file() {
            return Ok(data);
        }
        let present = data.present_files();
        match Plan::read(&plan_file, package) {
            Ok(plan) => data.plan = plan,
            Err(error) if present.keys().any(|name| is_secret_input(name)) => {
                warnings.push(format!("only the cases in data/ are run: {error:#}"));
                return Ok(data);
            }
            Err(error) => return Err(error),
        }
        let lacking = data.lacking_cases(&present);
        if !lacking.is_empty() {
            data.folder = data.lay_out(&lacking, present, package)?;
        }
        Ok(data)
    }

    /// The files of the real folder, by their names.
    fn present_files(&self) -> BTreeMap<String, OutlineFile> {
        let mut present = BTreeMap::new();
        for file in files::walk(&self.real_folder, MAX_DEPTH).flatten() {
            present.insert(relative_name(&file, &self.real_folder), OutlineFile::link_to(&file));
        }
        present
    }

    /// The planned cases that lack a file. Other versions of BAPCtools number cases otherwise, and so does
    /// an edit of the plan, so an input that differs only in its numbers stands for a planned one.
    fn lacking_cases(&self, present: &BTreeMap<String, OutlineFile>) -> Vec<&PlannedCase> {
        let planned: HashSet<&str> = self.plan.cases.iter().map(|it| it.name.as_str()).collect();
        let inputs: HashSet<&str> = present.keys().filter_map(|it| case_of_input(it)).collect();
        let mut stand_ins: HashMap<String, usize> = HashMap::new();
        for name in inputs.difference(&planned) {
            *stand_ins.entry(without_numbers(name)).or_default() += 1;
        }
        let mut lacking = Vec::new();
        for case in &self.plan.cases {
            let name = case.name.as_str();
            if !has_input(case) || UNJUDGED_FOLDERS.contains(&top_folder(name)) {
                continue;
            }
            if present.contains_key(&format!("{name}.in")) {
                if has_answer(case) && !present.contains_key(&format!("{name}.ans")) {
                    lacking.push(case);
                }
            } else if !inputs.contains(name) {
                match stand_ins.get_mut(&without_numbers(name)) {
                    Some(count @ 1..) => *count -= 1,
                    _ => lacking.push(case),
                }
            }
        }
        lacking
    }

    fn lay_out(
        &self,
        lacking: &[&PlannedCase],
        mut outline: BTreeMap<String, OutlineFile>,
        package: &Package,
    ) -> Result<PathBuf> {
        for (name, settings) in &self.plan.settings {
            outline.insert(name.clone(), OutlineFile::Text(as_yaml(settings)));
        }
        for case in lacking {
            let Ok(case_files) = case.files.as_ref() else { continue };
            let mut add = |extension: &str, file| {
                outline.entry(format!("{}.{extension}", case.name)).or_insert(file);
            };
            add("in", OutlineFile::Text(String::new()));
            if has_answer(case) {
                add("ans", OutlineFile::Text(String::new()));
            }
            for (extension, content) in &case_files.others {
                add(extension, OutlineFile::of(content));
            }
        }
        package.reader.cache.folder("outlines", &outline, |folder| write_outline(&outline, folder))
    }

    /// Gives the cases that were loaded from [`Self::folder`] their recipes and their real places.
    pub fn attach_to(&self, problem: &mut Problem) {
        let planned: HashMap<&str, &PlannedCase> =
            self.plan.cases.iter().map(|it| (it.name.as_str(), it)).collect();
        let mut loaded = HashSet::new();
        let self_tests = problem.authoring.self_tests.iter_mut().map(SelfTest::case_mut);
        for case in problem.cases.iter_mut().chain(self_tests) {
            self.attach(case, planned.get(case.name.as_str()).copied());
            loaded.insert(case.name.clone());
        }
        let has_outline = self.folder != self.real_folder;
        let mut failures: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for PlannedCase { name, files } in &self.plan.cases {
            match files.as_ref() {
                Ok(case_files) => {
                    for (extension, content) in &case_files.others {
                        let place = self.real_folder.join(format!("{name}.{extension}"));
                        if *extension != "yaml" || !holds_same_settings(&place, content) {
                            problem.authoring.generated_files.push((place, content.clone()));
                        }
                    }
                }
                Err(error) if has_outline && !loaded.contains(name) => {
                    failures.entry(format!("{error:#}")).or_default().push(name.clone());
                }
                Err(_) => {}
            }
        }
        for (cause, cases) in failures {
            let reason = format!("{PLAN_FILE} cannot make {}: {cause}", text::some_of(&cases));
            problem.omissions.push(Omission { reason, cases });
        }
        for (name, settings) in &self.plan.settings {
            let place = self.real_folder.join(name);
            if !holds(&place, settings) {
                problem.authoring.generated_files.push((place, Content::Text(as_yaml(settings))));
            }
        }
    }

    fn attach(&self, case: &mut Case, planned: Option<&PlannedCase>) {
        let [input, answer] =
            ["in", "ans"].map(|it| self.real_folder.join(format!("{}.{it}", case.name)));
        let recipe =
            planned.and_then(|planned| planned.files.as_ref().as_ref().ok()?.recipe.clone());
        // A compressed case has a copy elsewhere in the cache, and keeps that.
        if !case.input.starts_with(&self.folder) {
            return;
        }
        let real = match recipe {
            Some(recipe) => Case::generated(case.name.clone(), input, answer, recipe),
            None if case.answer.as_ref().is_some_and(|it| !it.starts_with(&self.folder)) => return,
            None => Case::new(case.name.clone(), input, case.answer.is_some().then_some(answer)),
        };
        *case = Case { settings: case.settings.clone(), ..real };
    }
}

impl OutlineFile {
    fn of(content: &Content) -> Self {
        match content {
            Content::Text(text) => Self::Text(text.clone()),
            Content::CopyOf(file) => Self::link_to(file),
        }
    }

    fn link_to(file: &Path) -> Self {
        Self::Link(file.into(), cache::state_behind_link(file))
    }
}

fn write_outline(outline: &BTreeMap<String, OutlineFile>, folder: &Path) -> Result<()> {
    for (name, file) in outline {
        let path = folder.join(name);
        fs::create_dir_all(files::folder_of(&path))?;
        match file {
            OutlineFile::Text(text) => fs::write(path, text)?,
            OutlineFile::Link(target, _) => os::make_link(target.as_ref(), &path)?,
        }
    }
    Ok(())
}

/// A case whose rule is faulty counts as having one, so that it is missed.
fn has_input(case: &PlannedCase) -> bool {
    case.files.as_ref().as_ref().map_or(true, |files| files.recipe.is_some())
}

/// A sample or a secret case gets an answer in some way, if only from its generator.
fn has_answer(case: &PlannedCase) -> bool {
    let Ok(CaseFiles { recipe: Some(recipe), .. }) = case.files.as_ref() else { return false };
    recipe.has_answer() || [SAMPLE, SECRET].contains(&top_folder(&case.name))
}

fn top_folder(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// The name of the case whose input is the file of this name, if it is one.
fn case_of_input(file: &str) -> Option<&str> {
    file.strip_suffix(".in").or(file.strip_suffix(".in.gz"))
}

fn is_secret_input(file: &str) -> bool {
    case_of_input(file).is_some_and(|case| top_folder(case) == SECRET)
}

/// A case's name without the numbers that BAPCtools puts before each part, and after a `count`.
fn without_numbers(name: &str) -> String {
    let is_of_number = |character: char| character.is_ascii_digit() || character == '-';
    let parts: Vec<&str> = name.split('/').map(|it| it.trim_start_matches(is_of_number)).collect();
    let name = parts.join("/");
    match name.rsplit_once('-') {
        Some((series, count)) if count.chars().all(is_of_number) => series.to_owned(),
        _ => name,
    }
}

/// JSON is YAML too.
fn as_yaml(settings: &Value) -> String {
    format!("{settings:#}\n")
}

fn holds_same_settings(path: &Path, content: &Content) -> bool {
    let Content::Text(yaml) = content else { return false };
    parse_yaml(path, yaml).is_ok_and(|settings| holds(path, &settings))
}

/// Whether the file at `path` has these `settings`, however they are written there.
fn holds(path: &Path, settings: &Value) -> bool {
    let found = files::read_text(path).and_then(|yaml| parse_yaml::<Value>(path, &yaml));
    found.is_ok_and(|found| found == *settings)
}
