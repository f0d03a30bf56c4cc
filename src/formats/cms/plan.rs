//! A task's cases and subtasks, as `gen/GEN`, `gen/cases.gen` or `gen/gen.toml` lists them.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use crate::model::MAX_CASES;
use crate::text;

/// Among a validator's arguments, this stands for the path of the input.
pub const INPUT_VARIABLE: &str = "$INPUT";

#[derive(Default)]
pub struct Plan {
    pub cases: Vec<PlannedInput>,
    pub subtasks: Vec<PlannedSubtask>,
    /// What the list itself says is wrong with it.
    pub flaws: Vec<String>,
}

/// All paths start from the task's folder. That of a program may lack its extension.
#[derive(Debug, PartialEq)]
pub enum PlannedInput {
    CopyOf(String),
    /// Without a `generator`, the one that has the usual name is meant.
    Generated {
        generator: Option<String>,
        args: Vec<String>,
    },
}

#[derive(Default)]
pub struct PlannedSubtask {
    pub name: Option<String>,
    pub points: f64,
    /// The numbers of its own cases.
    pub cases: Vec<usize>,
    /// The names of the subtasks whose cases it has too. `*` stands for all.
    pub dependencies: Vec<String>,
    /// Without one, the validator that has the usual name is meant.
    pub validator: Option<ValidatorCall>,
}

#[derive(Clone)]
pub struct ValidatorCall {
    pub path: String,
    /// These may be variables, such as [`INPUT_VARIABLE`].
    pub args: Vec<String>,
}

impl Plan {
    /// Adds a case to the last subtask, if there is one.
    pub fn add_case(&mut self, input: PlannedInput) -> Result<()> {
        ensure!(self.cases.len() < MAX_CASES, "there are more than {MAX_CASES} cases");
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.cases.push(self.cases.len());
        }
        self.cases.push(input);
        Ok(())
    }

    pub fn start_subtask(&mut self, points: &str) -> Result<()> {
        let Some(points) = parse_points(points) else {
            bail!("a subtask's points are a number of 0 or more, not {points:?}");
        };
        self.subtasks.push(PlannedSubtask { points, ..PlannedSubtask::default() });
        Ok(())
    }

    pub fn name_subtask(&mut self, name: String) -> Result<()> {
        let is_taken = self.subtasks.iter().any(|earlier| earlier.name.as_ref() == Some(&name));
        ensure!(!is_taken, "two subtasks are called {name:?}; rename one");
        self.last_subtask()?.name = Some(name);
        Ok(())
    }

    pub fn last_subtask(&mut self) -> Result<&mut PlannedSubtask> {
        self.subtasks.last_mut().context("it is in no subtask; start one above it")
    }

    /// The numbers of the cases of the subtask at `index`, with those of all that it depends on.
    pub fn all_cases_of(&self, index: usize) -> Result<BTreeSet<usize>> {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![index];
        while let Some(next) = waiting.pop() {
            if reached.insert(next) {
                for name in &self.subtasks[next].dependencies {
                    waiting.extend(self.subtasks_called(name)?);
                }
            }
        }
        Ok(reached.into_iter().flat_map(|it| self.subtasks[it].cases.iter().copied()).collect())
    }

    fn subtasks_called(&self, name: &str) -> Result<Vec<usize>> {
        if name == "*" {
            return Ok((0..self.subtasks.len()).collect());
        }
        match self.subtasks.iter().position(|subtask| subtask.name.as_deref() == Some(name)) {
            Some(index) => Ok(vec![index]),
            None => {
                let names = Vec::from_iter(self.subtasks.iter().filter_map(|it| it.name.as_ref()));
                let advice = text::suggest(name, &names);
                bail!("a subtask depends on {name:?}, which is no subtask; {advice}")
            }
        }
    }
}

pub fn parse_points(text: &str) -> Option<f64> {
    text.parse().ok().filter(|points: &f64| points.is_finite() && *points >= 0.0)
}

/// The name of the case with this `number`, which is that of its input.
pub fn case_name(number: usize) -> String {
    format!("input{number}")
}
