//! Tells from the sources of a communication task how they use their pipes, which few tasks declare.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::naming::is_source_name;
use crate::files;
use crate::model::{Channel, Source};

/// The usual ways to open a program's first argument for writing, in C, C++, Python and Java.
const WRITING_TO_FIRST_ARGUMENT: &str = r#"(?x)
    argv\[1\] \s* , \s* (?: ["'][wa] | O_WRONLY | [\w:]*::out )
    | ofstream \s+ \w+ \s* [({] \s* argv\[1\]
    | (?: FileOutputStream | FileWriter | PrintWriter | PrintStream ) \( (?: new\s+File\( )? args\[0\]
"#;

/// Whether a stub takes the paths of its pipes as arguments. It has a second argument only if it does.
pub fn takes_paths_of_pipes(stub: &Path) -> bool {
    let second_argument = if files::extension(stub) == "java" { "args[1]" } else { "argv[2]" };
    code_of(stub).contains(second_argument)
}

/// `channel`, in the direction in which the `manager` and the `stubs` use it. CMS lets data flow either
/// way through a named pipe, and many tasks write to the first where its manual has them read.
pub fn directed(channel: Channel, manager: &Source, stubs: &[PathBuf]) -> Channel {
    let mut sources = stubs.iter().map(PathBuf::as_path).chain(manager.path());
    if channel == Channel::Fifo && sources.any(|path| writes_to_first_argument(&code_of(path))) {
        return Channel::ReversedFifo;
    }
    channel
}

fn writes_to_first_argument(code: &str) -> bool {
    Regex::new(WRITING_TO_FIRST_ARGUMENT).expect("the pattern is valid").is_match(code)
}

/// The text of a source without its lines of comment. One that cannot be read says so when it is built.
/// A header counts as empty, since a library such as `testlib.h` has uses of its own for arguments.
fn code_of(path: &Path) -> String {
    if !is_source_name(&files::file_name(path)) {
        return String::new();
    }
    let bytes = files::read_bytes(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    Vec::from_iter(text.lines().filter(|line| !is_comment(line))).join("\n")
}

fn is_comment(line: &str) -> bool {
    ["//", "# "].iter().any(|mark| line.trim_start().starts_with(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_to_the_first_argument_is_seen_in_each_language() {
        let table = [
            (r#"out = fopen(argv[1], "a");"#, true),
            ("open(argv[1],O_WRONLY)", true),
            ("std::ofstream out{argv[1]};", true),
            ("out.open(argv[1], std::ios::out);", true),
            ("open(sys.argv[1], 'w')", true),
            ("new PrintWriter(new File(args[0]))", true),
            (r#"in = fopen(argv[1], "r"); out = fopen(argv[2], "w");"#, false),
            ("ifstream in(argv[1]); ofstream out(argv[2]);", false),
            ("new FileInputStream(args[0]); new FileWriter(args[1]);", false),
        ];
        for (code, expected) in table {
            assert_eq!(writes_to_first_argument(code), expected, "{code}");
        }
    }
}
