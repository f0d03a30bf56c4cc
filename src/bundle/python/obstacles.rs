//! Names what an export would lack, or could not do, on the online judge.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::finder::Found;
use super::imports::top_level;
use super::installed;
use super::module::{FILE_LOADERS, Module};
use super::reach::{Need, Outside, Reached};
use super::standard::is_standard;
use crate::bundle::candidate::Candidate;
use crate::bundle::job::Job;
use crate::online_judge::OnlineJudge;
use crate::{files, text};

/// Fails if the export surely cannot work, and adds lesser faults to `candidate`.
pub fn report(
    job: &Job,
    solution: &Module,
    reached: &Reached,
    candidate: &mut Candidate,
) -> Result<()> {
    let mut foreign_imports = Vec::new();
    for import in most_needed_imports(reached) {
        if let Some(fault) = fault_of_local_import(import, reached) {
            if import.need == Need::Sure {
                bail!(fault);
            }
            candidate.warnings.push(fault);
        } else if import.need > Need::Optional && !is_standard(&import.name) {
            foreign_imports.push(import);
        }
    }
    match job.destination.judge {
        Some(judge) => report_unprovided(judge, &foreign_imports, candidate),
        None => report_uninstalled(job, &foreign_imports, candidate)?,
    }
    for place in &reached.unclear_path_changes {
        candidate.warnings.push(format!(
            "{place}: this change of `sys.path` cannot be followed, so the export may lack \
             modules; write the folder with strings and `__file__`, or put it on PYTHONPATH"
        ));
    }
    for module in reached.modules.values().map(|module| &**module).chain([solution]) {
        candidate.warnings.extend(warning_about_loading(module, reached));
        candidate.warnings.extend(warning_about_data(module));
    }
    candidate.warnings = text::distinct(&candidate.warnings);
    candidate.refusals = text::distinct(&candidate.refusals);
    Ok(())
}

/// The imports that are not inlined, each once. The search notes an import again whenever its
/// importer turns out to be needed more.
fn most_needed_imports(reached: &Reached) -> Vec<&Outside> {
    let mut imports: Vec<&Outside> = reached.outside.iter().collect();
    imports.sort_by_key(|import| std::cmp::Reverse(import.need));
    let mut seen = BTreeSet::new();
    imports.retain(|import| seen.insert((&import.importer.name, import.line_number, &import.name)));
    imports
}

/// What is wrong with an import that is meant to give one of the user's own modules.
fn fault_of_local_import(import: &Outside, reached: &Reached) -> Option<String> {
    let name = text::visible(&import.name);
    // A mere folder does not hide an installed package of the same name.
    let package = reached.modules.get(top_level(&import.name)).filter(|it| it.path.is_file());
    let fault = if let Found::Compiled(file) = &import.found {
        let file = text::path(file);
        format!(
            "`{name}` is the compiled module {file}, which cannot be inlined; write it in Python"
        )
    } else if import.need == Need::Optional {
        return None;
    } else if import.name.starts_with('.') {
        format!(
            "the relative import `{name}` leads out of all packages; use the module's full name"
        )
    } else if package.is_some() {
        format!("there is no module `{name}`; check its name")
    } else {
        return None;
    };
    Some(format!("{}: {fault}", import.location()))
}

fn report_unprovided(judge: &OnlineJudge, imports: &[&Outside], candidate: &mut Candidate) {
    for import in imports.iter().filter(|import| !judge.provides_python_module(&import.name)) {
        let fault = format!(
            "{}: {} is not known to have `{}`; put its source on PYTHONPATH, or add it to \
             `python_packages` under [judges.{}]",
            import.location(),
            judge.title,
            text::visible(&import.name),
            judge.name
        );
        if import.need == Need::Sure {
            candidate.refusals.push(fault);
        } else {
            candidate.warnings.push(fault);
        }
    }
}

fn report_uninstalled(job: &Job, imports: &[&Outside], candidate: &mut Candidate) -> Result<()> {
    let packages = imports.iter().map(|import| top_level(&import.name)).collect();
    let missing = installed::missing(job, &packages)?;
    for import in imports.iter().filter(|import| missing.contains(top_level(&import.name))) {
        candidate.warnings.push(format!(
            "{}: `{}` is neither among your modules nor installed; check its name, or put its \
             source on PYTHONPATH",
            import.location(),
            text::visible(&import.name)
        ));
    }
    Ok(())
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
