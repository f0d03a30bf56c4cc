//! Command lines as users of a POSIX shell write them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, io};

const SHELL: &str = "/bin/sh";

/// The name and the arguments that judge was started with.
pub fn own_arguments() -> Vec<OsString> {
    env::args_os().collect()
}

/// Does nothing, since the shell has expanded any wildcards.
pub fn expand_wildcards(_paths: &mut Vec<PathBuf>) {}

/// The words of a line that the user has written for this machine, unless a quote is left open.
pub fn split(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// Whether `line` asks for more than words and quotes.
pub fn has_operators(line: &str) -> bool {
    let mut open_quote = None;
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (open_quote, character) {
            (None | Some('"'), '\\') => _ = characters.next(),
            (None | Some('"'), '$' | '`') => return true,
            (None, '|' | '&' | ';' | '<' | '>' | '(' | '*' | '~' | '\n') => return true,
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            _ => {}
        }
    }
    false
}

/// `path` as one word of a script for [`command`].
pub fn quote_path(path: &Path) -> io::Result<Vec<u8>> {
    let quoted = shlex::bytes::try_quote(path.as_os_str().as_encoded_bytes());
    Ok(quoted.map_err(io::Error::other)?.into())
}

/// The words that have the system's shell run `script`. Any that are added to them do nothing.
pub fn command(script: OsString) -> Vec<OsString> {
    vec![SHELL.into(), "-c".into(), script, "sh".into()]
}

/// The shell for the scripts of a package, if there is one.
pub fn posix_shell() -> Option<PathBuf> {
    Some(SHELL.into())
}

/// `words` as a line to paste, where the user's shell does not quote as POSIX has it.
pub fn own_quoting(_words: &[&OsStr]) -> Option<String> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unquoted_operators_and_expansions_need_a_shell() {
        for line in ["a | b", "a > out", "echo $X", "echo \"$X\"", "a; b", "cat *.txt"] {
            assert!(has_operators(line), "{line}");
        }
        for line in ["python3 a.py", "echo '$X | y'", "echo \"a|b\"", r"echo \$X"] {
            assert!(!has_operators(line), "{line}");
        }
    }
}
