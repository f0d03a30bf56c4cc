//! The online judge's own command-line client.

use std::ffi::OsString;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, bail, ensure};

use super::delivery::Delivery;
use crate::language::{Template, Values};
use crate::{os, text};

/// The client's command line for one delivery. No shell reads it.
pub struct Client {
    pub argv: Vec<OsString>,
}

impl Client {
    /// Fills in the user's `template`. There is no client if that is empty.
    pub fn new(template: &Template, delivery: &Delivery) -> Result<Option<Self>> {
        if template.is_empty() {
            return Ok(None);
        }
        let values: Values = vec![
            ("file", vec![std::path::absolute(&delivery.file)?.into()]),
            ("problem", vec![OsString::from(&delivery.problem)]),
            ("url", delivery.url.iter().map(OsString::from).collect()),
            ("language", vec![OsString::from(&delivery.language)]),
        ];
        let placeholders = placeholders_in(template);
        for name in &placeholders {
            check_placeholder(name, &values)?;
        }
        ensure!(
            placeholders.contains(&"file"),
            "the submit command has no {{file}}; put it where the client takes the source"
        );
        Ok(Some(Self { argv: template.fill(&values) }))
    }

    /// The client's name in a message.
    pub fn name(&self) -> String {
        text::command_line(&self.argv[..1])
    }

    /// Runs the client on the user's own terminal, since it may have questions to ask.
    pub fn run(&self) -> Result<ExitStatus> {
        // The standard library would not find a client that is a batch file of Windows.
        let program = os::find_program(&self.argv[0]).unwrap_or(self.argv[0].clone().into());
        Command::new(program).args(&self.argv[1..]).status().with_context(|| {
            let name = self.name();
            format!(
                "cannot run {name}; install it, or change `command` under [submit] in judge.toml"
            )
        })
    }
}

/// Every word of letters that stands in braces. Other braces may be the client's own syntax.
fn placeholders_in(template: &Template) -> Vec<&str> {
    let after_braces = template.0.iter().flat_map(|word| word.split('{').skip(1));
    let in_braces = after_braces.filter_map(|rest| Some(rest.split_once('}')?.0));
    in_braces.filter(|name| !name.is_empty() && name.chars().all(char::is_alphabetic)).collect()
}

/// Fails unless the placeholder called `name` has a value that is safe to give to the client.
fn check_placeholder(name: &str, values: &Values) -> Result<()> {
    let Some((_, words)) = values.iter().find(|(known, _)| *known == name) else {
        let known: Vec<&str> = values.iter().map(|(known, _)| *known).collect();
        bail!("the submit command has an unknown {{{name}}}; {}", text::suggest(name, &known));
    };
    // Only the URL can be missing.
    let Some(value) = words.first() else {
        bail!(
            "the submit command needs the problem's URL; pass --url, or set `url` in problem.toml"
        );
    };
    ensure!(
        !value.as_encoded_bytes().starts_with(b"-"),
        "the client would take the {name} {value:?} for an option; pass --{name}"
    );
    Ok(())
}
