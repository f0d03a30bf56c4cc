//! Copies local headers into the place of their `#include` lines.
//!
//! A header with an include guard or `#pragma once` need not be copied twice. But the online
//! judge's compiler decides the conditions, and it may skip a first copy that lies under
//! `#ifdef LOCAL`. So every branch of every conditional gets a number, and each copy records the
//! branches that it lies in. A repeat is left out only if all the branches of an earlier copy are
//! still open, since the compiler has then certainly read that copy.
//!
//! The time is linear in the bytes inlined, times the number of headers at worst.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::guard::find_guard;
use super::include::Include;
use super::libraries::is_atcoder_library;
use super::scan::{self, Line};
use super::search::HeaderSearch;
use super::unit::{SOLUTION, SourceFile, Unit, UnitLine};
use crate::bundle::sources::{MAX_INLINED_BYTES, location, read_source};
use crate::files;
use crate::online_judge::OnlineJudge;

/// How deeply headers may include each other. GCC has the same limit.
const MAX_DEPTH: usize = 200;
const HAS_INCLUDE: &str = "__has_include";

/// The solution at `path` with its local headers inlined, apart from those that `judge` provides.
pub fn inline_headers(
    path: &Path,
    search: &HeaderSearch,
    judge: Option<&OnlineJudge>,
) -> Result<Unit> {
    let mut inliner = Inliner {
        search,
        judge,
        file_indices: HashMap::new(),
        copies: Vec::new(),
        open_branches: Vec::new(),
        branches_seen: 0,
        bytes_read: 0,
        unit: Unit::default(),
    };
    let file = inliner.find_or_add_file(path, &files::file_name(path))?;
    debug_assert_eq!(file, SOLUTION);
    inliner.inline(&Inclusion { path, file, depth: 0 })?;
    Ok(inliner.unit)
}

/// The solution or a header, at one place where it is to be copied.
struct Inclusion<'a> {
    /// The path by which it was found.
    path: &'a Path,
    /// Its index among the unit's files.
    file: usize,
    /// How many `#include` lines lead to it from the solution.
    depth: usize,
}

/// A copy in the bundle of a header that the compiler should read only once.
struct GuardedCopy {
    file: usize,
    /// The macro of its include guard. An `#undef` of it lets the header be read again.
    guard_name: String,
    /// The conditional branches that the copy lies in, outermost first.
    branches: Vec<usize>,
}

struct Inliner<'a> {
    search: &'a HeaderSearch<'a>,
    judge: Option<&'a OnlineJudge>,
    /// Maps the real path of each file to its index among the unit's files.
    file_indices: HashMap<PathBuf, usize>,
    copies: Vec<GuardedCopy>,
    /// The numbers of the conditional branches around the current line, outermost first.
    open_branches: Vec<usize>,
    branches_seen: usize,
    bytes_read: usize,
    unit: Unit,
}

