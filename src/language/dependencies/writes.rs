//! Guesses which files a program writes, so that `--watch` does not start a run for each run.
//!
//! The guess has no bearing on what counts as unchanged: a file that is written may be read as well.

use std::path::Path;

use crate::text;

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The modes in which `open` and its relatives write.
const WRITING_MODES: [&str; 9] = ["w", "a", "wb", "ab", "wt", "at", "w+", "a+", "r+"];
/// The calls and types that write to a file without a mode.
const WRITERS: [&str; 10] = [
    ".write_text",
    ".write_bytes",
    "writeFile",
    "appendFile",
    "ofstream",
    "FileWriter(",
    "FileOutputStream(",
    "File::create",
    "fs::write",
    "os.Create",
];

/// The files that a source writes, as far as its text names them.
pub struct Writes<'a> {
    /// How the path of each ends. That is empty if the path is computed.
    endings: Vec<&'a str>,
}

impl<'a> Writes<'a> {
    pub fn of(source: &'a str) -> Self {
        let targets = source.split(['\n', ';']).filter_map(target_of);
        Self { endings: targets.map(known_ending).collect() }
    }

    pub fn may_include(&self, file: &Path) -> bool {
        self.endings.iter().any(|ending| text::name(file).ends_with(ending))
    }
}

/// If `statement` writes a file, the text that stands where the file's path may.
fn target_of(statement: &str) -> Option<&str> {
    for (start, _) in statement.match_indices('>') {
        let after = statement[start + 1..].trim_start_matches([' ', '"', '\'']);
        if after.starts_with(['/', '$']) {
            return after.split([' ', '"', '\'']).next();
        }
    }
    let mut literals = statement.split(QUOTES).skip(1).step_by(2);
    let has_mode = literals.clone().any(|literal| WRITING_MODES.contains(&literal));
    let is_writing = (has_mode && statement.contains("open"))
        || WRITERS.iter().any(|writer| statement.contains(writer));
    is_writing.then(|| literals.next().unwrap_or_default())
}

/// The last part of `target`, if that looks like the end of a path.
fn known_ending(target: &str) -> &str {
    let name = target.rsplit('/').next().unwrap_or_default();
    let is_path = target.contains(['.', '/']) && name.contains(char::is_alphanumeric);
    if is_path && !name.contains(['$', '{', '%']) { name } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_may_be_written_if_a_write_names_it_or_computes_its_path() {
        let cases = [
            ("open('/tmp/log', 'a')", true),
            ("open(LOG, mode='w').write('x')", true),
            ("open(f'/tmp/{name}', 'w')", true),
            ("echo . >> /tmp/log", true),
            ("echo a.b > \"$LOG\"", true),
            ("ofstream out(path);", true),
            ("open('/tmp/log').read()\nA = ord('a')", false),
            ("freopen(\"/tmp/log\", \"r\", stdin); freopen(\"b.txt\", \"w\", stderr);", false),
            ("cat /tmp/log 2> /dev/null", false),
        ];
        for (source, expected) in cases {
            assert_eq!(Writes::of(source).may_include(Path::new("/tmp/log")), expected, "{source}");
        }
    }
}
