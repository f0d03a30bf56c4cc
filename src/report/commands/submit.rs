//! What `judge submit` prints after it has judged the export.

use std::process::ExitStatus;

use anyhow::Result;

use crate::bundle::Export;
use crate::report::console::Console;
use crate::submit::{Client, Delivery};
use crate::text;

pub fn no_cases(console: &Console) {
    console.warn("there are no cases to judge it on");
}

pub fn held_back(console: &Console) {
    console.say("Not submitted. Fix it, or pass --force.");
}

pub fn would_be_refused(console: &Console, export: &Export) {
    console.say(format!("Not submitted: {}. Fix it, or pass --force.", export.refusals.join("; ")));
}

/// Says how to go on when there is no client.
pub fn left_for_upload(console: &Console, delivery: &Delivery, is_in_clipboard: bool) {
    if is_in_clipboard {
        console.say("Copied it to the clipboard.");
    }
    match &delivery.url {
        Some(url) => console.say(format!("Submit it at {}", text::visible(url))),
        None => console.note("To submit from here, set `command` under [submit] in judge.toml."),
    }
}

pub fn about_to_run(console: &Console, client: &Client) {
    console.say(format!("Submitting with: {}", text::command_line(&client.argv)));
}

/// Asks whether the client may be run.
pub fn confirm(console: &Console) -> Result<bool> {
    let agrees = console.confirm("Go ahead?")?;
    if !agrees {
        console.say("Not submitted.");
    }
    Ok(agrees)
}

/// This is no error, since some clients also fail when a submission is not accepted.
pub fn client_failed(console: &Console, client: &Client, status: ExitStatus) {
    console.warn(format!("{} ended with {status}", client.name()));
}