impl Inliner<'_> {
    /// Appends a file and all that it includes, unless the compiler has certainly read it already.
    fn inline(&mut self, inclusion: &Inclusion) -> Result<()> {
        let file = inclusion.file;
        if self.is_certainly_read(file) {
            return Ok(());
        }
        let text = read_source(inclusion.path)?;
        self.bytes_read += text.len();
        self.unit.files[file].copies += 1;
        let lines = scan::lines(&text);

        if let Some(guard) = find_guard(&lines) {
            self.record_copy(file, guard.name);
            return self.copy_lines(inclusion, lines, Some(guard.opening_line));
        }
        if !lines.iter().any(Line::is_pragma_once) {
            return self.copy_lines(inclusion, lines, None);
        }

        // `#pragma once` means nothing in a single file. Where the header may come to be copied
        // more than once, an include guard has to take its place.
        let guard_name = format!("BUNDLED_ONCE_{file}");
        let needs_guard = self.unit.files[file].copies > 1 || !self.open_branches.is_empty();
        if needs_guard {
            self.append(file, Line::new(&format!("#ifndef {guard_name}"), 1), true);
            self.append(file, Line::new(&format!("#define {guard_name}"), 1), false);
        }
        self.record_copy(file, guard_name);
        self.copy_lines(inclusion, lines, None)?;
        if needs_guard {
            self.append(file, Line::new("#endif", 1), false);
        }
        Ok(())
    }

    /// Whether the compiler cannot reach the current line without reading a guarded copy of this
    /// file.
    fn is_certainly_read(&self, file: usize) -> bool {
        let mut copies = self.copies.iter().filter(|copy| copy.file == file);
        copies.any(|copy| self.open_branches.starts_with(&copy.branches))
    }

    /// Adds a file to the unit unless it is there, and returns its index.
    fn find_or_add_file(&mut self, path: &Path, name: &str) -> Result<usize> {
        let path = files::resolve(path)?;
        let next_index = self.unit.files.len();
        let index = *self.file_indices.entry(path.clone()).or_insert(next_index);
        if index == next_index {
            self.unit.files.push(SourceFile { path, name: name.to_owned(), copies: 0 });
        }
        Ok(index)
    }

    fn record_copy(&mut self, file: usize, guard_name: String) {
        let branches = self.open_branches.clone();
        self.copies.push(GuardedCopy { file, guard_name, branches });
    }

    /// Appends the lines of a file, with headers in the place of those that include them.
    ///
    /// `guard_line` is the index of the line that opens the file's include guard. That conditional
    /// counts as no branch, because its content has been read afterwards whichever way it goes.
    fn copy_lines(
        &mut self,
        inclusion: &Inclusion,
        lines: Vec<Line>,
        guard_line: Option<usize>,
    ) -> Result<()> {
        let outer_branches = self.open_branches.len();
        for (index, line) in lines.into_iter().enumerate() {
            if line.is_pragma_once() || self.inline_if_local_include(inclusion, &line)? {
                continue;
            }
            let opens_guard = guard_line == Some(index);
            if !opens_guard {
                self.track_conditions(&line, outer_branches);
            }
            let line = self.answer_header_queries(&line, inclusion.path).unwrap_or(line);
            self.append(inclusion.file, line, opens_guard);
        }
        Ok(())
    }

    /// Inlines the local header that `line` includes, and returns whether there is one.
    fn inline_if_local_include(&mut self, includer: &Inclusion, line: &Line) -> Result<bool> {
        let Some(include) = Include::of_line(line) else { return Ok(false) };
        let Some(path) = self.header_to_inline(&include, includer.path) else { return Ok(false) };
        ensure!(
            includer.depth < MAX_DEPTH && self.bytes_read <= MAX_INLINED_BYTES,
            "{}: headers include each other without end; give them include guards",
            location(includer.path, line.number)
        );
        let file = self.find_or_add_file(&path, include.name)?;
        self.inline(&Inclusion { path: &path, file, depth: includer.depth + 1 })?;
        Ok(true)
    }

    /// The local file that `include` means, unless the online judge has a copy of its own.
    fn header_to_inline(&self, include: &Include, includer: &Path) -> Option<PathBuf> {
        if self.judge.is_some_and(|judge| judge.provides_header(include.name)) {
            return None;
        }
        self.search.find(include, includer)
    }

    /// `line` with a number in the place of each `__has_include` of a local header, if it has any.
    ///
    /// The user's compiler may find such a header while the online judge's does not, and both have
    /// to compile the same code. Solutions ask for the AtCoder Library because they want to use it,
    /// so that counts as present. They ask for other headers to tell their own machine from the
    /// online judge, so those count as missing.
    fn answer_header_queries(&self, line: &Line, includer: &Path) -> Option<Line> {
        if !line.is_directive() {
            return None;
        }
        let code = str::from_utf8(&line.code).ok()?;
        let mut answered = code.to_owned();
        for (start, _) in code.match_indices(HAS_INCLUDE) {
            if let Some((query, _)) = code[start..].split_once(')')
                && let Some(argument) = query[HAS_INCLUDE.len()..].trim_start().strip_prefix('(')
                && let Some(include) = Include::parse(argument.trim())
                && self.header_to_inline(&include, includer).is_some()
            {
                let answer = if is_atcoder_library(include.name) { "1" } else { "0" };
                answered = answered.replace(&format!("{query})"), answer);
            }
        }
        if answered == code {
            return None;
        }
        Some(Line::new(&answered, line.number))
    }

    /// Notes what a line does to the open branches and to the include guards. The first
    /// `outer_branches` were opened by other files, so this one cannot close them.
    fn track_conditions(&mut self, line: &Line, outer_branches: usize) {
        let Some(directive) = line.directive() else { return };
        let has_own_branch = self.open_branches.len() > outer_branches;
        match directive.name {
            "if" | "ifdef" | "ifndef" => self.open_branch(),
            "else" | "elif" | "elifdef" | "elifndef" if has_own_branch => {
                self.open_branches.pop();
                self.open_branch();
            }
            "endif" if has_own_branch => {
                self.open_branches.pop();
            }
            "undef" => self.copies.retain(|copy| copy.guard_name != directive.argument),
            _ => {}
        }
    }

    fn open_branch(&mut self) {
        self.branches_seen += 1;
        self.open_branches.push(self.branches_seen);
    }

    fn append(&mut self, file: usize, line: Line, opens_guard: bool) {
        let branch = self.open_branches.last().copied();
        self.unit.lines.push(UnitLine { line, file, branch, opens_guard });
    }
}
