//! One source file: its package, its imports and its top-level declarations.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::classes::{Classes, classes};
use super::declarations::{Declaration, declarations};
use super::lexer::{Code, Dialect};
use super::locals::Locals;
use crate::language::java::Outline;

pub struct Import {
    /// The dotted name, without any `.*`.
    pub path: String,
    pub is_wildcard: bool,
    pub is_static: bool,
    pub alias: Option<String>,
    /// Its tokens, with any semicolon.
    pub tokens: Range<usize>,
}

impl Import {
    /// The one name that it brings in, unless it is a wildcard.
    pub fn name(&self) -> Option<&str> {
        if self.is_wildcard {
            return None;
        }
        self.alias.as_deref().or(self.path.rsplit('.').next())
    }
}

/// A source file, which Java calls a compilation unit.
pub struct Unit {
    pub path: PathBuf,
    pub code: Code,
    /// It is empty for the default package.
    pub package: String,
    pub package_tokens: Option<Range<usize>>,
    pub imports: Vec<Import>,
    /// The first token after the package, the imports and any annotations of the file.
    pub body_start: usize,
    pub declarations: Vec<Declaration>,
    pub has_main: bool,
    locals: OnceCell<Locals>,
    classes: OnceCell<Classes>,
    words: OnceCell<HashSet<String>>,
}

impl Unit {
    pub fn new(path: &Path, text: String, dialect: Dialect) -> Self {
        let code = Code::new(text, dialect);
        let (mut package, mut package_tokens, mut imports) = (String::new(), None, Vec::new());
        let mut at = 0;
        loop {
            match code.word(at) {
                ";" => at += 1,
                "@" if code.word(at + 1) == "file" => at = end_of_file_annotation(&code, at),
                "package" => {
                    let clause = read_import(&code, at);
                    at = clause.tokens.end;
                    (package, package_tokens) = (clause.path, Some(clause.tokens));
                }
                "import" => {
                    imports.push(read_import(&code, at));
                    at = imports[imports.len() - 1].tokens.end;
                }
                _ => break,
            }
        }
        let declarations = declarations(&code, at);
        Self {
            path: path.to_owned(),
            has_main: declarations.iter().any(|declaration| declaration.has_main(&code)),
            code,
            package,
            package_tokens,
            imports,
            body_start: at,
            declarations,
            locals: OnceCell::new(),
            classes: OnceCell::new(),
            words: OnceCell::new(),
        }
    }

    /// The folder that packages start from. It is the file's own unless that is named like its package.
    pub fn root(&self) -> &Path {
        let package = self.package.split_terminator('.').map(str::to_owned).collect();
        Outline { package, ..Outline::default() }.root(&self.path)
    }

    pub fn locals(&self) -> &Locals {
        self.locals.get_or_init(|| Locals::of(&self.code, &self.declarations))
    }

    /// The classes of a Java file.
    pub fn classes(&self) -> &Classes {
        self.classes.get_or_init(|| classes(&self.code, self.locals()))
    }

    /// Whether any of its tokens is `word`.
    pub fn mentions(&self, word: &str) -> bool {
        let all = (0..self.code.tokens.len()).map(|index| self.code.word(index).to_owned());
        self.words.get_or_init(|| all.collect()).contains(word)
    }
}

/// Reads an `import`, or a `package`, which has the same shape.
fn read_import(code: &Code, start: usize) -> Import {
    let is_static = code.dialect == Dialect::Java && code.word(start + 1) == "static";
    let first = start + 1 + usize::from(is_static);
    let parts = code.dotted_name(first);
    let mut end = first + (2 * parts.len()).saturating_sub(1);
    let is_wildcard = code.word(end) == "." && code.word(end + 1) == "*";
    let mut alias = None;
    if is_wildcard {
        end += 2;
    } else if code.word(end) == "as" && code.is_name(end + 1) {
        alias = Some(code.word(end + 1).to_owned());
        end += 2;
    }
    end += usize::from(code.word(end) == ";");
    Import { path: parts.join("."), is_wildcard, is_static, alias, tokens: start..end }
}

/// The end of an annotation such as `@file:Suppress("unused")`.
fn end_of_file_annotation(code: &Code, start: usize) -> usize {
    let end = start + 3 + (2 * code.dotted_name(start + 3).len()).saturating_sub(1);
    if matches!(code.word(end), "(" | "[") {
        code.tokens[end].last + 1
    } else {
        end.min(code.tokens.len())
    }
}
