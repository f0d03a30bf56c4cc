//! Names what an export would lack, or could not do, on the online judge.

use std::path::Path;

use anyhow::{Result, bail};

use super::finder::Found;
use super::imports::top_level;
use super::module::{FILE_LOADERS, Module};
use super::reach::{Outside, Reached};
use super::standard::is_standard;
use crate::bundle::candidate::Candidate;
use crate::bundle::job::Job;
use crate::bundle::stage;
use crate::compile::Built;
use crate::{files, text};

/// Fails if the export surely cannot work, and adds lesser faults to `candidate`.
pub fn report(
    job: &Job,
    solution: &Module,
    reached: &Reached,
    candidate: &mut Candidate,
) -> Result<()> {
    for outside in &reached.outside {
        report_import(job, outside, reached, candidate)?;
    }
    check_syntax(job, reached, candidate)?;
    for module in reached.modules.values().map(|module| &**module).chain([solution]) {
        candidate.warnings.extend(warning_about_loading(module, reached));
        candidate.warnings.extend(warning_about_data(module));
    }
    candidate.warnings = text::distinct(&candidate.warnings);
    candidate.refusals = text::distinct(&candidate.refusals);
    Ok(())
}

fn report_import(
    job: &Job,
    import: &Outside,
    reached: &Reached,
    candidate: &mut Candidate,
) -> Result<()> {
    let place = import.importer.location(import.line_number);
    let name = text::visible(&import.name);
    if let Found::Compiled(file) = &import.found {
        let file = text::path(file);
        let fault =
            format!("{place}: `{name}` is the compiled module {file}, which cannot be inlined");
        if import.is_sure {
            bail!("{fault}; write it in Python");
        }
        candidate.warnings.push(fault);
        return Ok(());
    }
    if !import.is_sure {
        return Ok(());
    }
    if import.name.starts_with('.') {
        bail!(
            "{place}: the relative import `{name}` leads out of all packages; use the module's full name"
        );
    }
    // A mere folder does not hide an installed package of the same name.
    if reached.modules.get(top_level(&import.name)).is_some_and(|it| it.path.is_file()) {
        bail!("{place}: there is no module `{name}`; check its name");
    }
    if let Some(judge) = job.destination.judge
        && !is_standard(&import.name)
        && !judge.provides_python_module(&import.name)
    {
        candidate.refusals.push(format!(
            "{place}: {} is not known to have `{name}`; put its source on PYTHONPATH, or add it to \
             `python_packages` under [judges.{}]",
            judge.title, judge.name
        ));
    }
    Ok(())
}

/// An export holds its modules as strings, which compiling it does not look into. So they are
/// compiled as one text, and one by one only if that fails.
fn check_syntax(job: &Job, reached: &Reached, candidate: &mut Candidate) -> Result<()> {
    let mut all = Vec::new();
    for module in reached.modules.values() {
        let source = String::from_utf8_lossy(&module.code.source);
        all.extend(source.replace("from __future__", "from __past__").bytes());
    }
    if all.is_empty() || complaint(job, Path::new("modules.py"), &all)?.is_none() {
        return Ok(());
    }
    for module in reached.modules.values().filter(|module| !module.code.source.is_empty()) {
        let name = files::file_name(&module.path);
        let Some(message) = complaint(job, name.as_ref(), &module.code.source)? else { continue };
        let after_line = message.split_once(", line ").map_or("", |(_, after)| after);
        let line_number = after_line.split_whitespace().next().and_then(|it| it.parse().ok());
        let place = module.location(line_number.unwrap_or(1));
        let fault = format!("{place}: this module does not compile:\n{message}");
        if reached.sure.contains(&module.name) {
            bail!(fault);
        }
        candidate.warnings.push(fault);
    }
    Ok(())
}

fn complaint(job: &Job, name: &Path, source: &[u8]) -> Result<Option<String>> {
    let source = job.source.constants.substitute(source);
    let staged = stage::alone(job.session.cache, job.source, name, &source, None)?;
    Ok(match job.session.build_solution(&staged)? {
        Built::Failed { message, .. } => Some(message),
        Built::Ready(_) | Built::Unavailable(_) => None,
    })
}

fn warning_about_loading(module: &Module, reached: &Reached) -> Option<String> {
    let (line_number, fault) = if let Some(call) = module.search_on_disk()
        && !reached.modules.is_empty()
    {
        let fault = "this looks for modules on disk, so the export writes them to a temporary \
            folder; if the online judge forbids that, import them by name";
        (call.line_number, fault)
    } else if let Some(call) = module.code.find(&FILE_LOADERS) {
        (call.line_number, "a module that is loaded by its path is not inlined; import it by name")
    } else if module.package().is_empty() && !module.walks_modules() {
        let fault = "a module's name is computed here, and only those that this file's strings \
            name are inlined; import any other by name";
        (module.imports.computed_at?, fault)
    } else {
        return None;
    };
    Some(format!("{}: {fault}", module.location(line_number)))
}

/// A warning if `module` seems to read a file that lies beside it.
fn warning_about_data(module: &Module) -> Option<String> {
    if module.name == "__main__" || !module.code.mentions(&["__file__", "get_data", "resources"]) {
        return None;
    }
    let folder = files::folder_of(&module.path);
    let token = module.code.live_statements().flatten().find(|token| {
        let name = token.content().unwrap_or_default().trim_start_matches('/');
        !name.is_empty() && !name.ends_with(".py") && folder.join(name).is_file()
    })?;
    Some(format!(
        "{}: the file {} is not inlined; put its data in the code",
        module.location(token.line_number),
        text::visible(&token.text)
    ))
}
