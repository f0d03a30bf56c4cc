//! Writes the `judge run` command that repeats one case, with the options that bear on its verdict.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::ValueEnum;

use super::build_options::BuildArgs;
use super::judge_options::JudgeArgs;
use super::options::{RuleArgs, ScoreArgs};
use crate::discover::TargetSpec;
use crate::model::{Objective, ScorePattern};
use crate::text;
use crate::units::MIB;

pub struct RunCommand {
    words: Vec<OsString>,
}

impl RunCommand {
    /// A command for the target that `spec` gives.
    pub fn new(spec: &TargetSpec) -> Self {
        let mut command = Self { words: vec!["judge".into(), "run".into()] };
        match spec {
            TargetSpec::Nothing | TargetSpec::Unwritten => {}
            TargetSpec::Word(word) if is_like_option(word.as_os_str()) => {
                command.words.push(Path::new(".").join(word).into());
            }
            TargetSpec::Word(word) => command.words.push(word.into()),
            TargetSpec::Command(line) => command.add_option("--command", Some(line)),
        }
        command
    }

    /// The options of `build` alone, as they would be typed.
    pub fn options_of(build: &BuildArgs) -> String {
        let mut options = Self { words: Vec::new() };
        options.add_build(build);
        text::command_line(options.words)
    }

    pub fn add_flag(&mut self, flag: &str, is_set: bool) {
        if is_set {
            self.words.push(flag.into());
        }
    }

    /// Adds an option if it has a value. They are joined if the value could be taken for an option.
    pub fn add_option(&mut self, option: &str, value: Option<impl AsRef<OsStr>>) {
        let Some(value) = value else { return };
        let value = value.as_ref();
        if is_like_option(value) {
            self.words.push([OsStr::new(option), value].join(OsStr::new("=")));
        } else {
            self.words.extend([option.into(), value.into()]);
        }
    }

    pub fn add_rules(&mut self, rules: &RuleArgs) {
        let protocol = rules.protocol.and_then(|protocol| protocol.to_possible_value());
        let limits = rules.limits.overrides();
        self.add_option("--tests", rules.tests.as_ref());
        self.add_option("--checker", rules.checker.as_ref());
        self.add_option("--interactor", rules.interactor.as_ref());
        self.add_option("--protocol", protocol.as_ref().map(|protocol| protocol.get_name()));
        self.add_scores(&rules.scores);
        self.add_option("--language", rules.language.as_ref());
        self.add_option("--input-file", rules.input_file.as_ref());
        self.add_option("--output-file", rules.output_file.as_ref());
        self.add_option("--time-limit", limits.time.map(|time| format!("{}s", time.as_secs_f64())));
        self.add_option("--memory-limit", limits.memory_bytes.map(exact_size));
        self.add_option("--output-limit", limits.output_bytes.map(exact_size));
    }

    fn add_scores(&mut self, scores: &ScoreArgs) {
        let pattern = scores.score_pattern.as_ref().and_then(ScorePattern::custom_text);
        self.add_option("--scorer", scores.scorer.as_ref());
        self.add_option("--tester", scores.tester.as_ref());
        self.add_option("--objective", scores.objective.map(Objective::name));
        self.add_option("--score-pattern", pattern);
    }

    pub fn add_judge(&mut self, judge: &JudgeArgs) {
        self.add_option("--judge", judge.judge.as_ref());
        self.add_option("--limit", judge.limit.map(|limit| limit.to_string()));
    }

    pub fn add_build(&mut self, build: &BuildArgs) {
        self.add_flag("--debug", build.debug);
        self.add_flag("--local", build.local);
        for define in &build.defines {
            self.add_option("-D", Some(define.written()));
        }
        for flags in &build.flags {
            self.add_option("--flags", Some(&flags.typed));
        }
    }

    /// The command for the case of this name, as a line that can be pasted into a shell.
    pub fn for_case(mut self, case: &str) -> String {
        self.add_option("--case", Some(case));
        text::command_line(self.words)
    }
}

fn is_like_option(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

fn exact_size(bytes: u64) -> String {
    format!("{}MiB", bytes as f64 / MIB as f64)
}
