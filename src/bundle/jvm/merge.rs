//! Writes the declarations that are used as one text, with one list of imports and no packages.
//!
//! A Java export starts with the solution. A Kotlin export ends with it, since the properties of a
//! file get their values from the top down, and those of the libraries have to be ready first.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::access::Privacy;
use super::names::Names;
use crate::bundle::fit::Owner;
use crate::files;
use crate::language::jvm::{
    DeclarationId, Dialect, Import, Meaning, SOLUTION, Unit, UnitId, Usage, jdk,
};

/// A stretch of the export that comes from one file.
pub struct Piece {
    pub file_name: String,
    pub owner: Owner,
    pub text: String,
}

/// Some bytes of a file, and what takes their place.
type Edit = (Range<usize>, String);

pub struct Merger<'a> {
    pub usage: &'a Usage,
    pub names: &'a Names,
    /// The files that are used, with the solution's last.
    pub order: &'a [UnitId],
    /// In Java, the only class that may stay public.
    pub public_class: Option<DeclarationId>,
    pub privacy: &'a Privacy,
}

impl Merger<'_> {
    pub fn pieces(&self) -> Vec<Piece> {
        let solution = self.usage.lookup.unit(SOLUTION);
        let code = &solution.code;
        let body_start = end_of_token_before(&solution, solution.body_start);
        let mut header = self.header(&solution, body_start);
        let mut body = edited(&code.text, body_start..code.text.len(), self.edits(SOLUTION));

        let libraries: Vec<Piece> = self.library_ids().map(|id| self.library(id)).collect();
        if libraries.is_empty() {
            return vec![solution_piece(&solution, header + &body)];
        }
        body.truncate(body.trim_end().len());
        body.push('\n');
        let mut pieces = Vec::new();
        if code.dialect == Dialect::Java {
            pieces.push(solution_piece(&solution, header + &body));
            pieces.extend(libraries);
        } else {
            header.push_str("\n// The solution is at the end, after the code that it uses.\n");
            pieces.push(solution_piece(&solution, header.trim_start().to_owned()));
            pieces.extend(libraries);
            let titled = format!("\n// The solution.\n{}", body.trim_start_matches(['\r', '\n']));
            pieces.push(solution_piece(&solution, titled));
        }
        pieces
    }

    fn library_ids(&self) -> impl Iterator<Item = UnitId> {
        self.order.iter().copied().filter(|&id| id != SOLUTION)
    }

    /// The solution's text up to `end`, without its package and with the imports of all the files.
    fn header(&self, solution: &Unit, end: usize) -> String {
        let mut edits = Vec::new();
        edits.extend(solution.package_tokens.iter().map(|tokens| removal(solution, tokens)));
        let mut added = BTreeSet::from_iter(self.library_ids().flat_map(|id| self.imports_for(id)));
        for (import, meaning) in solution.imports.iter().zip(self.usage.imports_of(SOLUTION)) {
            let Some(line) = self.import_line(solution, import, meaning) else {
                edits.push(removal(solution, &import.tokens));
                continue;
            };
            added.remove(&line);
            if matches!(meaning, Meaning::Member(..)) {
                edits.push((solution.code.bytes_of(&import.tokens), line));
            }
        }
        let is_changed = !edits.is_empty() || !added.is_empty();
        let mut text = edited(&solution.code.text, 0..end, edits);
        if is_changed {
            text = text.trim_start().to_owned();
        }
        if !added.is_empty() && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text.extend(added.into_iter().map(|line| line + "\n"));
        text
    }

    /// The lines of the imports that the merged part of a library's file needs.
    fn imports_for(&self, id: UnitId) -> Vec<String> {
        let unit = self.usage.lookup.unit(id);
        let used = self.names_used_in(id);
        let mut lines = Vec::new();
        for (import, meaning) in unit.imports.iter().zip(self.usage.imports_of(id)) {
            // A Kotlin operator is imported by a name that the code never spells.
            let may_be_operator = matches!(meaning, Meaning::Member(..))
                || (unit.code.dialect == Dialect::Kotlin && jdk::is_standard(&import.path));
            if may_be_operator || import.name().is_none_or(|name| used.contains(name)) {
                lines.extend(self.import_line(&unit, import, meaning));
            }
        }
        lines
    }

    fn names_used_in(&self, id: UnitId) -> HashSet<&str> {
        let unit = &self.usage.lookup.path.units[id];
        let tokens =
            self.usage.used_in(id).flat_map(|(used, _)| unit.declarations[used.1].tokens.clone());
        tokens.map(|index| unit.code.word(index)).collect()
    }

    /// The line that stands for `import` in the export, if any does.
    fn import_line(&self, unit: &Unit, import: &Import, meaning: &Meaning) -> Option<String> {
        let is_java = unit.code.dialect == Dialect::Java;
        let path = match meaning {
            Meaning::Outside(_) => {
                if import.name().is_some_and(|name| self.names.drops_import_of(name)) {
                    return None;
                }
                import.path.clone()
            }
            // Java cannot import from the default package, so there each use is qualified.
            Meaning::Member(class, path) if !is_java => {
                format!("{}.{path}", self.names.of(*class)).trim_end_matches('.').to_owned()
            }
            _ => return None,
        };
        let keyword = if import.is_static { "import static" } else { "import" };
        let star = if import.is_wildcard { ".*" } else { "" };
        let alias = import.alias.as_ref().map(|alias| format!(" as {alias}")).unwrap_or_default();
        Some(format!("{keyword} {path}{star}{alias}{}", if is_java { ";" } else { "" }))
    }

    /// The changes to the declarations of one file that are used.
    fn edits(&self, id: UnitId) -> Vec<Edit> {
        self.usage.used_in(id).flat_map(|(&declaration, _)| self.edits_of(declaration)).collect()
    }

    fn edits_of(&self, id: DeclarationId) -> Vec<Edit> {
        let unit = self.usage.lookup.unit(id.0);
        let (code, declaration) = (&unit.code, &unit.declarations[id.1]);
        let mut edits = Vec::new();
        if code.dialect == Dialect::Java
            && Some(id) != self.public_class
            && let Some(public) = declaration.modifier(code, "public")
        {
            let start = code.tokens[public].bytes.start;
            edits.push((start..code.tokens[public + 1].bytes.start, String::new()));
        }
        let tokens = (id.0, declaration.tokens.start)..(id.0, declaration.tokens.end);
        for &(_, member) in self.privacy.made_private.range(tokens) {
            let start = code.tokens[member].bytes.start;
            edits.push((start..start, "private ".to_owned()));
        }
        for reference in &self.usage.used[&id] {
            let spelling = self.names.spelling(&unit, reference);
            edits.extend(spelling.map(|text| (code.bytes_of(&reference.tokens), text)));
        }
        edits
    }

    /// The declarations of a library's file that are used, each with the comments above it.
    fn library(&self, id: UnitId) -> Piece {
        let unit = self.usage.lookup.unit(id);
        let code = &unit.code;
        let folder = unit.package.split_terminator('.').map(|part| format!("{part}/"));
        let file_name = folder.collect::<String>() + &files::file_name(&unit.path);
        // Java would read `\u` as an escape even in a comment.
        let mut text = format!("\n// {}\n", file_name.replace(['\\', '\n', '\r'], "_"));
        // The comment at the top of a file may be its licence.
        let top = code.text[..code.tokens[0].bytes.start].trim();
        let mut parts =
            Vec::from_iter((unit.body_start > 0 && !top.is_empty()).then(|| top.to_owned()));
        for (&declaration, _) in self.usage.used_in(id) {
            let tokens = &unit.declarations[declaration.1].tokens;
            let bytes =
                end_of_token_before(&unit, tokens.start)..end_of_token_before(&unit, tokens.end);
            parts.push(edited(&code.text, bytes, self.edits_of(declaration)).trim().to_owned());
        }
        text.push_str(&(parts.join("\n\n") + "\n"));
        Piece { file_name, owner: Owner::Library, text }
    }
}

