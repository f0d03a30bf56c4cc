//! Parses `gen/gen.toml`, the list of cases that goes with task-maker's `task.toml`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::plan::{INPUT_VARIABLE, Plan, PlannedInput, ValidatorCall};
use crate::text;

/// Every key that has no meaning of its own is a constant, for which `$KEY` stands among arguments.
type Constants = BTreeMap<String, Value>;
/// The place of each name in the file gives their order.
type Groups = BTreeMap<Spanned<String>, Group>;

#[derive(Deserialize)]
struct GenFile {
    generator: Option<String>,
    validator: Option<String>,
    validator_args: Option<Arguments>,
    samples: Option<Samples>,
    #[serde(default)]
    group: Groups,
    subtask: Groups,
    #[serde(flatten)]
    constants: Constants,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the number of samples, or a table with `num`")]
enum Samples {
    Count(usize),
    Table { num: usize, group_name: Option<String>, pattern: Option<String> },
}

/// A group of cases. Only a subtask has a score and a validator.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    score: Option<f64>,
    validator: Option<String>,
    validator_args: Option<Arguments>,
    generator: Option<String>,
    repeat: Option<usize>,
    include: Vec<String>,
    copy: Vec<String>,
    testcases: Vec<CaseEntry>,
    #[serde(flatten)]
    constants: Constants,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a generator's arguments, or a table with `args`")]
enum CaseEntry {
    Arguments(Arguments),
    Table(CaseTable),
}

#[derive(Clone, Deserialize)]
struct CaseTable {
    args: Arguments,
    generator: Option<String>,
    repeat: Option<usize>,
    /// Another group that the case is in.
    group_name: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a line of arguments, or a list of them")]
enum Arguments {
    Line(String),
    List(Vec<String>),
}

/// What a group has: the numbers of its own cases, and the names of the groups that it includes.
#[derive(Default)]
struct Members {
    cases: Vec<usize>,
    included: Vec<String>,
}

struct Planner<'a> {
    file: &'a GenFile,
    plan: Plan,
    members: BTreeMap<String, Members>,
}

/// The samples of a task are named after it, so this needs the `task_name`.
pub fn parse(text: &str, task_name: &str) -> Result<Plan> {
    let file: GenFile = toml::from_str(text)?;
    let mut planner = Planner { file: &file, plan: Plan::default(), members: BTreeMap::new() };
    planner.add_samples(task_name)?;
    for (name, group) in in_order(&file.group).into_iter().chain(in_order(&file.subtask)) {
        planner.add_cases(name, group).with_context(|| format!("in {name:?}"))?;
    }
    for (name, group) in in_order(&file.subtask) {
        planner.add_subtask(name, group).with_context(|| format!("in {name:?}"))?;
    }
    Ok(planner.plan)
}

fn in_order(groups: &Groups) -> Vec<(&str, &Group)> {
    let mut entries = Vec::from_iter(groups);
    entries.sort_by_key(|(name, _)| name.span().start);
    entries.into_iter().map(|(name, group)| (name.get_ref().as_str(), group)).collect()
}

impl Planner<'_> {
    fn members_of(&mut self, group: &str) -> &mut Members {
        self.members.entry(group.to_owned()).or_default()
    }

    fn add_case(&mut self, group: &str, input: PlannedInput) -> Result<()> {
        let number = self.plan.cases.len();
        self.members_of(group).cases.push(number);
        self.plan.add_case(input)
    }

    fn add_samples(&mut self, task_name: &str) -> Result<()> {
        let (count, group, pattern) = match &self.file.samples {
            None => return Ok(()),
            Some(Samples::Count(count)) => (*count, None, None),
            Some(Samples::Table { num, group_name, pattern }) => {
                (*num, group_name.as_deref(), pattern.clone())
            }
        };
        let group = group.unwrap_or("samples");
        let pattern = pattern.unwrap_or(format!("statement/{task_name}.input$#.txt"));
        self.members.insert(group.to_owned(), Members::default());
        for index in 0..count {
            self.add_case(group, PlannedInput::CopyOf(pattern.replace("$#", &index.to_string())))?;
        }
        Ok(())
    }

    fn add_cases(&mut self, name: &str, group: &Group) -> Result<()> {
        self.members_of(name).included.extend_from_slice(&group.include);
        for path in &group.copy {
            self.add_case(name, PlannedInput::CopyOf(path.clone()))?;
        }
        let mut constants = self.constants_in(group);
        for entry in group.testcases.iter().map(CaseEntry::as_table) {
            let chosen = entry.generator.as_ref().or(group.generator.as_ref());
            let generator = chosen.or(self.file.generator.as_ref()).map(|it| format!("gen/{it}"));
            for _ in 0..entry.repeat.or(group.repeat).unwrap_or(1) {
                let number = self.plan.cases.len();
                constants.insert("#".to_owned(), number.to_string().into());
                let (generator, args) = (generator.clone(), entry.args.expand(&constants)?);
                self.add_case(name, PlannedInput::Generated { generator, args })?;
                if let Some(other) = &entry.group_name {
                    self.members_of(other).cases.push(number);
                }
            }
        }
        Ok(())
    }

    fn constants_in(&self, group: &Group) -> Constants {
        let mut constants = self.file.constants.clone();
        constants.extend(group.constants.clone());
        constants
    }

