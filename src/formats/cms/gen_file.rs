//! Parses `gen/GEN`, which has a line of the generator's arguments for each case.

use anyhow::{Context, Result};

use super::plan::{Plan, PlannedInput, parse_points};

pub fn parse(text: &str) -> Result<Plan> {
    let mut plan = Plan::default();
    for (index, line) in text.lines().enumerate() {
        read_line(&mut plan, line).with_context(|| format!("line {}", index + 1))?;
    }
    Ok(plan)
}

fn read_line(plan: &mut Plan, line: &str) -> Result<()> {
    let mut parts = line.split('#');
    let args = words(parts.next().unwrap_or_default());
    if !args.is_empty() {
        return plan.add_case(PlannedInput::Generated { generator: None, args });
    }
    let Some((command, value)) = parts.next().and_then(|comment| comment.split_once(':')) else {
        return Ok(());
    };
    let value = value.trim();
    // CMS allows a space before a command, which to task-maker makes it a comment.
    let may_be_comment = command.starts_with(char::is_whitespace);
    match command.trim_start() {
        "ST" if may_be_comment && parse_points(value).is_none() => {}
        "ST" => plan.start_subtask(value)?,
        "COPY" => plan.add_case(PlannedInput::CopyOf(value.to_owned()))?,
        "STNAME" if !may_be_comment => plan.name_subtask(value.to_owned())?,
        "STDEP" if !may_be_comment => plan.last_subtask()?.dependencies.extend(words(value)),
        _ => {}
    }
    Ok(())
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_hide_in_comments_and_dependencies_are_transitive() {
        let text = "# ST: is a column\r\n# ST: 0\r\n#STNAME: a\r\n#COPY: x.txt # sample\r\n\r\n\
                    #ST:40\n#STNAME: b\n#STDEP: a\n 1 2 # ST: 5\n## 3\n#ST: 60\n#STDEP: b\n4\n";
        let plan = parse(text).unwrap();
        assert_eq!(Vec::from_iter(plan.subtasks.iter().map(|it| it.points)), [0.0, 40.0, 60.0]);
        assert_eq!(plan.cases[0], PlannedInput::CopyOf("x.txt".to_owned()));
        assert_eq!(plan.cases[1], PlannedInput::Generated { generator: None, args: words("1 2") });
        assert_eq!(Vec::from_iter(plan.all_cases_of(1).unwrap()), [0, 1]);
        assert_eq!(Vec::from_iter(plan.all_cases_of(2).unwrap()), [0, 1, 2]);
    }

    #[test]
    fn a_fault_comes_with_its_line() {
        let table = [
            ("1\n#ST: ten", "line 2: a subtask's points are a number"),
            ("#STNAME: a", "line 1: it is in no subtask"),
            ("#ST:1\n#STNAME: a\n#ST:1\n#STNAME: a", "line 4: two subtasks are called"),
        ];
        for (text, start) in table {
            let error = format!("{:#}", parse(text).err().unwrap());
            assert!(error.starts_with(start), "{error}");
        }
    }
}
