//! Writes `data/`: the cases, the settings of their groups, and the tests of the validators.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use anyhow::{Result, ensure};

use super::arguments::{self, Stake};
use super::job::Job;
use super::layout::{Folder, Layout, PackedCase, SAMPLE, SECRET};
use super::names;
use super::package::Package;
use super::sources::files_of_folder;
use super::subtasks::Kind;
use super::validators::Validators;
use super::yaml::Yaml;
use crate::model::{Case, SelfTest};
use crate::{files, os, text};

pub fn add(
    package: &mut Package,
    job: &Job,
    layout: &Layout,
    validators: &Validators,
) -> Result<()> {
    let mut writer = Writer { package, job, validators };
    if job.version.has_legacy_grading() {
        writer.add_legacy_root(layout);
    }
    if layout.sample.cases.is_empty() {
        let warning = "the package has no samples; name a case like `sample/1` or `sample-1`";
        writer.package.warnings.push(warning.to_owned());
    } else {
        writer.add_folder(SAMPLE, &layout.sample)?;
    }
    writer.add_folder(SECRET, &layout.secret)?;
    writer.warn_of_empty_answers();
    writer.warn_of_line_ends();
    writer.warn_of_interactive_samples(layout);
    writer.add_self_tests()
}

struct Writer<'a> {
    package: &'a mut Package,
    job: &'a Job<'a>,
    validators: &'a Validators<'a>,
}

impl<'a> Writer<'a> {
    fn add_legacy_root(&mut self, layout: &Layout) {
        let mut settings = Yaml::default();
        if let Some(total) = layout.total() {
            settings.plain("on_reject", "continue");
            settings.plain("grader_flags", "ignore_sample");
            settings.text("range", &format!("0 {total}"));
        } else {
            settings.plain("on_reject", "break");
        }
        self.package.write("data/testdata.yaml", settings);
    }

    /// Adds `folder`, whose path from `data/` is `path`.
    fn add_folder(&mut self, path: &str, folder: &Folder) -> Result<()> {
        let (file, settings) = if self.job.version.has_legacy_grading() {
            ("testdata.yaml", self.legacy_settings(folder)?)
        } else {
            ("test_group.yaml", self.current_settings(path, folder))
        };
        self.add_settings(format!("data/{path}/{file}"), settings);
        for packed in &folder.cases {
            self.add_case(&format!("data/{path}/{}", packed.name), self.case(packed))?;
        }
        for inner in &folder.folders {
            self.add_folder(&format!("{path}/{}", inner.name), inner)?;
        }
        Ok(())
    }

    /// Changing the files could change a verdict, so that is left to the setter.
    fn warn_of_line_ends(&mut self) {
        let mut names = Vec::new();
        for case in &self.job.problem().cases {
            if case.answer.iter().chain([&case.input]).any(|file| has_odd_line_ends(file)) {
                names.push(&case.name);
            }
        }
        if !names.is_empty() {
            self.package.warnings.push(format!(
                "the format wants LF at the end of every line, and these cases have CRLF or no final \
                 newline: {}",
                text::some_of(&names)
            ));
        }
    }

    fn warn_of_interactive_samples(&mut self, layout: &Layout) {
        let is_native_to_format =
            self.job.problem().judging.programs().all(|it| it.source.isolated);
        if self.job.problem().judging.is_interactive()
            && !layout.sample.cases.is_empty()
            && !is_native_to_format
        {
            let warning = "the statement will show the interactor's input as the sample; add a file \
                           such as data/sample/1.interaction to the package to show a conversation";
            self.package.warnings.push(warning.to_owned());
        }
    }

    /// DOMjudge refuses an empty file of settings.
    fn add_settings(&mut self, path: String, settings: Yaml) {
        if !settings.is_empty() {
            self.package.write(path, settings);
        }
    }

