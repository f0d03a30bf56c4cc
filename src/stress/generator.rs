//! A generator, and the arguments that it is to get.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::compile::Program;
use crate::model::Source;
use crate::process::Cancel;
use crate::run::{self, Session, Worker};
use crate::{formats, os, text};

const SEED: &str = "{seed}";
const SIZE: &str = "{size}";

/// Which input to ask a generator for.
#[derive(Clone, Copy)]
pub struct Draw {
    pub seed: u64,
    pub size: u64,
}

impl fmt::Display for Draw {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "seed {}, size {}", self.seed, self.size)
    }
}

/// A generator before it is built.
pub struct GeneratorCommand {
    pub source: Source,
    /// `{seed}` and `{size}` stand for those numbers, anywhere in a word.
    args: Vec<String>,
}

impl GeneratorCommand {
    /// A generator that gets the seed and then the size.
    pub fn plain(source: Source) -> Self {
        Self { source, args: vec![SEED.to_owned(), SIZE.to_owned()] }
    }

    /// Reads a generator's path, which may be followed by arguments as in a shell.
    pub fn parse(line: &Path) -> Result<Self> {
        let words = line.to_str().and_then(os::shell::split).unwrap_or_default();
        if os::program_file(line).exists() || words.len() < 2 {
            return Ok(Self::plain(formats::source_at(line)?));
        }
        let source = formats::source_at(Path::new(&words[0])).with_context(|| {
            let line = text::name(line);
            format!("the generator `{line}` must start with its file, as `gen.py -n {SIZE}` does")
        })?;
        if let Some(unknown) = words[1..].iter().find_map(|word| unknown_placeholder(word)) {
            let unknown = text::visible(unknown);
            bail!(
                "the generator's arguments have {unknown}; judge fills in only {SEED} and {SIZE}"
            );
        }
        Ok(Self { source, args: words[1..].to_vec() })
    }

    pub fn build(self, session: &Session) -> Result<Generator> {
        Ok(Generator {
            program: session.build_required("generator", &self.source)?,
            args: self.args,
        })
    }
}

/// A name in braces within `word` that judge would not fill in, such as `{n}`. Braces around anything
/// else, as in the pattern `[a-z]{1,5}`, are the generator's own.
fn unknown_placeholder(word: &str) -> Option<&str> {
    for (start, _) in word.match_indices('{') {
        let end = start + word[start..].find('}')?;
        let (name, placeholder) = (&word[start + 1..end], &word[start..=end]);
        let is_name = !name.is_empty() && name.chars().all(|it| it.is_alphabetic() || it == '_');
        if is_name && placeholder != SEED && placeholder != SIZE {
            return Some(placeholder);
        }
    }
    None
}

pub struct Generator {
    program: Program,
    args: Vec<String>,
}

impl Generator {
    pub fn gets_seed(&self) -> bool {
        self.args.iter().any(|arg| arg.contains(SEED))
    }

    pub fn gets_size(&self) -> bool {
        self.args.iter().any(|arg| arg.contains(SIZE))
    }

    /// Writes one input to the file at `input`.
    pub fn run(
        &self,
        worker: &mut Worker,
        draw: Draw,
        input: &Path,
        cancel: &Cancel,
    ) -> Result<()> {
        let (seed, size) = (draw.seed.to_string(), draw.size.to_string());
        let args: Vec<String> =
            self.args.iter().map(|arg| arg.replace(SEED, &seed).replace(SIZE, &size)).collect();
        run::generate(&mut worker.launcher, &self.program, &args, input, cancel)
    }
}
