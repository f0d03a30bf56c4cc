//! Reads the lists in which compilers and linkers name what they have read.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::inputs::Inputs;
use crate::{files, os};

/// How rustc starts a line about a variable that `env!` or `option_env!` has read.
const VARIABLE_PREFIX: &[u8] = b"# env-dep:";

/// What the list in the file at `path` names. A missing list names nothing.
pub fn read_dep_info(path: &Path, folder: &Path) -> Inputs {
    parse_dep_info(&fs::read(path).unwrap_or_default(), folder)
}

/// What `list` names. Each of its lines is a Makefile's rule, or else a path. Relative paths start
/// from `folder`, where the compiler ran.
pub fn parse_dep_info(list: &[u8], folder: &Path) -> Inputs {
    let mut inputs = Inputs::default();
    let mut text = Vec::new();
    // Reading from memory cannot fail.
    _ = files::without_crlf(list).read_to_end(&mut text);
    let mut rest = text.as_slice();
    let mut seen = HashSet::new();
    while !rest.is_empty() {
        let line = without_member(take_line(&mut rest));
        if !seen.insert(line) {
            continue;
        }
        if let Some(assignment) = line.strip_prefix(VARIABLE_PREFIX) {
            let name = assignment.split(|&byte| byte == b'=').next().unwrap_or_default();
            inputs.variables.push(String::from_utf8_lossy(name).into_owned());
        } else if let Some(path) = existing_path(line, folder) {
            inputs.read.push(path);
        } else if !line.starts_with(b"#") && !is_linkers_greeting(line) {
            inputs.read.extend(prerequisites(line).into_iter().map(|name| path_in(folder, name)));
        }
    }
    inputs
}

/// Takes the first line off `text`. A line goes on after a backslash at its end.
fn take_line<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let end = memchr::memchr_iter(b'\n', text).find(|&end| !text[..end].ends_with(b"\\"));
    let (line, rest) = text.split_at(end.unwrap_or(text.len()));
    *text = rest.get(1..).unwrap_or_default();
    line
}

/// Old linkers name each part of an archive that they use, as in `(libm.a)sin.o`.
fn without_member(line: &[u8]) -> &[u8] {
    match (line.first(), memchr::memrchr(b')', line)) {
        (Some(b'('), Some(end)) if line.ends_with(b".o") => &line[1..end],
        _ => line,
    }
}

/// They also start with a line such as `ld.exe: mode i386pep`, which only looks like a rule.
fn is_linkers_greeting(line: &[u8]) -> bool {
    let words: Vec<&[u8]> = line.rsplitn(3, |&byte| byte == b' ').collect();
    matches!(words[..], [_, b"mode", linker] if linker.ends_with(b"ld:") || linker.ends_with(b"ld.exe:"))
}

/// The path that `line` is, unless it is gone like a linker's temporary files. Some linkers name
/// the part of an archive that they use, as in `libm.a(sin.o)`.
fn existing_path(line: &[u8], folder: &Path) -> Option<PathBuf> {
    let archive = &line[..memchr::memrchr(b'(', line).unwrap_or(0)];
    let names = [line, archive].into_iter().filter(|name| !name.is_empty());
    names.map(|name| path_in(folder, name.to_vec())).find(|path| path.exists())
}

fn path_in(folder: &Path, name: Vec<u8>) -> PathBuf {
    // Collecting the components drops each needless `./`.
    os::with_true_spelling(folder.join(os::os_string_from_bytes(name)).components().collect())
}

/// The names after the colon of `rule`, with their escapes undone.
fn prerequisites(rule: &[u8]) -> Vec<Vec<u8>> {
    let Some(colon) = memchr::memmem::find(rule, b": ") else { return Vec::new() };
    let mut rest = &rule[colon + 2..];
    let mut names = Vec::new();
    let mut name = Vec::new();
    loop {
        match rest {
            [] => break,
            [b' ', after @ ..] | [b'\\', b'\n', after @ ..] => {
                names.push(std::mem::take(&mut name));
                rest = after;
            }
            [b'\\', byte @ (b' ' | b'#' | b':' | b'\t'), after @ ..]
            | [b'$', byte @ b'$', after @ ..]
            | [byte, after @ ..] => {
                name.push(*byte);
                rest = after;
            }
        }
    }
    names.push(name);
    names.retain(|name| !name.is_empty());
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_and_every_path_that_exists_is_read() {
        let cases: [(&str, &[&str]); 10] = [
            ("", &[]),
            ("main: a.c  b.h", &["a.c", "b.h"]),
            ("main: a.c \\\n b.h\nother: c.h\n", &["a.c", "b.h", "c.h"]),
            (r"main: my\ lib/h\#.h a\:b $$x", &["my lib/h#.h", "a:b", "$x"]),
            (r"C:\out\main: C:\src\a.c", &[r"C:\src\a.c"]),
            ("main: a.c \\\r\n b.h\r\n", &["a.c", "b.h"]),
            ("main: \n\na.rs:\n# note: b.rs", &[]),
            ("LICENSE\ngone.o\n", &["LICENSE"]),
            ("ld.exe: mode i386pep\n(LICENSE)a.o\n(LICENSE)b.o\n", &["LICENSE"]),
            ("LICENSE(part.o)\n", &["LICENSE"]),
        ];
        let folder = &os::real_path(env!("CARGO_MANIFEST_DIR").as_ref()).unwrap();
        for (list, expected) in cases {
            let expected: Vec<PathBuf> = expected.iter().map(|name| folder.join(name)).collect();
            assert_eq!(parse_dep_info(list.as_bytes(), folder).read, expected, "{list}");
        }
    }

    #[test]
    fn variables_are_read_whether_or_not_they_were_set() {
        let list = b"main: a.rs\n\n# env-dep:SET=a: b\n# env-dep:UNSET\n";
        assert_eq!(parse_dep_info(list, Path::new("")).variables, ["SET", "UNSET"]);
    }
}
