//! Writes the export: the solution's opening lines, each module as a string, the code that makes
//! those importable, and the rest of the solution.

use std::ops::Range;
use std::rc::Rc;

use super::code::{Code, Opening};
use super::docstrings::{DocstringsRead, docstrings_read};
use super::module::Module;
use super::reach::{ReExports, Reached};
use super::tighten::tighten;
use super::trim::trimmed;
use crate::bundle::fit::{Draft, Fitted, Owner};
use crate::bundle::style::Style;
use crate::files;

const IMPORT_HOOK: &str = include_str!("loaders/import_hook.txt");
const PKGUTIL_HOOK: &str = include_str!("loaders/pkgutil_hook.txt");
const UNPACK: &str = include_str!("loaders/unpack.txt");

/// One piece of code in each style.
type Texts = [Vec<u8>; Style::ALL.len()];

/// A module, with the code that the finished export has for it.
pub struct Inlined {
    pub module: Rc<Module>,
    pub text: Vec<u8>,
}

/// An export's draft, with its size in the `Readable` style.
#[derive(Default)]
pub struct Writer {
    pub draft: Draft,
    pub readable_bytes: usize,
    keeps_all_docstrings: bool,
    piece_count: usize,
    /// Each module with its code, after the index of its piece in the draft.
    modules: Vec<(usize, Rc<Module>, Texts)>,
}

impl Writer {
    /// `original` is the solution's file as it is on disk.
    pub fn write(solution: &Module, original: &[u8], reached: &Reached, mode: ReExports) -> Self {
        let all: Vec<&Module> =
            reached.modules.values().map(|it| &**it).chain([solution]).collect();
        let keeps_all_docstrings =
            all.iter().any(|module| docstrings_read(&module.code) == DocstringsRead::All);
        let mut writer = Self { keeps_all_docstrings, ..Self::default() };
        let (code, name) = (&solution.code, files::file_name(&solution.path));
        if reached.modules.is_empty() {
            let texts = writer.styles(code, original, 0..code.statements.len());
            writer.push(&name, Owner::Solution, with_magic_lines(code, texts));
            return writer;
        }

        let Opening { statements: count, bytes } = code.opening();
        let (start, rest) = code.source.split_at(bytes);
        let mut texts = with_magic_lines(code, writer.styles(code, start, 0..count));
        if start.last().is_some_and(|&last| last != b'\n') {
            texts[Style::Readable as usize].push(b'\n');
        }
        writer.push(&name, Owner::Solution, texts);
        writer.push_loader(
            "# The solution is at the end, after the modules that it imports.\n_modules = {}\n",
        );
        for module in reached.modules.values() {
            if mode == ReExports::Trim && module.is_package {
                writer.push_module(module, &trimmed(module, reached), code.is_utf8());
            } else {
                writer.push_module(module, &module.code, code.is_utf8());
            }
        }
        let install = "_install(_modules)\ndel _install, _modules";
        writer.push_loader(&format!("\n\n{}\n\n{install}\n\n# The solution.\n", loader(&all)));
        let texts = writer.styles(code, rest, count..code.statements.len());
        writer.push(&name, Owner::Solution, texts);
        writer
    }

    /// The modules as they are in `fitted`, which must come from this writer's draft.
    pub fn inlined(&self, fitted: &Fitted) -> Vec<Inlined> {
        let mut inlined = Vec::new();
        for (piece, module, texts) in &self.modules {
            let text = texts[fitted.styles_of_pieces[*piece] as usize].clone();
            inlined.push(Inlined { module: module.clone(), text });
        }
        inlined
    }

    /// Some statements of `code` in each style, given their `readable` text.
    fn styles(&self, code: &Code, readable: &[u8], statements: Range<usize>) -> Texts {
        // In an encoding such as Shift JIS, half a character may look like a backslash.
        let is_understood = code.is_utf8() || code.source.is_ascii();
        let keeps_docstrings =
            self.keeps_all_docstrings || docstrings_read(code) == DocstringsRead::Own;
        Style::ALL.map(|style| {
            if style == Style::Readable || !is_understood {
                return readable.to_vec();
            }
            tighten(code, &code.statements[statements.clone()], style, keeps_docstrings)
        })
    }