    fn add_subtask(&mut self, name: &str, group: &Group) -> Result<()> {
        let score = group.score.context("a subtask needs a `score`; add one")?;
        let (cases, validator) = (self.all_cases_of(name)?, self.validator_of(name, group)?);
        self.plan.start_subtask(&score.to_string())?;
        self.plan.name_subtask(name.to_owned())?;
        let subtask = self.plan.last_subtask()?;
        subtask.cases.extend(cases);
        subtask.validator = Some(validator);
        Ok(())
    }

    fn validator_of(&self, name: &str, group: &Group) -> Result<ValidatorCall> {
        let mut constants = self.constants_in(group);
        constants.insert("FILENAME#".to_owned(), INPUT_VARIABLE.into());
        constants.insert("SUBTASK_NAME#".to_owned(), name.into());
        let args = match group.validator_args.as_ref().or(self.file.validator_args.as_ref()) {
            Some(args) => args.expand(&constants)?,
            None => vec![INPUT_VARIABLE.to_owned(), name.to_owned()],
        };
        let program = group.validator.as_deref().or(self.file.validator.as_deref());
        Ok(ValidatorCall { path: format!("gen/{}", program.unwrap_or("validator")), args })
    }

    /// The cases of a group, with those of all that it includes. `*` includes even the later groups.
    fn all_cases_of(&self, group: &str) -> Result<BTreeSet<usize>> {
        let mut cases = BTreeSet::new();
        let mut reached = BTreeSet::new();
        let mut waiting = vec![group];
        while let Some(name) = waiting.pop() {
            if name == "*" {
                return Ok((0..self.plan.cases.len()).collect());
            }
            let Some(members) = self.members.get(name) else {
                let advice = text::suggest(name, &Vec::from_iter(self.members.keys()));
                bail!("it includes {name:?}, which is no group; {advice}");
            };
            if reached.insert(name) {
                cases.extend(&members.cases);
                waiting.extend(members.included.iter().map(String::as_str));
            }
        }
        Ok(cases)
    }
}

impl CaseEntry {
    fn as_table(&self) -> CaseTable {
        match self {
            Self::Table(table) => table.clone(),
            Self::Arguments(args) => {
                CaseTable { args: args.clone(), generator: None, repeat: None, group_name: None }
            }
        }
    }
}

impl Arguments {
    /// The arguments, with the value of each constant in its place.
    fn expand(&self, constants: &Constants) -> Result<Vec<String>> {
        match self {
            Self::Line(line) => line.split_whitespace().map(|it| expand(it, constants)).collect(),
            Self::List(list) => list.iter().map(|it| expand(it, constants)).collect(),
        }
    }
}

fn expand(argument: &str, constants: &Constants) -> Result<String> {
    let Some(name) = argument.strip_prefix('$') else { return Ok(argument.to_owned()) };
    let Some(value) = constants.get(name) else {
        let advice = text::suggest(name, &Vec::from_iter(constants.keys()));
        bail!("{argument:?} is no constant; {advice}");
    };
    ensure!(
        !value.is_array() && !value.is_table(),
        "{argument:?} is not one value; make it a number or a string"
    );
    Ok(match value {
        Value::String(text) => text.clone(),
        // task-maker writes 2.0 as `2`, and an argument may be part of a seed.
        Value::Float(number) => number.to_string(),
        other => other.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIST: &str = r#"
        N = 9
        samples = 1
        [subtask.z]
        N = 2.0
        score = 40
        repeat = 2
        include = ["samples", "extra"]
        testcases = ["$N $#", { args = ["a b"], generator = "own", repeat = 1 }]
        [subtask.a]
        score = 60
        include = ["*"]
        validator_args = "$N $FILENAME#"
        [group.random]
        copy = ["x.txt"]
        testcases = [{ args = "$N", group_name = "extra" }]
    "#;

    fn described(input: &PlannedInput) -> String {
        match input {
            PlannedInput::CopyOf(path) => path.clone(),
            PlannedInput::Generated { generator, args } => {
                format!("{}({})", generator.as_deref().unwrap_or_default(), args.join(","))
            }
        }
    }

    #[test]
    fn cases_are_numbered_through_the_samples_then_the_groups_then_the_subtasks() {
        let plan = parse(LIST, "t").unwrap();
        assert_eq!(
            Vec::from_iter(plan.cases.iter().map(described)),
            ["statement/t.input0.txt", "x.txt", "(9)", "(2,3)", "(2,4)", "gen/own(a b)"]
        );
        let [first, second] = &plan.subtasks[..] else { panic!("there are two subtasks") };
        assert_eq!(first.cases, [0, 2, 3, 4, 5]);
        assert_eq!(second.cases, [0, 1, 2, 3, 4, 5]);
        assert_eq!(first.validator.as_ref().unwrap().args, ["$INPUT", "z"]);
        assert_eq!(second.validator.as_ref().unwrap().args, ["9", "$INPUT"]);
    }

    #[test]
    fn a_fault_comes_with_its_group() {
        let table = [
            ("testcases = ['$M']", "in \"a\": \"$M\" is no constant"),
            ("score = 1\ninclude = ['b']", "in \"a\": it includes \"b\", which is no group"),
            ("", "in \"a\": a subtask needs a `score`"),
        ];
        for (keys, start) in table {
            let error = parse(&format!("[subtask.a]\n{keys}"), "t").err().unwrap();
            assert!(format!("{error:#}").starts_with(start), "{error:#}");
        }
    }
}
