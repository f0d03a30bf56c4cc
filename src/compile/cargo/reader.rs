//! Reads Cargo projects for the bundler. Cargo's answers are cached, as builds are.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::command::Cargo;
use crate::compile::builder::Builder;
use crate::compile::built::{Compiled, Complaint};
use crate::compile::store::{self, Entry};
use crate::compile::toolchain::Toolchain;
use crate::language::Language;
use crate::language::cargo::{
    DISCOVERED_FILES, MANIFEST, METADATA_ARGS, Project, RESOLVING_ARGS, Workspace,
};
use crate::language::dependencies::Inputs;
use crate::{files, text};

/// In an entry of the cache, the file that holds Cargo's answer.
const ANSWER_NAME: &str = "metadata.json";

/// Asks about projects with the Cargo, and in the sandbox, that would build a source.
pub struct CargoReader<'a> {
    builder: Builder<'a>,
    toolchain: Toolchain,
    executable: PathBuf,
}

impl<'a> CargoReader<'a> {
    /// The reader for the source at `path`, unless Cargo is not installed.
    pub fn new(builder: Builder<'a>, language: &Language, path: &Path) -> Option<Self> {
        let toolchain = builder.toolchain(language, path).ok()?;
        let executable = toolchain.find_tool("cargo")?;
        Some(Self { builder, toolchain, executable })
    }

    /// The workspace of `project`. It is up to date for the project's nearest package, and for
    /// whether the project's file is a program. Other programs may have come or gone.
    pub fn read(&mut self, project: Project) -> Result<Workspace> {
        self.cached_answer(project, &METADATA_ARGS)
    }

    /// The same with all its dependencies. Cargo may fetch those, and may write `Cargo.lock`.
    pub fn resolve(&mut self, project: Project) -> Result<Workspace> {
        // The crates of other systems may not be at hand, but an old Cargo cannot leave them out.
        let for_this_system = [&RESOLVING_ARGS[..], &["--filter-platform=host-tuple"]].concat();
        self.cached_answer(project, &for_this_system)
            .or_else(|_| self.cached_answer(project, &RESOLVING_ARGS))
    }

    fn cached_answer(&mut self, project: Project, args: &[&str]) -> Result<Workspace> {
        let settings = project.users_settings();
        let key = (
            args,
            self.toolchain.digest(),
            self.builder.launcher.is_sandboxed(),
            project.file.as_os_str(),
            settings.iter().map(|file| file.as_os_str()).collect::<Vec<_>>(),
            DISCOVERED_FILES.map(|name| project.package_folder.join(name).is_file()),
        );
        let entry = Entry::new(self.builder.cache, store::CARGO_METADATA, &key)?;
        match entry.get_or_build(|folder| self.ask(project, args, folder))? {
            Ok(record) => Workspace::parse(&fs::read(record.folder().join(ANSWER_NAME))?),
            Err(Complaint(message)) => {
                bail!("Cargo cannot read {}:\n{message}", text::path(&project.manifest()))
            }
        }
    }

    /// Writes Cargo's answer into `folder`, and returns the files that the answer depends on.
    fn ask(&mut self, project: Project, args: &[&str], folder: &Path) -> Result<Compiled<Inputs>> {
        let cargo = Cargo {
            executable: &self.executable,
            toolchain: &self.toolchain,
            project,
            target_folder: folder,
        };
        let json = match cargo.run(&mut self.builder, args, &project.manifest(), None)? {
            Ok(json) => json,
            Err(complaint) => return Ok(Err(complaint)),
        };
        let answer = folder.join(ANSWER_NAME);
        fs::write(&answer, &json).with_context(|| files::cannot_write(&answer))?;

        let mut inputs = project.users_settings();
        // A package may name a workspace that is not above it.
        let workspace = Workspace::parse(&json)?;
        inputs.push(workspace.root().join(MANIFEST));
        if args != METADATA_ARGS {
            inputs.push(workspace.root().join("Cargo.lock"));
            inputs.extend(workspace.manifests().map(PathBuf::from));
        }
        Ok(Ok(Inputs::of_files(inputs)))
    }
}
