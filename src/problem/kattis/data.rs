//! A package's `data/`: its cases, and the tree of groups that they lie in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::settings::Settings;
use super::{Package, entries, scoring};
use crate::problem::{
    Case, CaseSettings, Checker, Group, MAX_CASES, Member, Problem, SelfTest, TokenRules,
};
use crate::{files, text};

/// Deeper than this, a link must be leading in a circle.
const MAX_DEPTH: usize = 32;

struct Loader<'a> {
    package: &'a Package<'a>,
    problem: &'a mut Problem,
}

pub fn add(problem: &mut Problem, package: &Package) -> Result<()> {
    let data = package.home.join("data");
    let mut loader = Loader { package, problem };
    let (settings, _) = loader.settings(&data, &Settings::default())?;

    for (name, valid) in
        [("invalid_input", None), ("invalid_output", Some(false)), ("valid_output", Some(true))]
    {
        loader.group(&data.join(name), name, &settings)?;
        for case in std::mem::take(&mut loader.problem.cases) {
            let output = case.input.with_extension("out");
            loader.problem.self_tests.push(match valid {
                Some(valid) => SelfTest::Output { case, output, valid },
                None => SelfTest::InvalidInput(case),
            });
        }
    }
    let mut members = Vec::new();
    for name in ["sample", "secret"] {
        members.extend(loader.group(&data.join(name), name, &settings)?);
    }
    let root = scoring::group(problem, package, String::new(), members, &settings);
    let root = root.with_context(|| text::path(&data))?;
    let groups = root.with_descendants();
    let names: Vec<&str> = groups
        .iter()
        .map(|group| group.name.as_str())
        .chain(["sample"])
        .filter(|name| !name.is_empty())
        .collect();
    for (group, required) in groups
        .iter()
        .flat_map(|group| group.requires.iter().map(|required| (&group.name, required)))
    {
        ensure!(
            names.contains(&required.as_str()),
            "{group} must pass {required:?} first, which is no group; {}",
            text::suggest(required, &names)
        );
    }
    problem.grading = Some(root);
    let is_known = |entry: &PathBuf| {
        ["sample", "secret", "invalid_input", "invalid_output", "valid_output"]
            .iter()
            .any(|name| entry.ends_with(name))
    };
    for stray in entries(&data)
        .iter()
        .filter(|entry| !is_known(entry) && (entry.is_dir() || files::extension(entry) == "in"))
    {
        problem.warnings.push(format!(
            "data/{} is not run; cases belong in data/sample or data/secret",
            files::file_name(stray)
        ));
    }
    Ok(())
}

impl Loader<'_> {
    /// A folder's settings, and whether it has a file of its own for them.
    fn settings(&mut self, folder: &Path, inherited: &Settings) -> Result<(Settings, bool)> {
        let [legacy, current] = ["testdata.yaml", "test_group.yaml"].map(|name| folder.join(name));
        // Drafts of the 2025-09 format still used the legacy name.
        let file = if self.package.is_legacy || !current.is_file() { legacy } else { current };
        Ok((inherited.refined(&file, self.package, &mut self.problem.warnings)?, file.is_file()))
    }

    /// Loads a folder. One that is a group gives a single member, and any other gives its cases.
    fn group(&mut self, folder: &Path, name: &str, inherited: &Settings) -> Result<Vec<Member>> {
        ensure!(
            name.matches('/').count() < MAX_DEPTH,
            "{} lies too deep; does a link lead in a circle?",
            text::path(folder)
        );
        let (settings, has_file) = self.settings(folder, inherited)?;
        let shared = Arc::new(self.case_settings(&settings).with_context(|| text::path(folder))?);
        let listed = entries(folder);
        let has = |path: &PathBuf| listed.binary_search(path).is_ok();
        // Cases and groups go by their names, which an extension must not reorder.
        let is_case = |path: &Path| path.extension().is_some_and(|extension| extension == "in");
        let mut named: Vec<(String, &PathBuf)> = listed
            .iter()
            .filter(|path| {
                is_case(path)
                    || (!["ans", "files"].contains(&files::extension(path).as_str())
                        && path.is_dir())
            })
            .map(|path| {
                (if is_case(path) { files::stem(path) } else { files::file_name(path) }, path)
            })
            .collect();
        named.sort();

        let mut members = Vec::new();
        for (own_name, path) in named {
            let name = format!("{name}/{own_name}");
            if !is_case(path) {
                members.extend(self.group(path, &name, &settings)?);
                continue;
            }
            let [answer, yaml, attached] = ["ans", "yaml", "files"]
                .map(|extension| Some(path.with_extension(extension)).filter(has));
            let mut case =
                Case { settings: shared.clone(), ..Case::new(name, path.clone(), answer) };
            if let Some(yaml) = yaml.filter(|_| !self.package.is_legacy) {
                let own = settings.refined(&yaml, self.package, &mut self.problem.warnings)?;
                case.settings =
                    Arc::new(self.case_settings(&own).with_context(|| text::path(&yaml))?);
            }
            if attached.is_some() {
                Arc::make_mut(&mut case.settings).files = attached;
            }
            ensure!(
                self.problem.cases.len() < MAX_CASES,
                "the package has more than {MAX_CASES} cases"
            );
            members.push(Member::Case {
                index: self.problem.cases.len(),
                if_accepted: 0.0,
                if_rejected: 0.0,
            });
            self.problem.cases.push(case);
        }
        let is_group = self.package.is_legacy || has_file || !name.contains('/');
        if !is_group || members.is_empty() {
            return Ok(members);
        }
        let group: Result<Group> =
            scoring::group(self.problem, self.package, name.to_owned(), members, &settings);
        Ok(vec![Member::from(group.with_context(|| text::path(folder))?)])
    }

    fn case_settings(&self, settings: &Settings) -> Result<CaseSettings> {
        let own = settings.words(&["output_validator_args", "output_validator_flags"])?;
        let checker_args = [self.package.checker_args.clone(), own].concat();
        match (&self.problem.checker, self.package.is_legacy) {
            (Checker::Builtin(_), true) => _ = TokenRules::default().with_flags(&checker_args)?,
            (Checker::Builtin(_), false) => _ = TokenRules::from_strict_flags(&checker_args)?,
            (Checker::Programs(_), _) => {}
        }
        Ok(CaseSettings {
            solution_args: settings.words(&["args"])?,
            checker_args,
            validator_args: settings.validator_args(),
            ..CaseSettings::default()
        })
    }
}
