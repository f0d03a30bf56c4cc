//! C and C++: local headers take the place of their `#include` lines.
//!
//! Conditions are left for the judge's compiler to decide. So a guarded header is left out only
//! where an earlier copy is certain to have been read.

mod scan;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::fit::Style;
use super::{Candidate, MAX_INLINED_BYTES, place, read_bytes};
use crate::build::Language;
use crate::files;
use scan::Line;

/// As in GCC.
const MAX_DEPTH: usize = 200;
const SEARCH_FLAGS: [&str; 4] = ["-I", "-iquote", "-isystem", "-idirafter"];
const SEARCH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// A copy of a header that is read only once.
struct Inclusion {
    path: PathBuf,
    guard: String,
    /// The conditional branches that it lies in.
    branches: Vec<usize>,
}

struct Inliner<'a> {
    main: &'a Path,
    language: &'a Language,
    /// The folders that the user has added to the compiler's search.
    search: Vec<PathBuf>,
    copies: Vec<Inclusion>,
    /// The conditional branches that are open, each with a number of its own.
    branches: Vec<usize>,
    branches_seen: usize,
    bytes_read: usize,
    result: Candidate,
}

pub fn bundle(main: &Path, language: &Language) -> Result<Candidate> {
    let mut inliner = Inliner {
        main,
        language,
        search: search_folders(files::folder_of(main), language),
        copies: Vec::new(),
        branches: Vec::new(),
        branches_seen: 0,
        bytes_read: 0,
        result: Candidate::default(),
    };
    inliner.inline(main, &files::file_name(main), 0)?;
    Ok(inliner.result)
}

fn search_folders(home: &Path, language: &Language) -> Vec<PathBuf> {
    let mut words = language.flags.0.iter().chain(&language.compile.0);
    let mut folders = Vec::new();
    while let Some(word) = words.next() {
        match SEARCH_FLAGS.iter().find_map(|flag| word.strip_prefix(flag)) {
            Some("") => folders.extend(words.next().map(PathBuf::from)),
            joined => folders.extend(joined.map(PathBuf::from)),
        }
    }
    for list in SEARCH_VARIABLES.iter().filter_map(std::env::var_os) {
        folders.extend(std::env::split_paths(&list));
    }
    folders.retain(|folder| folder != Path::new(".") && !folder.starts_with("/usr/include"));
    folders.iter().map(|folder| home.join(folder)).collect()
}

/// The macro of an include guard around all of `lines`, and the index of the line that tests it.
fn guard_of(lines: &[Line]) -> Option<(String, usize)> {
    let mut code = lines.iter().enumerate().filter(|(_, line)| {
        !line.code.trim_ascii().is_empty() && line.directive() != Some(("pragma", "once"))
    });
    let (start, first) = code.next()?;
    let name = match first.directive()? {
        ("ifndef", name) => name,
        ("if", test) => test.strip_prefix('!')?.trim().strip_prefix("defined")?,
        _ => return None,
    };
    let name = name.trim_matches([' ', '(', ')']);
    let (_, defined) = code.next()?.1.directive().filter(|(word, _)| *word == "define")?;
    let mut depth = 1;
    let (_, last) = code.find(|(_, line)| {
        match line.directive().unwrap_or_default().0 {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" => depth -= 1,
            word if word.starts_with("el") && depth == 1 => return true,
            _ => {}
        }
        depth == 0
    })?;
    let is_guard = defined.split_whitespace().next() == Some(name)
        && last.directive()?.0 == "endif"
        && code.next().is_none();
    is_guard.then(|| (name.to_owned(), start))
}

fn write(line: &Line, style: Style) -> Vec<u8> {
    let code = line.code.trim_ascii_end();
    let text = match style {
        Style::Readable if line.raw.ends_with(b"\n") => return line.raw.to_vec(),
        Style::Readable => line.raw,
        _ if code.is_empty() => return Vec::new(),
        Style::Uncommented => code,
        Style::Unindented | Style::Minified => code.trim_ascii_start(),
    };
    [text, b"\n"].concat()
}

