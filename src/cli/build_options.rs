//! The options that change how solutions are built.

use std::path::{self, Path};

use anyhow::{Context, Result};

use crate::language::{BuildOptions, Define};
use crate::os;

/// The options of compilers that take a path, in the same word or in the next.
const PATH_OPTIONS: [&str; 7] = ["-I", "-L", "@", "-isystem", "-iquote", "-idirafter", "-include"];

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Building")]
pub struct BuildArgs {
    /// Build with sanitizers, overflow checks and assertions, and relax the limits to suit
    #[arg(long)]
    pub debug: bool,
    /// Define LOCAL, and leave out ONLINE_JUDGE
    #[arg(long)]
    pub local: bool,
    /// Define a name; may be repeated
    #[arg(long = "define", short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<Define>,
    /// More flags for the compiler or the interpreter, such as '-Wall -O0'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = parse_flags)]
    pub flags: Vec<Flags>,
}

/// The value of one `--flags`.
#[derive(Clone)]
pub struct Flags {
    pub typed: String,
    words: Vec<String>,
}

impl BuildArgs {
    pub fn options(&self) -> BuildOptions {
        BuildOptions {
            debug: self.debug,
            local: self.local,
            defines: self.defines.clone(),
            flags: self.flags.iter().flat_map(|flags| flags.words.clone()).collect(),
            for_tool: false,
        }
    }
}

/// Splits a line of flags. A compiler runs in its source's folder, so paths are made absolute.
fn parse_flags(typed: &str) -> Result<Flags> {
    let split = os::shell::split(typed).context("a quote is not closed")?;
    let mut words = Vec::new();
    let mut previous = "";
    for word in &split {
        words.push(with_absolute_path(word, previous).unwrap_or_else(|| word.clone()));
        previous = word;
    }
    Ok(Flags { typed: typed.to_owned(), words })
}

/// `word` with an absolute path, if it names something by its path from the current folder.
fn with_absolute_path(word: &str, previous: &str) -> Option<String> {
    let option =
        PATH_OPTIONS.into_iter().find(|option| word.starts_with(option)).unwrap_or_default();
    let path = Path::new(&word[option.len()..]);
    let is_path = !option.is_empty()
        || PATH_OPTIONS.contains(&previous)
        || word.contains(['.', '/', path::MAIN_SEPARATOR]);
    if !is_path || !path.exists() {
        return None;
    }
    Some(format!("{option}{}", path::absolute(path).ok()?.to_str()?))
}
