//! Changes to a text, gathered by position and made all at once, so that the rest stays as written.

use std::cmp::Reverse;
use std::ops::Range;

use super::tokens::Tokens;

pub struct Edits<'a> {
    tokens: &'a Tokens,
    list: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(tokens: &'a Tokens) -> Self {
        Self { tokens, list: Vec::new() }
    }

    /// Any edit inside these bytes is void.
    pub fn replace(&mut self, bytes: Range<usize>, text: impl Into<String>) {
        self.list.push((bytes, text.into()));
    }

    pub fn insert(&mut self, byte: usize, text: impl Into<String>) {
        self.replace(byte..byte, text);
    }

    /// Removes these bytes, and their lines if nothing else is on them.
    pub fn remove(&mut self, bytes: Range<usize>) {
        let text = &self.tokens.text;
        let before = text[..bytes.start].trim_end_matches([' ', '\t']);
        let after = text[bytes.end..].trim_start_matches([' ', '\t']);
        let end = text.len() - after.len();
        let is_alone = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
        self.replace(if is_alone { before.len()..end + 1 } else { bytes.start..end }, "");
    }

    /// Removes an item or the like, with the comments just above it and beside it.
    pub fn remove_with_comments(&mut self, mut bytes: Range<usize>) {
        let (text, own) = (&self.tokens.text, self.tokens.within(&bytes));
        let is_remark = |line: &str| {
            let line = line.trim_start();
            line.starts_with("//") && !line.starts_with("//!") && !line.contains("*/")
        };
        let floor = self.tokens.gap(own.start).start;
        while let Some((above, indentation)) = text[floor..bytes.start].rsplit_once('\n')
            && let Some((_, line)) = above.rsplit_once('\n')
            && is_remark(line)
            && indentation.trim().is_empty()
        {
            bytes.start = floor + above.len() - line.trim_start().len();
        }
        let beside = text[bytes.end..].lines().next().filter(|rest| is_remark(rest));
        bytes.end += beside.map_or(0, str::len);
        self.remove(bytes);
    }

    /// Removes an element of a list, with the comma after it.
    pub fn remove_listed(&mut self, mut bytes: Range<usize>) {
        let next = self.tokens.within(&bytes).end;
        if self.tokens.at(next) == "," {
            bytes.end = self.tokens.list[next].bytes.end;
        }
        self.remove_with_comments(bytes);
    }

    pub fn apply(mut self) -> String {
        self.list.sort_by_key(|(bytes, _)| (bytes.start, !bytes.is_empty(), Reverse(bytes.end)));
        let (mut result, mut done) = (String::new(), 0);
        for (bytes, text) in &self.list {
            if bytes.start >= done {
                result.extend([&self.tokens.text[done..bytes.start], text]);
            }
            done = done.max(bytes.end);
        }
        result + &self.tokens.text[done..]
    }
}
