//! The keys of `problem.json`. An export has other names and units for some of them than its task had.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::formats::fields::limit_overrides;
use crate::model::LimitOverrides;
use crate::text;
use crate::units::MIB;

pub const SETTINGS: &str = "problem.json";

#[derive(Deserialize)]
pub struct Settings {
    /// The short name. In an export it is the title, and `code` is the short name.
    pub name: Option<String>,
    pub code: Option<String>,
    pub title: Option<String>,
    #[serde(rename = "type")]
    own_type: Option<String>,
    task_type: Option<String>,
    /// In seconds.
    time_limit: Option<f64>,
    /// In mebibytes, or in bytes in an export.
    memory_limit: Option<f64>,
    pub has_grader: Option<bool>,
    pub has_checker: Option<bool>,
    pub has_manager: Option<bool>,
    pub grader_name: Option<String>,
    num_processes: Option<usize>,
    user_io: Option<String>,
    /// The parameters of CMS's task type, in any of the forms that [`Parameters::read`] takes.
    task_type_params: Option<Value>,
    task_type_parameters: Option<Value>,
    type_params: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TaskType {
    Batch,
    Communication,
    TwoSteps,
    OutputOnly,
}

/// The names of the task types. A solution of a `BatchAndOutput` task is a program or a set of outputs.
const TASK_TYPES: [(&str, TaskType); 5] = [
    ("Batch", TaskType::Batch),
    ("Communication", TaskType::Communication),
    ("TwoSteps", TaskType::TwoSteps),
    ("OutputOnly", TaskType::OutputOnly),
    ("BatchAndOutput", TaskType::OutputOnly),
];

/// What CMS is told about a task's type.
#[derive(Default)]
pub struct Parameters {
    pub processes: Option<usize>,
    /// `alone`, `grader` or `stub`.
    pub compilation: Option<String>,
    /// `std_io` or `fifo_io`.
    pub user_io: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

impl Settings {
    pub fn task_type(&self) -> Result<TaskType> {
        let Some(name) = self.own_type.as_ref().or(self.task_type.as_ref()) else {
            return Ok(TaskType::Batch);
        };
        // The IOI of 2017 had types of its own, such as `Batch2017`.
        let bare = name.trim_end_matches(|it: char| it.is_ascii_digit());
        match TASK_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(bare)) {
            Some(&(_, task_type)) => Ok(task_type),
            None => {
                let advice = text::suggest(name, &TASK_TYPES.map(|(known, _)| known));
                bail!("the task type {name:?} is not supported; {advice}")
            }
        }
    }

    pub fn limits(&self) -> Result<LimitOverrides> {
        // No task has a limit of a million mebibytes, so such a number counts bytes.
        let mebibytes = match self.memory_limit {
            Some(bytes) if bytes >= MIB as f64 => Some(bytes / MIB as f64),
            other => other,
        };
        limit_overrides(self.time_limit, mebibytes)
    }

    /// The names under which a grader may import a solution.
    pub fn module_names(&self) -> Vec<String> {
        let names = self.name.iter().chain(&self.code);
        let plain = names.filter(|name| name.chars().all(|it| it.is_alphanumeric() || it == '_'));
        text::distinct(plain)
    }

    pub fn parameters(&self) -> Result<Parameters> {
        let mut parameters = Parameters {
            processes: self.num_processes,
            user_io: self.user_io.clone(),
            ..Parameters::default()
        };
        let given = [&self.task_type_params, &self.task_type_parameters, &self.type_params];
        for value in given.into_iter().flatten() {
            parameters.read(value, self.task_type()?)?;
        }
        Ok(parameters)
    }
}

impl Parameters {
    /// Takes in CMS's own list of parameters, or a map of them, or the text of either.
    fn read(&mut self, value: &Value, task_type: TaskType) -> Result<()> {
        match value {
            Value::String(json) if !json.trim().is_empty() => {
                let inner = serde_json::from_str(json)
                    .context("the parameters of its task type are not valid JSON")?;
                self.read(&inner, task_type)?;
            }
            Value::Object(map) => {
                for (key, value) in map {
                    self.set(key, value);
                }
            }
            Value::Array(_) if task_type == TaskType::Communication => {
                self.set("num_processes", &value[0]);
                self.set("compilation", &value[1]);
                self.set("user_io", &value[2]);
            }
            Value::Array(_) if task_type == TaskType::Batch => {
                self.set("compilation", &value[0]);
                self.set("inputfile", &value[1][0]);
                self.set("outputfile", &value[1][1]);
            }
            _ => {}
        }
        Ok(())
    }

    /// Sets the parameter whose name ends a `key` such as `task_type_parameters_Batch_compilation`.
    fn set(&mut self, key: &str, value: &Value) {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => return,
        };
        if key.ends_with("num_processes") {
            self.processes = text.parse().ok().or(self.processes);
        } else if key.ends_with("compilation") {
            self.compilation = Some(text);
        } else if key.ends_with("user_io") {
            self.user_io = Some(text);
        } else if key.ends_with("inputfile") {
            self.input_file = Some(text);
        } else if key.ends_with("outputfile") {
            self.output_file = Some(text);
        }
    }
}
