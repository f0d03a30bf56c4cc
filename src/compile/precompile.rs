//! Precompiles a header such as `<bits/stdc++.h>`, which takes most of the time of a small build.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::build_rule::{BuildRule, PrecompiledHeader, Step};
use super::builder::{Builder, PrecompileJob, Precompiling};
use super::built::Compiled;
use super::layout::Layout;
use super::program::executable_in;
use super::store::{self, Entry, Record};
use super::toolchain::Toolchain;
use crate::files;
use crate::language::dependencies::Inputs;
use crate::language::{Language, Precompile};
use crate::process::Access;

/// In the folder of a precompiled header, the folder to put on the include path.
const INCLUDE_FOLDER: &str = "include";

/// The language's precompiled header, if the program mentions that header and it is to be had.
pub fn header_for(
    builder: &mut Builder,
    layout: &Layout,
    language: &Language,
    toolchain: &Toolchain,
) -> Result<Option<PrecompiledHeader>> {
    let Some(header) = Header::of(builder, language, toolchain)? else { return Ok(None) };
    if !layout.files.values().any(|file| mentions(file, &header.precompile.header)) {
        return Ok(None);
    }
    let record = match builder.precompiling {
        Precompiling::Now => header.build(builder)?.ok(),
        Precompiling::Later(ask_for) => {
            let record = header.entry.current();
            if record.is_none() {
                ask_for(PrecompileJob {
                    language: language.name.clone(),
                    folder: files::folder_of(layout.main_file()).into(),
                    options: builder.options.clone(),
                });
            }
            record
        }
    };
    Ok(record.map(|record| PrecompiledHeader {
        include_folder: record.folder().join(INCLUDE_FOLDER),
        read: record.read().map(Path::to_owned).collect(),
    }))
}

impl Builder<'_> {
    /// Does a job that an earlier build has put off, unless another process is at such a job. This
    /// builder must have the job's options.
    pub fn precompile(&mut self, job: &PrecompileJob) -> Result<()> {
        let language = self.languages.named(&job.language)?;
        let source = Path::new(&job.folder).join("source");
        if let Some(_lock) = self.cache.try_lock("precompiling")?
            && let Ok(toolchain) = self.toolchain(language, &source)
            && let Some(header) = Header::of(self, language, &toolchain)?
        {
            // If the header does not compile, the user has seen that in the build of the source.
            _ = header.build(self)?;
        }
        Ok(())
    }
}

/// A language's header, with the way to build it and its place in the cache.
struct Header<'a> {
    precompile: &'a Precompile,
    rule: BuildRule<'a>,
    entry: Entry,
}

impl<'a> Header<'a> {
    fn of(
        builder: &Builder,
        language: &'a Language,
        toolchain: &'a Toolchain,
    ) -> Result<Option<Self>> {
        let Some(precompile) = &language.precompile else { return Ok(None) };
        let flags = language.precompile_flags(builder.options);
        let rule = BuildRule::new(builder, language, toolchain, &flags, None);
        let entry = Entry::new(builder.cache, store::HEADERS, &rule.digest)?;
        Ok(Some(Self { precompile, rule, entry }))
    }

    fn build(&self, builder: &mut Builder) -> Result<Compiled<Record>> {
        self.entry.get_or_build(|folder| self.compile_into(builder, folder))
    }

    /// Precompiles the header into `folder`, and returns what went into it.
    fn compile_into(&self, builder: &mut Builder, folder: &Path) -> Result<Compiled<Inputs>> {
        let header = &self.precompile.header;
        (builder.on_compile)(Some(header));
        let wrapper = folder.join("header.h");
        fs::write(&wrapper, format!("#include <{header}>\n"))?;
        let mut step = Step {
            command: &self.precompile.command,
            sources: vec![wrapper.into()],
            flags: self.rule.flags.clone(),
            last_flags: Vec::new(),
            source_folder: folder,
            build_folder: folder,
            access: Access::default(),
            prints_inputs: false,
            left_out: None,
        };
        let mut compiled = self.rule.run(builder, &mut step)?;
        if let Ok(inputs) = &mut compiled {
            inputs.add(self.rule.unlisted_inputs(&inputs.read, folder));
            let precompiled = folder.join(format!("{INCLUDE_FOLDER}/{header}.gch"));
            fs::create_dir_all(files::folder_of(&precompiled))?;
            fs::rename(executable_in(folder), precompiled)?;
        }
        Ok(compiled)
    }
}

fn mentions(file: &Path, header: &str) -> bool {
    files::read_text(file).is_ok_and(|text| text.contains(header))
}