    fn push(&mut self, name: &str, owner: Owner, texts: Texts) {
        self.readable_bytes += texts[Style::Readable as usize].len();
        self.draft.push(name, owner, |style| texts[style as usize].clone());
        self.piece_count += 1;
    }

    fn push_loader(&mut self, source: &str) {
        let code = Code::new(source.as_bytes(), true);
        let texts = self.styles(&code, &code.source, 0..code.statements.len());
        self.push("the loader", Owner::Library, texts);
    }

    fn push_module(&mut self, module: &Rc<Module>, code: &Code, is_export_utf8: bool) {
        let name = module.file_name();
        let is_text = code.source.is_ascii() || (code.is_utf8() && is_export_utf8);
        let texts = self.styles(code, &code.source, 0..code.statements.len());
        let target = format!("\n_modules[\"{name}\"] = ");
        let assignments = texts
            .each_ref()
            .map(|text| [target.as_bytes(), &literal(text, is_text), b"\n"].concat());
        self.push(&name, Owner::Library, assignments);
        self.modules.push((self.piece_count - 1, module.clone(), texts));
    }
}

/// Puts the `#!` line and the encoding back in the styles that have lost them.
fn with_magic_lines(code: &Code, mut texts: Texts) -> Texts {
    if code.is_utf8() || code.source.is_ascii() {
        for text in &mut texts[Style::Uncommented as usize..] {
            text.splice(..0, code.magic_lines().iter().copied());
        }
    }
    texts
}

/// The function `_install` that suits these modules.
fn loader(modules: &[&Module]) -> String {
    if modules.iter().any(|module| module.search_on_disk().is_some()) {
        UNPACK.to_owned()
    } else if modules.iter().any(|module| module.uses_pkgutil()) {
        [IMPORT_HOOK, PKGUTIL_HOOK].concat()
    } else {
        IMPORT_HOOK.to_owned()
    }
}

/// A literal whose value is a line break and then `source`, which must be empty or end a line. The
/// literal is a raw string where that is possible, and is of bytes unless `is_text`.
fn literal(source: &[u8], is_text: bool) -> Vec<u8> {
    for quotes in [b"'''", b"\"\"\""] {
        if is_text && memchr::memmem::find(source, quotes).is_none() {
            return [b"r", &quotes[..], b"\n", source, quotes].concat();
        }
    }
    let mut literal = if is_text { b"'''\n".to_vec() } else { b"b'''\n".to_vec() };
    for (index, &byte) in source.iter().enumerate() {
        if byte == b'\\' || source[index..].starts_with(b"'''") {
            literal.extend([b'\\', byte]);
        } else if byte.is_ascii() || is_text {
            literal.push(byte);
        } else {
            literal.extend(byte.escape_ascii());
        }
    }
    literal.extend(b"'''");
    literal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_escaped_only_where_it_has_to_be() {
        let cases: [(&[u8], bool, &str); 4] = [
            (b"'\\n'\n", true, "r'''\n'\\n'\n'''"),
            (b"'''a'''\n", true, "r\"\"\"\n'''a'''\n\"\"\""),
            (b"''''\\ \"\"\"\n", true, "'''\n\\'\\'''\\\\ \"\"\"\n'''"),
            (b"'\xe9'\n", false, "b'''\n'\\xe9'\n'''"),
        ];
        for (source, is_text, expected) in cases {
            assert_eq!(String::from_utf8(literal(source, is_text)).unwrap(), expected);
        }
    }

    #[test]
    fn each_module_is_given_as_the_export_has_it() {
        let folder = tempfile::tempdir().unwrap();
        let (main, library) = (folder.path().join("a.py"), folder.path().join("b.py"));
        std::fs::write(&main, "import b\n").unwrap();
        std::fs::write(&library, "A = 1  # One.\n").unwrap();
        let solution = Module::read("__main__", &main, false).unwrap();
        let mut reached = Reached::default();
        reached.modules.insert("b".into(), Module::read("b", &library, false).unwrap().into());
        let writer = Writer::write(&solution, b"import b\n", &reached, ReExports::Keep);
        for (style, expected) in [(Style::Readable, "A = 1  # One.\n"), (Style::Minified, "A=1\n")]
        {
            let fitted = writer.draft.fit(style, &Default::default());
            assert_eq!(writer.inlined(&fitted)[0].text, expected.as_bytes());
        }
    }
}
