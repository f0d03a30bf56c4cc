//! Parses `gen/data`, which lists the cases of each subtask and the commands that make them.

use anyhow::{Context, Result, bail, ensure};

use crate::formats::fields::{shell_words, stays_inside};
use crate::model::MAX_CASES;
use crate::text;

#[derive(Default)]
pub struct CaseList {
    pub cases: Vec<ListedCase>,
    pub testsets: Vec<Testset>,
}

pub struct ListedCase {
    pub name: String,
    /// A generator's name, or `manual` or `copy`.
    pub command: String,
    pub args: Vec<String>,
}

/// Some cases that later testsets may include. A subtask is a testset too.
pub struct Testset {
    pub name: String,
    pub is_subtask: bool,
    /// The names of its own cases, and of those that it includes.
    pub cases: Vec<String>,
}

#[derive(Default)]
struct Parser {
    list: CaseList,
    /// Whether cases are just numbered, as they are in an output-only task.
    numbers_cases: bool,
    /// What the names of the last testset's own cases start with, and how many there are so far.
    prefix: String,
    own_cases: usize,
}

pub fn parse(data: &str, numbers_cases: bool) -> Result<CaseList> {
    let mut parser = Parser { numbers_cases, ..Parser::default() };
    for (index, line) in data.lines().enumerate() {
        parser.read_line(line.trim()).with_context(|| format!("line {}", index + 1))?;
    }
    Ok(parser.list)
}

impl Parser {
    fn read_line(&mut self, line: &str) -> Result<()> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        if !line.starts_with('@') {
            return self.add_case(shell_words(line)?);
        }
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["@subtask", name, ..] => self.start_testset(name, true),
            ["@testset", name, ..] => self.start_testset(name, false),
            ["@include", ref names @ ..] => names.iter().try_for_each(|name| self.include(name)),
            _ => bail!("{line:?} is not `@subtask NAME`, `@testset NAME` or `@include NAMES`"),
        }
    }

    fn start_testset(&mut self, name: &str, is_subtask: bool) -> Result<()> {
        let testsets = &mut self.list.testsets;
        ensure!(is_subtask || stays_inside(name), "{name:?} cannot start a file's name; rename it");
        ensure!(
            testsets.iter().all(|earlier| earlier.name != name),
            "{name:?} is defined for the second time; rename it"
        );
        let earlier_subtasks = testsets.iter().filter(|earlier| earlier.is_subtask).count();
        self.prefix = if is_subtask { earlier_subtasks.to_string() } else { name.to_owned() };
        self.own_cases = 0;
        testsets.push(Testset { name: name.to_owned(), is_subtask, cases: Vec::new() });
        Ok(())
    }

    fn include(&mut self, name: &str) -> Result<()> {
        let testsets = &self.list.testsets;
        let Some(included) = testsets.iter().find(|earlier| earlier.name == name) else {
            let names: Vec<&String> = testsets.iter().map(|earlier| &earlier.name).collect();
            bail!("{name:?} is no earlier testset; {}", text::suggest(name, &names));
        };
        let included = included.cases.clone();
        let cases = &mut self.current_testset()?.cases;
        cases.extend(included);
        cases.sort();
        cases.dedup();
        Ok(())
    }

    fn add_case(&mut self, mut words: Vec<String>) -> Result<()> {
        ensure!(self.list.cases.len() < MAX_CASES, "there are more than {MAX_CASES} cases");
        self.own_cases += 1;
        let name = if self.numbers_cases {
            format!("{:02}", self.list.cases.len() + 1)
        } else {
            format!("{}-{:02}", self.prefix, self.own_cases)
        };
        self.current_testset()?.cases.push(name.clone());
        let command = words.remove(0);
        self.list.cases.push(ListedCase { name, command, args: words });
        Ok(())
    }

    fn current_testset(&mut self) -> Result<&mut Testset> {
        self.list.testsets.last_mut().context("it is in no subtask; put `@subtask NAME` above it")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATA: &str = "@subtask samples\r\nmanual a.in\r\n\r\n  # note\n@testset big\ngen 'a b' 2\n\
                        @subtask one\ngen 1 # seed\n@include big\n@subtask two\n@include one big\n";

    #[test]
    fn cases_are_named_as_tps_names_them_and_inclusion_is_transitive() {
        let list = parse(DATA, false).unwrap();
        let members: Vec<String> = list.testsets.iter().map(|it| it.cases.join(" ")).collect();
        assert_eq!(members, ["0-01", "big-01", "1-01 big-01", "1-01 big-01"]);
        assert_eq!(list.cases[1].args, ["a b", "2"]);
        // TPS knows no comments after a command, and these words are part of testlib's seed.
        assert_eq!(list.cases[2].args, ["1", "#", "seed"]);
        assert_eq!(parse(DATA, true).unwrap().cases[2].name, "03");
    }

    #[test]
    fn a_fault_comes_with_its_line() {
        let table = [
            ("gen 1", "line 1: it is in no subtask"),
            ("@subtask a\n@include b", "line 2: \"b\" is no earlier testset"),
            ("@subtask a\n@testset a", "line 2: \"a\" is defined for the second time"),
            ("@subtask", "line 1: \"@subtask\" is not"),
            ("@testset ../a", "line 1: \"../a\" cannot start"),
        ];
        for (data, start) in table {
            let error = format!("{:#}", parse(data, false).err().unwrap());
            assert!(error.starts_with(start), "{error}");
        }
    }
}