impl Inliner<'_> {
    /// The local file that an `#include` in `from` means, and its name as written.
    fn find<'a>(&self, argument: &'a str, from: &Path) -> Option<(PathBuf, &'a str)> {
        let quoted = argument.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (name, _) = quoted.or_else(|| argument.strip_prefix('<')?.split_once('>'))?;
        let is_system = name.starts_with("bits/") || Path::new("/usr/include").join(name).is_file();
        // The solution's folder comes after the system's, and `queue` there is likely a program.
        let may_be_home = name.contains('/') || self.language.reads(Path::new(name));
        let beside = quoted.map(|_| files::folder_of(from));
        let home = may_be_home.then(|| files::folder_of(self.main));
        let searched = self.search.iter().map(PathBuf::as_path).chain(home).filter(|_| !is_system);
        let found =
            beside.into_iter().chain(searched).map(|it| it.join(name)).find(|it| it.is_file());
        Some((found?, name))
    }

    fn emit(&mut self, name: &str, is_own: bool, line: &Line) {
        self.result.draft.push(name, is_own, |style| write(line, style));
    }

    fn emit_text(&mut self, name: &str, text: &str) {
        scan::lines(text.as_bytes()).iter().for_each(|line| self.emit(name, false, line));
    }

    fn open_branch(&mut self) {
        self.branches_seen += 1;
        self.branches.push(self.branches_seen);
    }

    fn inline(&mut self, path: &Path, name: &str, depth: usize) -> Result<()> {
        let real = files::resolve(path)?;
        let copies = || self.copies.iter().filter(|copy| copy.path == real);
        if copies().any(|copy| self.branches.starts_with(&copy.branches)) {
            return Ok(());
        }
        let is_repeat = copies().next().is_some();
        let known = self.result.inputs.iter().position(|input| *input == real);
        let number = known.unwrap_or(self.result.inputs.len());
        self.result.inputs.extend(known.is_none().then(|| real.clone()));

        let text = read_bytes(path)?;
        self.bytes_read += text.len();
        let lines = scan::lines(&text);
        let guard = guard_of(&lines);
        let is_once = lines.iter().any(|line| line.directive() == Some(("pragma", "once")));
        let guard_name = guard.as_ref().map_or(format!("BUNDLED_ONCE_{number}"), |it| it.0.clone());
        let needs_guard = is_once && guard.is_none() && (is_repeat || !self.branches.is_empty());
        if needs_guard {
            self.emit_text(name, &format!("#ifndef {guard_name}\n#define {guard_name}\n"));
        }
        if is_once || guard.is_some() {
            self.copies.push(Inclusion {
                path: real,
                guard: guard_name,
                branches: self.branches.clone(),
            });
        }

        let outside = self.branches.len();
        for (index, line) in lines.iter().enumerate() {
            match line.directive().unwrap_or_default() {
                ("pragma", "once") => continue,
                _ if guard.as_ref().is_some_and(|(_, start)| *start == index) => {}
                ("if" | "ifdef" | "ifndef", _) => self.open_branch(),
                ("else" | "elif" | "elifdef" | "elifndef", _) if self.branches.len() > outside => {
                    self.branches.pop();
                    self.open_branch();
                }
                ("endif", _) if self.branches.len() > outside => _ = self.branches.pop(),
                ("undef", undone) => self.copies.retain(|copy| copy.guard != undone),
                ("include", argument) => {
                    if let Some((header, header_name)) = self.find(argument, path) {
                        ensure!(
                            depth < MAX_DEPTH && self.bytes_read <= MAX_INLINED_BYTES,
                            "{}: headers include each other without end; give them include guards",
                            place(path, line.number)
                        );
                        self.inline(&header, header_name, depth + 1)?;
                        continue;
                    }
                }
                _ => {}
            }
            self.emit(name, depth == 0, line);
        }
        if needs_guard {
            self.emit_text(name, "#endif\n");
        }
        Ok(())
    }
}
