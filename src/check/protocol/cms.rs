//! The protocol of the contest system CMS, whose checkers and managers print a share of the score.

use std::path::PathBuf;

use super::rules::{Breach, CheckerFiles, Decision, EndedProgram, ProtocolRules};
use crate::check::tokens::parse_real;
use crate::model::{Score, Verdict};
use crate::process::End;

const SUCCESS: End = End::Exited(0);

/// The requests for CMS's stock messages, and what is shown for each.
const STOCK_MESSAGES: [(&str, &str); 3] = [
    ("translate:success", "the output is correct"),
    ("translate:partial", "the output is partly correct"),
    ("translate:wrong", "the output is wrong"),
];

pub struct Cms;

impl ProtocolRules for Cms {
    fn arguments(&self, files: &CheckerFiles) -> Vec<PathBuf> {
        vec![files.input.into(), files.answer.into(), files.output.into()]
    }

    fn takes_output_on_stdin(&self) -> bool {
        false
    }

    fn is_rejection(&self, end: End) -> bool {
        end != SUCCESS
    }

    fn is_deliberate(&self, end: End) -> bool {
        end == SUCCESS
    }

    fn decision(&self, program: &EndedProgram) -> Result<Decision, Breach> {
        if program.finished.end != SUCCESS {
            return Err(program.finished.end.to_string());
        }
        let first_line = program.stdout.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let Some(share) = parse_real(first_line.trim_ascii()) else {
            return Err("printed no score on the first line of its standard output".to_owned());
        };
        decision_of_share(share)
    }

    fn message(&self, program: &EndedProgram) -> Vec<u8> {
        let stderr = &program.finished.stderr;
        for (request, message) in STOCK_MESSAGES {
            if let Some(rest) = stderr.strip_prefix(request.as_bytes()) {
                return [message.as_bytes(), rest].concat();
            }
        }
        stderr.clone()
    }

    fn next_pass_file(&self) -> Option<&'static str> {
        None
    }

    fn is_valid_input(&self, end: End) -> bool {
        end == SUCCESS
    }

    fn gives_validator_a_path(&self) -> bool {
        true
    }
}

fn decision_of_share(share: f64) -> Result<Decision, Breach> {
    if share == 1.0 {
        Ok(Decision { verdict: Verdict::Accepted, score: None })
    } else if share == 0.0 {
        Ok(Decision { verdict: Verdict::WrongAnswer, score: None })
    } else if (0.0..1.0).contains(&share) {
        Ok(Decision { verdict: Verdict::WrongAnswer, score: Some(Score::Share(share)) })
    } else {
        Err(format!("gave the score {share}, which is not a share from 0 to 1"))
    }
}
