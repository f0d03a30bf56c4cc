//! Splits the code into namespaces and the declarations in them.

use std::collections::HashSet;
use std::ops::Range;

use super::code::{Code, is_closing};
use super::head::Head;

/// The names of the namespaces around something, outermost first. Those that have no name or are
/// `inline` are left out, since their content is visible around them.
pub type Scope<'a> = Vec<&'a str>;

/// A declaration that lies directly in a namespace, or in none.
pub struct Declaration<'a> {
    /// The positions of its tokens.
    pub range: Range<usize>,
    pub file: usize,
    pub scope: Scope<'a>,
    pub head: Head<'a>,
}

/// A line where a namespace is opened.
pub struct Opening<'a> {
    pub line: usize,
    /// The namespace itself, after those around it.
    pub scope: Scope<'a>,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub declarations: Vec<Declaration<'a>>,
    pub openings: Vec<Opening<'a>>,
    /// The lines that say `using namespace std;` outside every namespace, and nothing else.
    pub using_std_lines: HashSet<usize>,
    /// The files that make no sense without another, such as one that is included inside a class.
    pub fragments: Vec<usize>,
}

/// The braces of a namespace or of an `extern "C"`.
struct Block {
    file: usize,
    /// How many names the scope had outside it.
    outer_names: usize,
}

impl<'a> Outline<'a> {
    pub fn of(code: &Code<'a>) -> Self {
        let mut outline = Self::default();
        let mut blocks: Vec<Block> = Vec::new();
        let mut scope = Scope::new();
        let mut position = 0;
        while position < code.len() {
            let place = code.places[position];
            if let Some(block) = blocks.last()
                && block.file != place.file
            {
                outline.fragments.push(block.file);
            }

            if code.text(position) == ";" {
                position += 1;
            } else if is_closing(code.text(position)) {
                let block = blocks.pop();
                if block.as_ref().is_none_or(|block| block.file != place.file) {
                    outline.fragments.push(place.file);
                }
                scope.truncate(block.map_or(0, |block| block.outer_names));
                position += 1;
            } else if let Some((names, content)) = block_at(code, position) {
                blocks.push(Block { file: place.file, outer_names: scope.len() });
                for name in names {
                    scope.push(name);
                    outline.openings.push(Opening { line: place.line, scope: scope.clone() });
                }
                position = content;
            } else if blocks.is_empty() && is_line_using_std(code, position) {
                outline.using_std_lines.insert(place.line);
                position += USING_STD.len();
            } else {
                position = outline.add_declaration(code, position, &scope);
            }
        }
        outline.fragments.extend(blocks.iter().map(|block| block.file));
        outline
    }

    /// Adds the declaration that begins at `start`, and returns the position after it.
    fn add_declaration(&mut self, code: &Code<'a>, start: usize, scope: &Scope<'a>) -> usize {
        let (head, end) = Head::read(code, start);
        let file = code.places[start].file;
        let places = &code.places[start..end];
        if places.iter().any(|place| place.file != file) {
            self.fragments.extend(places.iter().map(|place| place.file));
        }
        self.declarations.push(Declaration { range: start..end, file, scope: scope.clone(), head });
        end
    }
}

const USING_STD: [&str; 4] = ["using", "namespace", "std", ";"];

fn is_line_using_std(code: &Code, start: usize) -> bool {
    let line = code.places[start].line;
    let on_line = code.places[start..].iter().take(USING_STD.len() + 1);
    (start == 0 || code.places[start - 1].line != line)
        && on_line.filter(|place| place.line == line).count() == USING_STD.len()
        && (start..).zip(USING_STD).all(|(position, text)| code.text(position) == text)
}

/// If a namespace or an `extern "C"` block opens at `start`, the names that it adds to the scope and
/// the position of its content.
fn block_at<'a>(code: &Code<'a>, start: usize) -> Option<(Vec<&'a str>, usize)> {
    if code.text(start) == "extern" && !code.is_word(start + 1) && code.text(start + 2) == "{" {
        return Some((Vec::new(), start + 3));
    }
    let is_inline = code.text(start) == "inline";
    let mut position = start + usize::from(is_inline);
    if code.text(position) != "namespace" {
        return None;
    }
    position += 1;
    let mut names = Vec::new();
    while code.is_word(position) || code.text(position) == "::" {
        if code.is_name(position) && !is_inline && code.text(position - 1) != "inline" {
            names.push(code.text(position));
        }
        position += 1;
    }
    if code.text(position) == "{" { Some((names, position + 1)) } else { None }
}
