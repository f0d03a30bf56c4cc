//! Command lines as users of cmd and PowerShell write them. `unix/shell.rs` says what each function is
//! for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, io, mem};

use glob::{MatchOptions, glob_with};

use super::programs::{find_programs, is_batch_file};
use super::quoting::{self, STOP_PARSING};

/// The options with which cmd runs one line, whatever the user's settings are.
const CMD_OPTIONS: [&str; 5] = ["/e:on", "/v:off", "/d", "/s", "/c"];

pub fn own_arguments() -> Vec<OsString> {
    let mut words: Vec<OsString> = env::args_os().collect();
    if words.get(1).is_some_and(|first| first == STOP_PARSING) {
        words.remove(1);
    }
    words
}

/// Replaces each path that has a `*` or a `?` with the files that it matches, if there are any. Neither
/// shell does that, and no file's name has those characters.
pub fn expand_wildcards(paths: &mut Vec<PathBuf>) {
    for path in mem::take(paths) {
        let matches = files_matching(&path.to_string_lossy());
        paths.extend(if matches.is_empty() { vec![path] } else { matches });
    }
}

fn files_matching(pattern: &str) -> Vec<PathBuf> {
    if !pattern.contains(['*', '?']) {
        return Vec::new();
    }
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::default() };
    // A bracket is plain text on Windows.
    let matches = glob_with(&pattern.replace('[', "[[]"), options);
    matches.into_iter().flatten().flatten().collect()
}

/// A backslash is plain text here, except before a double quote.
pub fn split(line: &str) -> Option<Vec<String>> {
    // No line holds a NUL, so one can stand for a backslash while the line is split.
    let masked = line.replace('\\', "\0").replace("\0\"", "\\\"");
    Some(shlex::split(&masked)?.iter().map(|word| word.replace('\0', r"\")).collect())
}

pub fn has_operators(line: &str) -> bool {
    let mut unquoted = line.split('"').step_by(2);
    let may_name_variable = line.matches('%').count() >= 2;
    let is_built_in = line.split(' ').next().is_some_and(|name| ["echo", "type"].contains(&name));
    is_built_in || may_name_variable || unquoted.any(|part| part.contains(['|', '&', '<', '>']))
}

pub fn quote_path(path: &Path) -> io::Result<Vec<u8>> {
    Ok(quoting::word_for_cmd(&path.to_string_lossy()).into())
}

pub fn command(script: OsString) -> Vec<OsString> {
    let mut argv = vec![cmd().into()];
    argv.extend(CMD_OPTIONS.map(OsString::from));
    argv.push(script);
    argv
}

pub fn posix_shell() -> Option<PathBuf> {
    find_programs(OsStr::new("sh")).into_iter().next()
}

pub fn own_quoting(words: &[&OsStr]) -> Option<String> {
    Some(quoting::typed_line(&as_text(words)))
}

/// The executable to start for `argv`, and the one line that it is given.
pub fn launch_line(argv: &[OsString]) -> io::Result<(PathBuf, String)> {
    let mut words = as_text(argv);
    if words.iter().any(|word| word.contains('\0')) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "an argument holds a NUL"));
    }
    // Some programs would take a slash in their own name for the start of an option.
    words[0] = words[0].replace('/', r"\");
    let program = PathBuf::from(&words[0]);
    let script = match words[1..].split_first_chunk() {
        // Whatever follows the script of a `command` is not for cmd to see.
        Some((options, [script, ..]))
            if program == cmd() && *options == CMD_OPTIONS.map(String::from) =>
        {
            script.clone()
        }
        _ if is_batch_file(&program) => quoting::batch_line(&words)?,
        _ => return Ok((program, quoting::program_line(&words))),
    };
    Ok((cmd(), format!("cmd.exe {} \"{script}\"", CMD_OPTIONS.join(" "))))
}

fn as_text(words: &[impl AsRef<OsStr>]) -> Vec<String> {
    words.iter().map(|word| word.as_ref().to_string_lossy().into_owned()).collect()
}

fn cmd() -> PathBuf {
    let windows = env::var_os("SystemRoot").unwrap_or_else(|| r"C:\Windows".into());
    Path::new(&windows).join(r"System32\cmd.exe")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_is_part_of_a_path() {
        let cases: [(&str, &[&str]); 3] = [
            (r"C:\bin\a.exe -I\\host\lib\ b", &[r"C:\bin\a.exe", r"-I\\host\lib\", "b"]),
            (r#""C:\My Tools\a" '-DA=\'"#, &[r"C:\My Tools\a", r"-DA=\"]),
            (r#"-DNAME=\"x\""#, &[r#"-DNAME="x""#]),
        ];
        for (line, expected) in cases {
            assert_eq!(split(line).unwrap(), expected);
        }
    }

    #[test]
    fn only_the_operators_and_variables_of_cmd_need_it() {
        for line in ["a | b", "a < in", "a && b", "%TOOL% a"] {
            assert!(has_operators(line), "{line}");
        }
        for line in [r"C:\PROGRA~1\a $x;y *", r#""C:\a (x86)\b&c" 5%"#] {
            assert!(!has_operators(line), "{line}");
        }
    }
}