fn solution_piece(solution: &Unit, text: String) -> Piece {
    Piece { file_name: files::file_name(&solution.path), owner: Owner::Solution, text }
}

/// Where the token before `index` ends, with the rest of its line if that is blank or a comment.
fn end_of_token_before(unit: &Unit, index: usize) -> usize {
    let Some(token) = index.checked_sub(1) else { return 0 };
    let end = unit.code.tokens[token].bytes.end;
    let line = unit.code.text[end..].split_inclusive('\n').next().unwrap_or_default();
    let rest = line.trim_start();
    if rest.is_empty() || rest.starts_with("//") { end + line.len() } else { end }
}

/// The edit that takes out a `package` or an `import`, with its line.
fn removal(unit: &Unit, tokens: &Range<usize>) -> Edit {
    let start = unit.code.tokens[tokens.start].bytes.start;
    let end = end_of_token_before(unit, tokens.end);
    let keeps_line_end = !unit.code.tokens[tokens.start].starts_line;
    (start..end, if keeps_line_end { "\n" } else { "" }.to_owned())
}

/// These `bytes` of `text`, with `edits` that lie within them and apart from each other.
fn edited(text: &str, bytes: Range<usize>, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let mut result = String::new();
    let mut copied = bytes.start;
    for (replaced, replacement) in edits {
        result.push_str(&text[copied..replaced.start]);
        result.push_str(&replacement);
        copied = replaced.end;
    }
    result + &text[copied..bytes.end]
}
