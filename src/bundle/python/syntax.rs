//! Compiles the modules of an export. It holds them as strings, which compiling the export itself
//! does not look into.

use anyhow::{Result, bail};

use super::code::Code;
use super::module::Module;
use super::reach::{Need, Reached};
use super::write::Inlined;
use crate::bundle::job::Job;
use crate::bundle::stage;
use crate::compile::Built;
use crate::files;
use crate::model::Source;

/// Compiles each module both as it is on disk and as the export has it. The result has a warning for
/// each faulty module that not every run loads. Any other fault is an error.
pub fn check(job: &Job, inlined: &[Inlined], reached: &Reached) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    // Starting Python is slow, so the modules are compiled one by one only to find a fault.
    if inlined.is_empty() || complaint(job, "modules.py", &as_one_text(inlined))?.is_none() {
        return Ok(warnings);
    }
    for Inlined { module, text } in inlined {
        let Some(fault) = fault_of(job, module, text)? else { continue };
        if reached.need_of(module) == Need::Sure {
            bail!(fault);
        }
        warnings.push(fault);
    }
    Ok(warnings)
}

/// A text that compiles if all the modules do.
fn as_one_text(inlined: &[Inlined]) -> Vec<u8> {
    let mut all = Vec::new();
    for Inlined { module, text } in inlined {
        append(&mut all, &module.code);
        if *text != module.code.source {
            append(&mut all, &Code::new(text, false));
        }
    }
    all
}

/// Appends `code` without its opening, since imports from `__future__` are allowed only at the top
/// of a file. A `pass` follows, so that the next module cannot continue this one's last block.
fn append(all: &mut Vec<u8>, code: &Code) {
    all.extend(String::from_utf8_lossy(&code.source[code.opening().bytes..]).bytes());
    all.extend(b"pass\n");
}

/// What is wrong with `module`, or else with the `text` that the export has for it.
fn fault_of(job: &Job, module: &Module, text: &[u8]) -> Result<Option<String>> {
    if module.code.source.is_empty() {
        return Ok(None);
    }
    let name = files::file_name(&module.path);
    if let Some(message) = complaint(job, &name, &module.code.source)? {
        let place = module.location(line_number_in(&message).unwrap_or(1));
        return Ok(Some(format!("{place}: this module does not compile:\n{message}")));
    }
    let Some(message) = complaint(job, &name, text)? else { return Ok(None) };
    Ok(Some(format!(
        "{}: this module does not compile once judge has shortened it; reword the statement \
         below, or bundle with a higher --limit and without --minify:\n{message}",
        module.location(1)
    )))
}

fn line_number_in(message: &str) -> Option<usize> {
    message.split_once(", line ")?.1.split_whitespace().next()?.parse().ok()
}

fn complaint(job: &Job, file_name: &str, text: &[u8]) -> Result<Option<String>> {
    Ok(match build_alone(job, file_name, &job.source.constants.substitute(text))? {
        Built::Failed { message, .. } => Some(message),
        Built::Ready(_) | Built::Unavailable(_) => None,
    })
}

/// Builds `text` in an empty folder, for the interpreter that runs the solution.
pub fn build_alone(job: &Job, file_name: &str, text: &[u8]) -> Result<Built> {
    let language = Some(job.language.name.clone());
    let model = Source { language, args: Vec::new(), ..job.source.clone() };
    let staged = stage::alone(job.session.cache, &model, file_name.as_ref(), text, None)?;
    job.session.build_solution(&staged)
}
