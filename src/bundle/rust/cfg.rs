//! Settles the conditions that only Cargo knows: features, and whether tests are built. The rest,
//! such as the target and `ONLINE_JUDGE`, are the judge's to decide.

use std::collections::BTreeSet;
use std::ops::Range;

use super::edits::Edits;
use super::tokens::{Kind, Tokens};

pub type Features = BTreeSet<String>;

#[derive(PartialEq)]
enum Truth {
    Known(bool),
    /// What is left of the condition.
    Open(String),
}

#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub tokens: &'a Tokens,
    pub features: &'a Features,
}

impl Conditions<'_> {
    fn text(&self, tokens: &Range<usize>) -> &str {
        &self.tokens.text[self.tokens.bytes(tokens.start, tokens.end - 1)]
    }

    /// The arguments of `name(...)`, if that is what stands at `index`.
    fn arguments_of(&self, name: &str, index: usize) -> Option<Vec<Range<usize>>> {
        (self.tokens.at(index) == name && self.tokens.at(index + 1) == "(")
            .then(|| self.tokens.arguments(index + 1))
    }

    fn evaluate(&self, condition: &Range<usize>) -> Truth {
        let word = self.tokens.at(condition.start);
        let as_written = || Truth::Open(self.text(condition).to_owned());
        let parts = self.arguments_of(word, condition.start);
        match (word, parts.as_deref()) {
            ("test" | "doc" | "doctest", None) => Truth::Known(false),
            ("feature", None) => (self.tokens.string(condition.start + 2))
                .map_or_else(as_written, |name| Truth::Known(self.features.contains(&name))),
            ("not", Some([part])) => match self.evaluate(part) {
                Truth::Known(truth) => Truth::Known(!truth),
                Truth::Open(rest) => Truth::Open(format!("not({rest})")),
            },
            // A macro's repetition may hide commas.
            ("all" | "any", Some(parts)) if !self.text(condition).contains('$') => {
                let decisive = word == "any";
                let mut open = Vec::new();
                for part in parts {
                    match self.evaluate(part) {
                        Truth::Known(truth) if truth == decisive => return Truth::Known(truth),
                        Truth::Known(_) => {}
                        Truth::Open(rest) => open.push(rest),
                    }
                }
                match open.len() {
                    0 => Truth::Known(!decisive),
                    1 => Truth::Open(open.remove(0)),
                    _ => Truth::Open(format!("{word}({})", open.join(", "))),
                }
            }
            _ => as_written(),
        }
    }

    /// What the attributes that start at this token say, once `cfg_attr` is applied where it
    /// surely holds.
    pub fn in_force(&self, mut index: usize) -> Vec<Range<usize>> {
        let mut said = Vec::new();
        // Inner attributes and the outer ones after them have different owners.
        let style = self.tokens.at(index + 1);
        while let Some(open) = self.tokens.attribute(index)
            && self.tokens.at(index + 1) == style
        {
            index = self.tokens.list[open].partner + 1;
            said.extend(self.unfold(open + 1..index - 1));
        }
        said
    }

    fn unfold(&self, said: Range<usize>) -> Vec<Range<usize>> {
        let parts = self.arguments_of("cfg_attr", said.start).unwrap_or_default();
        match parts.first().map(|condition| self.evaluate(condition)) {
            Some(Truth::Known(true)) => {
                parts.into_iter().skip(1).flat_map(|part| self.unfold(part)).collect()
            }
            Some(Truth::Known(false)) => Vec::new(),
            _ => vec![said],
        }
    }

    fn truth_of_cfg(&self, said: &Range<usize>) -> Option<Truth> {
        Some(self.evaluate(self.arguments_of("cfg", said.start)?.first()?))
    }

    /// Whether the attributes at this token surely keep their owner out of the program.
    pub fn exclude(&self, index: usize) -> bool {
        self.in_force(index).iter().any(|said| {
            (said.len() == 1 && ["test", "bench"].contains(&self.text(said)))
                || self.truth_of_cfg(said) == Some(Truth::Known(false))
        })
    }

    /// Whether the attributes at this token leave it to the judge.
    pub fn are_open(&self, index: usize) -> bool {
        self.in_force(index).iter().any(|it| matches!(self.truth_of_cfg(it), Some(Truth::Open(_))))
    }

    /// Rewrites the `#[cfg]`, `#[cfg_attr]` or `cfg!` that starts at this token, if one does.
    pub fn settle(&self, index: usize, edits: &mut Edits) {
        let tokens = self.tokens;
        if tokens.at(index) == "cfg" && tokens.is_call(index) {
            if let Some(condition) = tokens.arguments(index + 2).first() {
                let text = match self.evaluate(condition) {
                    Truth::Known(truth) => if truth { "all()" } else { "any()" }.to_owned(),
                    Truth::Open(rest) => rest,
                };
                edits.replace(tokens.bytes(condition.start, condition.end - 1), text);
            }
        } else if let Some(open) = tokens.attribute(index)
            && ["cfg", "cfg_attr"].contains(&tokens.at(open + 1))
            && tokens.is(open + 2, Kind::Open)
        {
            let (close, mark) =
                (tokens.list[open].partner, &tokens.text[tokens.bytes(index, open)]);
            // In a macro's input, an attribute may be what a rule looks for.
            let may_go = !tokens.list[index].in_macro;
            let said = self.unfold(open + 1..close).into_iter();
            let said = said.filter_map(|said| self.restate(&said, may_go));
            let written: Vec<String> = said.map(|said| format!("{mark}{said}]")).collect();
            match written.is_empty() {
                true => edits.remove(tokens.bytes(index, close)),
                false => edits.replace(tokens.bytes(index, close), written.join(" ")),
            }
        }
    }

    fn restate(&self, said: &Range<usize>, may_go: bool) -> Option<String> {
        let parts = self.arguments_of("cfg_attr", said.start).unwrap_or_default();
        if let Some(condition) = parts.first()
            && let Truth::Open(rest) = self.evaluate(condition)
        {
            return Some(format!("cfg_attr({rest}{}", self.text(&(condition.end..said.end))));
        }
        match self.truth_of_cfg(said) {
            Some(Truth::Known(true)) => (!may_go).then(|| "cfg(all())".to_owned()),
            Some(Truth::Known(false)) => Some("cfg(any())".to_owned()),
            Some(Truth::Open(rest)) => Some(format!("cfg({rest})")),
            // The module is inlined by now.
            None if self.tokens.at(said.start) == "path" => None,
            None => Some(self.text(said).to_owned()),
        }
    }
}