    fn case(&self, packed: &PackedCase) -> &'a Case {
        &self.job.problem().cases[packed.index]
    }

    /// Adds the files of `case`, whose paths are `base` with their extensions.
    fn add_case(&mut self, base: &str, case: &Case) -> Result<()> {
        self.package.copy(format!("{base}.in"), &case.input);
        match &case.answer {
            Some(answer) => self.package.copy(format!("{base}.ans"), answer),
            None if base.starts_with("data/invalid_input/") => {}
            None => self.package.write(format!("{base}.ans"), ""),
        }
        if let Some(folder) = &case.settings.files {
            for (name, file) in files_of_folder(folder)? {
                self.package.copy(format!("{base}.files/{name}"), &file);
            }
        }
        Ok(())
    }

    /// A folder inherits what it does not set, so each sets all that concerns it.
    fn legacy_settings(&self, folder: &Folder) -> Result<Yaml> {
        let mut settings = Yaml::default();
        if let Some((points, kind)) = folder.score {
            // An average of whole scores has no error from rounding, as a sum of their parts has.
            let (on_reject, flags) = match kind {
                _ if folder.is_total => ("continue", "first_error sum accept_if_any_accepted"),
                Kind::Sum => ("continue", "first_error avg accept_if_any_accepted"),
                Kind::Least | Kind::AllOrNothing => ("break", "first_error min"),
            };
            settings.plain("on_reject", on_reject);
            settings.plain("grader_flags", flags);
            settings.text("range", &format!("0 {points}"));
            if !folder.cases.is_empty() {
                settings.plain("accept_score", points);
            }
        }
        let Some(first) = folder.cases.first() else { return Ok(settings) };
        // Only the samples can differ, since a statement does not show those in further folders.
        ensure!(
            folder.cases.iter().all(|case| case.output_args == first.output_args),
            "the legacy grading cannot express samples whose checker arguments differ; use \
             --format 2025-09"
        );
        let mut runs = first.runs.clone();
        runs.retain(|run| folder.cases.iter().all(|case| case.runs.contains(run)));
        let input_args = arguments::for_input(self.validators, &runs);
        set_flags(&mut settings, "input_validator_flags", &input_args)?;
        set_flags(&mut settings, "output_validator_flags", &first.output_args)?;
        Ok(settings)
    }

    /// The folder's own settings. Cases whose arguments differ get files of their own.
    fn current_settings(&mut self, path: &str, folder: &Folder) -> Yaml {
        let mut settings = Yaml::default();
        if let Some((points, kind)) = folder.score
            && path != SAMPLE
        {
            let aggregation = match kind {
                Kind::AllOrNothing => "pass-fail",
                Kind::Least => "min",
                Kind::Sum => "sum",
            };
            settings.plain("max_score", points);
            settings.plain("score_aggregation", aggregation);
            settings.list("require_pass", &folder.required);
        }
        let Some(first) = folder.cases.first() else { return settings };
        let args = &self.case(first).settings.solution_args;
        let is_uniform = folder.cases.iter().all(|case| {
            case.has_settings_of(first) && self.case(case).settings.solution_args == *args
        });
        if is_uniform {
            self.set_args(&mut settings, first, self.case(first));
            return settings;
        }
        for packed in &folder.cases {
            let mut own = Yaml::default();
            self.set_args(&mut own, packed, self.case(packed));
            self.add_settings(format!("data/{path}/{}.yaml", packed.name), own);
        }
        settings
    }

    fn set_args(&self, settings: &mut Yaml, packed: &PackedCase, case: &Case) {
        settings.list("args", &case.settings.solution_args);
        settings.list("input_validator_args", &arguments::for_input(self.validators, &packed.runs));
        settings.list("output_validator_args", &packed.output_args);
    }

    fn warn_of_empty_answers(&mut self) {
        let problem = self.job.problem();
        let unanswered = problem.cases.iter().filter(|it| it.answer.is_none() && it.is_sample());
        let names: Vec<&String> = unanswered.map(|case| &case.name).collect();
        if !names.is_empty() && !problem.judging.is_interactive() {
            self.package.warnings.push(format!(
                "the statement will show an empty answer for {}; record one with `judge accept`",
                text::some_of(&names)
            ));
        }
    }

    fn add_self_tests(&mut self) -> Result<()> {
        let has_places = !self.job.version.has_legacy_grading();
        let mut taken = HashSet::new();
        let mut left_out = Vec::new();
        for test in &self.job.problem().authoring.self_tests {
            let case = test.case();
            let folder = match test {
                SelfTest::InvalidInput(_) if has_places && !self.validators.inputs.is_empty() => {
                    "invalid_input"
                }
                SelfTest::Output { valid: true, .. } if has_places => "valid_output",
                SelfTest::Output { valid: false, .. } if has_places => "invalid_output",
                _ => {
                    left_out.push(&case.name);
                    continue;
                }
            };
            let name = names::unused(case.name.rsplit('/').next().unwrap_or_default(), &mut taken);
            let base = format!("data/{folder}/{name}");
            self.add_case(&base, case)?;
            let mut packed = PackedCase {
                index: 0,
                name,
                runs: arguments::runs_on(self.validators, case),
                output_args: Vec::new(),
                takes_partial_score: false,
            };
            if let SelfTest::Output { output, .. } = test {
                self.package.copy(format!("{base}.out"), output);
                packed.output_args = arguments::for_output(self.validators, case, Stake::NONE)?;
            }
            let mut settings = Yaml::default();
            self.set_args(&mut settings, &packed, case);
            self.add_settings(format!("{base}.yaml"), settings);
        }
        if !left_out.is_empty() {
            let reason = "the format has no place for these tests of the problem's programs";
            self.package.leave_out(&[text::some_of(&left_out)], reason);
        }
        Ok(())
    }
}

fn set_flags(settings: &mut Yaml, key: &str, args: &[String]) -> Result<()> {
    for arg in args {
        ensure!(
            arguments::is_one_word(arg),
            "the legacy grading cannot express the argument {arg:?}, which is not one word; use \
             --format 2025-09"
        );
    }
    if !args.is_empty() {
        settings.text(key, &args.join(" "));
    }
    Ok(())
}

/// Whether the first lines of a text file end in CRLF, or its last one in nothing.
fn has_odd_line_ends(path: &Path) -> bool {
    const BYTES_SEARCHED: usize = 4096;
    let Ok(file) = File::open(path) else { return false };
    let start = files::read_start(&file, BYTES_SEARCHED).unwrap_or_default();
    let mut last = [b'\n'];
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    _ = os::read_at(&file, &mut last, length.saturating_sub(1));
    !start.contains(&0) && (start.contains(&b'\r') || last != *b"\n")
}
