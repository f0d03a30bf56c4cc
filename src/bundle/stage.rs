//! Puts an export where its compiler sees nothing else, and traces complaints back to the sources.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::{self, Cache, Digest};
use crate::files;
use crate::problem::{Origin, Source};

const PROJECTS_KEPT: usize = 8;
const PROGRAMS_KEPT: usize = 32;

/// A Cargo project that has only an edition and registry crates, as a judge's does.
pub struct Project {
    pub manifest: String,
    /// The solution's `Cargo.lock`, so that the versions are the same.
    pub lock: Option<PathBuf>,
}

/// A source that is built like `original`, from `content` alone.
pub fn alone(
    cache: &Cache,
    original: &Source,
    name: &Path,
    content: &[u8],
    project: Option<&Project>,
) -> Result<Source> {
    let path = match project {
        Some(project) => project.add(cache, content)?,
        None => {
            let write = |folder: &Path| Ok(fs::write(folder.join(name), content)?);
            cache.folder("exports", &(name.as_os_str(), content), write)?.join(name)
        }
    };
    Ok(Source {
        origin: Origin::Path(path),
        resources: Vec::new(),
        constants: Default::default(),
        isolated: project.is_none(),
        ..original.clone()
    })
}

impl Project {
    /// Makes `content` a binary of the project. Exports share it, so crates are compiled once.
    fn add(&self, cache: &Cache, content: &[u8]) -> Result<PathBuf> {
        let lock = self.lock.as_deref().map(files::read_text).transpose()?;
        let root = cache.place("export-projects", &(&self.manifest, &lock))?;
        let program = root.join(format!("src/bin/export-{}", Digest::of_bytes(content).hex()));
        let main = program.join("main.rs");
        cache::make_folder(&root)?;
        for (path, bytes) in
            [(&root.join("Cargo.toml"), self.manifest.as_bytes()), (&main, content)]
        {
            if fs::read(path).ok().as_deref() != Some(bytes) {
                files::replace(path, bytes)?;
            }
        }
        if let Some(lock) = lock {
            files::write_new(&root.join("Cargo.lock"), lock.as_bytes())?;
        }
        for (place, keep) in [(&root, PROJECTS_KEPT), (&program, PROGRAMS_KEPT)] {
            cache::touch(place);
            cache::trim_around(place, keep);
        }
        Ok(main)
    }
}

/// Where in `inputs` the line came from that a compiler's first error is about, going by its text.
pub fn trace(message: &str, export: &Source, content: &[u8], inputs: &[PathBuf]) -> Option<String> {
    let mark = format!(".{}:", files::extension(export.path()?));
    let number = |line: &str| {
        let (_, after) = line.split_once(&mark)?;
        after.split(|next: char| !next.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let from_error = message.lines().skip_while(|line| !line.contains("error"));
    let number = from_error.chain(message.lines()).find_map(number)?;
    let content = String::from_utf8_lossy(content);
    let wanted = content.lines().nth(number.checked_sub(1)?)?.trim();
    let mut best = (0.6, None);
    for input in inputs {
        for (index, line) in files::read_text(input).ok()?.lines().enumerate() {
            // Bundling lengthens paths, so the line may not be quite the same.
            let likeness = strsim::sorensen_dice(wanted, line);
            if likeness > best.0 {
                best = (likeness, Some(super::place(input, index + 1)));
            }
        }
    }
    best.1
}
