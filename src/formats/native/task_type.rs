//! The keys of `problem.toml` that say how a solution is built and run, and what judges it.

use std::path::Path;

use anyhow::{Result, ensure};

use super::manifest::Manifest;
use crate::formats::fields::{process_count, stream_file_name};
use crate::formats::programs::{parse_checker, program_at, source_at};
use crate::model::{Checker, Graders, Judging, Manager, Protocol};
use crate::text;

const DEFAULT_MODULE: &str = "solution";

pub fn read_judging(manifest: &Manifest, home: &Path) -> Result<Judging> {
    check_keys(manifest)?;
    let checker = match &manifest.checker {
        Some(spec) => parse_checker(spec, home, manifest.protocol)?,
        None if manifest.interactor.is_some() || manifest.manager.is_some() => Checker::NONE,
        None => Checker::default(),
    };
    if let Some(path) = &manifest.manager {
        let manager = Manager {
            source: source_at(&home.join(path))?,
            processes: process_count(manifest.processes)?,
            channel: manifest.channel.unwrap_or_default(),
        };
        return Ok(Judging::Communication { manager, checker });
    }
    if manifest.two_steps {
        return Ok(Judging::TwoSteps { checker });
    }
    if manifest.output_only {
        return Ok(Judging::OutputOnly { checker });
    }
    let interactor = match &manifest.interactor {
        Some(path) => Some(program_at(&home.join(path), manifest.protocol)?),
        None => None,
    };
    let judging = Judging::new(checker, interactor, manifest.passes.unwrap_or(1));
    ensure!(
        judging.max_passes() == 1 || judging.programs().any(|it| it.protocol == Protocol::Kattis),
        "`passes` needs a checker program or an interactor, with protocol = \"kattis\""
    );
    Ok(judging)
}

/// Fails if the keys ask for two task types, or if one would have no effect.
fn check_keys(manifest: &Manifest) -> Result<()> {
    let kinds = [
        manifest.interactor.is_some() || manifest.tester.is_some() || manifest.passes.is_some(),
        manifest.manager.is_some(),
        manifest.two_steps,
        manifest.output_only,
    ];
    ensure!(
        kinds.iter().filter(|is_set| **is_set).count() <= 1,
        "`manager`, `two_steps` and `output_only` cannot go with each other, or with `interactor`, \
         `tester` or `passes`"
    );
    ensure!(manifest.passes != Some(0), "`passes` is at least 1");
    ensure!(
        manifest.manager.is_some() || (manifest.processes.is_none() && manifest.channel.is_none()),
        "`processes` and `channel` need a `manager`"
    );
    ensure!(
        (manifest.manager.is_none() && !manifest.two_steps)
            || (manifest.input_file.is_none() && manifest.output_file.is_none()),
        "`input_file` and `output_file` cannot go with `manager` or `two_steps`"
    );
    ensure!(
        manifest.solution_module.is_none() || !manifest.graders.is_empty(),
        "`solution_module` needs `graders`"
    );
    Ok(())
}

pub fn read_graders(manifest: &Manifest, home: &Path) -> Result<Graders> {
    let mut graders = Graders::default();
    for name in &manifest.graders {
        let path = home.join(name);
        ensure!(path.is_file(), "the grader {} is not a file", text::path(&path));
        graders.files.push(path);
    }
    if !graders.files.is_empty() {
        let module = stream_file_name(manifest.solution_module.as_deref())?;
        graders.module_names.push(module.unwrap_or(DEFAULT_MODULE.to_owned()));
    }
    Ok(graders)
}
