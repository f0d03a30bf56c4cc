//! Parses `gen/cases.gen`, task-maker's list of cases for tasks with several generators or validators.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::constraint::is_violated;
use super::plan::{INPUT_VARIABLE, Plan, PlannedInput, ValidatorCall};
use crate::formats::fields::shell_words;
use crate::text;

/// The generator and the validator of this name serve unless a subtask chooses others.
const DEFAULT: &str = "default";

/// A generator or a validator that the file has given a name.
struct Definition {
    path: String,
    /// The names of a generator's arguments, or the arguments that a validator gets.
    args: Vec<String>,
}

#[derive(Default)]
struct Parser {
    plan: Plan,
    generators: BTreeMap<String, Definition>,
    validators: BTreeMap<String, Definition>,
    /// The name of the generator that this subtask has chosen.
    chosen_generator: Option<String>,
    /// Each comes with the number of subtasks that had been started before it.
    constraints: Vec<(usize, String)>,
}

pub fn parse(text: &str) -> Result<Plan> {
    let mut parser = Parser::default();
    for (index, line) in text.lines().enumerate() {
        let line = line.split('#').next().unwrap_or_default().trim();
        parser.read_line(line).with_context(|| format!("line {}", index + 1))?;
    }
    Ok(parser.plan)
}

impl Parser {
    fn read_line(&mut self, line: &str) -> Result<()> {
        if line.is_empty() {
            return Ok(());
        }
        let Some(line) = line.strip_prefix(':') else {
            let generator = self.chosen_generator.clone().unwrap_or(DEFAULT.to_owned());
            return self.add_generated_case(&generator, line);
        };
        let (command, rest) = first_word(line);
        let words: Vec<String> = rest.split_whitespace().map(str::to_owned).collect();
        match (command, words.as_slice()) {
            ("GEN", [name]) => self.chosen_generator = Some(name.clone()),
            ("GEN", [name, path, args @ ..]) => define(&mut self.generators, name, path, args),
            ("VAL", [name]) => self.choose_validator(name)?,
            ("VAL", [name, path, args @ ..]) => define(&mut self.validators, name, path, args),
            ("SUBTASK", [points, name @ ..]) => self.start_subtask(points, name.concat())?,
            ("STDEP", names) => self.plan.last_subtask()?.dependencies.extend_from_slice(names),
            ("CONSTRAINT", _) => self.constraints.push((self.plan.subtasks.len(), rest.to_owned())),
            ("COPY", [_, ..]) => self.plan.add_case(PlannedInput::CopyOf(rest.to_owned()))?,
            ("RUN", [name, ..]) => self.add_generated_case(name, first_word(rest).1)?,
            _ => bail!(
                "{:?} is not a whole GEN, VAL, SUBTASK, STDEP, CONSTRAINT, COPY or RUN command",
                line.trim()
            ),
        }
        Ok(())
    }

    fn start_subtask(&mut self, points: &str, name: String) -> Result<()> {
        self.plan.start_subtask(points)?;
        if !name.is_empty() {
            self.plan.name_subtask(name)?;
        }
        self.chosen_generator = None;
        if self.validators.contains_key(DEFAULT) {
            self.choose_validator(DEFAULT)?;
        }
        Ok(())
    }

    fn choose_validator(&mut self, name: &str) -> Result<()> {
        let Definition { path, args } = look_up(&self.validators, name, "validator")?;
        let mut call = ValidatorCall { path: path.clone(), args: args.clone() };
        if call.args.is_empty() {
            call.args = vec![INPUT_VARIABLE.to_owned(), "$ST_NUM".to_owned()];
        }
        self.plan.last_subtask()?.validator = Some(call);
        Ok(())
    }

    fn add_generated_case(&mut self, generator: &str, line: &str) -> Result<()> {
        let Definition { path, args: names } = look_up(&self.generators, generator, "generator")?;
        let args = shell_words(line)?;
        let variables: Vec<(&str, &str)> =
            names.iter().map(String::as_str).zip(args.iter().map(String::as_str)).collect();
        for (subtask, constraint) in &self.constraints {
            let applies = [0, self.plan.subtasks.len()].contains(subtask);
            if applies && is_violated(constraint, &variables) {
                let flaw = format!("correct `{line}` in gen/cases.gen, which breaks {constraint}");
                self.plan.flaws.push(flaw);
            }
        }
        self.plan.add_case(PlannedInput::Generated { generator: Some(path.clone()), args })
    }
}

/// The first word of `text`, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn define(known: &mut BTreeMap<String, Definition>, name: &str, path: &str, args: &[String]) {
    known.insert(name.to_owned(), Definition { path: path.to_owned(), args: args.to_vec() });
}

fn look_up<'a>(
    known: &'a BTreeMap<String, Definition>,
    name: &str,
    role: &str,
) -> Result<&'a Definition> {
    known.get(name).with_context(|| {
        let advice = text::suggest(name, &Vec::from_iter(known.keys()));
        format!("no {role} is called {name:?}; {advice}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_subtask_chooses_ends_with_it() {
        let text = ": GEN default d.py N\n:GEN line l.py N\n: VAL default v.py\n: VAL own w.py $INPUT\n\
                    : SUBTASK 30 a line\n: GEN line\n: VAL own\n: CONSTRAINT $N <= 5\n6 # big\n\
                    : SUBTASK 70\n7\n: RUN line 'a b'\n";
        let plan = parse(text).unwrap();
        let expected = [("l.py", "6"), ("d.py", "7"), ("l.py", "a b")].map(|(path, arg)| {
            PlannedInput::Generated { generator: Some(path.to_owned()), args: vec![arg.to_owned()] }
        });
        assert_eq!(plan.cases, expected);
        assert_eq!(plan.subtasks[0].name.as_deref(), Some("aline"));
        let validators = plan.subtasks.iter().map(|it| it.validator.clone().unwrap().path);
        assert_eq!(Vec::from_iter(validators), ["w.py", "v.py"]);
        assert_eq!(plan.flaws, ["correct `6` in gen/cases.gen, which breaks $N <= 5"]);
    }
}
