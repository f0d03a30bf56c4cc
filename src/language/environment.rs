//! The environment variables that bear on a build or on a run.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::sync::LazyLock;

use crate::os;

/// The variables by which shells and terminals keep their own books. They differ from one command or
/// window to the next, and say nothing to a compiler or a solution.
const BOOKKEEPING: [&str; 26] = [
    "_",
    "PWD",
    "OLDPWD",
    "SHLVL",
    "=*",
    "PROMPT",
    "TMPDIR",
    "TMP",
    "TEMP",
    "COLUMNS",
    "LINES",
    "TERM",
    "TERM_*",
    "COLORTERM",
    "NO_COLOR",
    "CLICOLOR*",
    "WINDOWID",
    "GPG_TTY",
    "SSH_*",
    "TMUX*",
    "XDG_SESSION_*",
    "DBUS_*",
    "GNOME_*",
    "ITERM_*",
    "VSCODE_*",
    "WT_*",
];

/// Variables by their names.
pub type Variables<'a> = BTreeMap<&'a str, &'a OsString>;

/// Every variable that is set, apart from the [`BOOKKEEPING`].
pub fn all() -> Variables<'static> {
    static ALL: LazyLock<Vec<(String, OsString)>> = LazyLock::new(|| {
        env::vars_os()
            .map(|(name, value)| (os::variable_name(&name.to_string_lossy()), value))
            .collect()
    });
    let variables = ALL.iter().map(|(name, value)| (name.as_str(), value));
    variables.filter(|(name, _)| !matches_any(name, &BOOKKEEPING)).collect()
}

/// The variables that have one of these names. A `*` at the end of a name stands for any text.
pub fn matching(patterns: &[impl AsRef<str>]) -> Variables<'static> {
    let mut variables = all();
    variables.retain(|name, _| matches_any(name, patterns));
    variables
}

/// The variables that the text of a program seems to read, whatever its language.
pub fn mentioned_in(text: &str) -> Variables<'static> {
    let mut variables = all();
    variables.retain(|name, _| mentions(text, name));
    variables
}

fn matches_any(name: &str, patterns: &[impl AsRef<str>]) -> bool {
    patterns.iter().any(|pattern| match pattern.as_ref().strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => name == pattern.as_ref(),
    })
}

/// Whether `text` has `name` as a whole word, after a quote or after what reads a variable.
fn mentions(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        let is_read = ["\"", "'", "$", "${", "env."].iter().any(|sign| before.ends_with(sign));
        is_read && !after.starts_with(|next: char| next.is_alphanumeric() || next == '_')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_mentioned_only_where_it_may_be_read() {
        for text in ["getenv(\"LIB\")", "environ['LIB']", "$LIB/a", "${LIB:-x}", "process.env.LIB"]
        {
            assert!(mentions(text, "LIB"), "{text}");
        }
        for text in ["int LIB = 1;", "$LIBRARY", "\"MY_LIB\""] {
            assert!(!mentions(text, "LIB"), "{text}");
        }
    }
}
