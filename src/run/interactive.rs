//! Runs a solution against an interactor, and has `blame.rs` weigh what came of it.

use std::io::{self, Write};

use anyhow::Result;

use super::case_run::{CaseRun, show_solution};
use super::judgement::Judgement;
use super::problem_programs::{BuiltProgram, PassFiles};
use super::session::Verbosity;
use super::{blame, explain};
use crate::check::EndedProgram;
use crate::model::Interface;
use crate::process::Launcher;
use crate::results::Part;
use crate::{files, os, process};

/// One run of a solution, with the interactor that it talks to.
pub struct Interaction<'a> {
    pub run: CaseRun<'a>,
    pub interface: &'a Interface,
    pub interactor: &'a BuiltProgram,
    pub pass: &'a PassFiles,
}

impl Interaction<'_> {
    /// Runs both programs. What the interactor leaves for a checker is copied to `output`.
    pub fn run(
        &self,
        (solution_launcher, interactor_launcher): (&mut Launcher, &mut Launcher),
        output: &mut dyn Write,
    ) -> Result<Judgement> {
        let solution = self.run.set_up(solution_launcher)?;
        let result_file = self.pass.feedback().join("result");
        let mut interactor =
            self.interactor.command_as_interactor(self.run.case, self.pass, &result_file);
        // The interactor may be blocked in a write for as long as the solution does not read.
        interactor.limits.wall += solution.limits.wall;
        interactor.limits.output_bytes = u64::MAX;
        if self.interface.checker_sees_solution {
            show_solution(interactor_launcher, self.run.program)?;
        } else {
            interactor_launcher.clean()?;
        }

        let rules = self.interactor.rules();
        let mut conversation = process::converse(
            (solution_launcher, &solution),
            (interactor_launcher, &interactor),
            |end| rules.is_rejection(end),
            self.run.cancel,
        )?;
        let ended = EndedProgram {
            role: "interactor",
            finished: &conversation.interactor,
            stdout: &[],
            feedback: self.pass.feedback(),
            score_pattern: &self.interface.score_pattern,
        };
        let (result, whole_message) = (rules.result(&ended), rules.message(&ended));
        let mut judgement = Judgement::of_end(self.run, self.interface, &mut conversation.solution);
        blame::weigh(&mut judgement, result, &conversation, rules);
        judgement.keep_whole_message(&whole_message);
        let shows_all = self.run.whole_texts.is_some_and(|it| it.verbosity() != Verbosity::Brief);
        if shows_all || (self.run.explain && !judgement.is_accepted()) {
            judgement.details.conversation = explain::conversation(&conversation.transcript);
            judgement.keep_spool(Part::Conversation, conversation.transcript.whole);
        }
        if let Some(file) = os::open_plain_file(&result_file) {
            io::copy(&mut files::as_printed(file), output)?;
        }
        Ok(judgement)
    }
}
