//! An input with parts left out. What is left keeps its place, so the structure that was guessed
//! from the whole input, where there was most to go by, stays true of it.

use std::collections::BTreeSet;

use super::structure::{Collection, Document, Graph, Items, Spot};

/// Stands in for a character that is left out. A token that is left out is empty.
const GAP: char = '\0';

#[derive(Clone)]
pub struct Draft {
    document: Document,
    is_dropped: Vec<bool>,
}

impl Draft {
    pub fn parse(input: &str) -> Self {
        let document: Document = input
            .lines()
            .map(|line| line.split_ascii_whitespace().map(str::to_owned).collect())
            .collect();
        Self { is_dropped: vec![false; document.len()], document }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn render(&self) -> String {
        let line = |line: usize| {
            let tokens: Vec<&str> = self.document[line]
                .iter()
                .map(String::as_str)
                .filter(|token| !token.is_empty())
                .collect();
            tokens.join(" ").replace(GAP, "") + "\n"
        };
        self.lines(0..self.document.len()).map(line).collect()
    }

    fn lines(&self, among: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        among.filter(|&line| !self.is_dropped[line])
    }

    /// The number at `spot`, if that is still there and in its plain spelling. `007` is text.
    pub fn number(&self, (line, place): Spot) -> Option<i64> {
        let token = self.document[line].get(place).filter(|_| !self.is_dropped[line])?;
        token.parse().ok().filter(|value: &i64| value.to_string() == *token)
    }

    /// Every number from `line` on.
    pub fn numbers_from(&self, line: usize) -> impl Iterator<Item = (Spot, i64)> {
        let spots = self
            .lines(line..self.document.len())
            .flat_map(|line| (0..self.document[line].len()).map(move |place| (line, place)));
        spots.filter_map(|spot| Some((spot, self.number(spot)?)))
    }

    pub fn set(&mut self, (line, place): Spot, value: impl ToString) {
        self.document[line][place] = value.to_string();
    }

    /// The items of the collection that are left, provided that its count still counts them.
    pub fn items(&self, collection: &Collection) -> Vec<usize> {
        let left_of = |items: &Items| -> Vec<usize> {
            let flags: Vec<bool> = match items {
                Items::Records(records) => {
                    records.iter().map(|lines| !self.is_dropped[lines.start]).collect()
                }
                Items::Tokens { lines, first } => self
                    .lines(lines.clone())
                    .take(1)
                    .flat_map(|line| &self.document[line][*first..])
                    .map(|token| !token.is_empty())
                    .collect(),
                Items::Characters(lines) => self
                    .lines(lines.clone())
                    .take(1)
                    .flat_map(|line| self.document[line][0].chars())
                    .map(|next| next != GAP)
                    .collect(),
            };
            (0..flags.len().min(collection.length)).filter(|&item| flags[item]).collect()
        };
        let left = left_of(&collection.items[0]);
        let is_counted =
            collection.count.is_none_or(|count| self.number(count) == Some(left.len() as i64));
        if is_counted && collection.items[1..].iter().all(|others| left_of(others) == left) {
            left
        } else {
            Vec::new()
        }
    }

    /// Without some of the collection's items, which are in order.
    pub fn without(&self, collection: &Collection, removed: &[usize]) -> Self {
        let mut draft = self.clone();
        for items in &collection.items {
            match items {
                Items::Records(records) => removed
                    .iter()
                    .for_each(|&item| draft.is_dropped[records[item].clone()].fill(true)),
                Items::Tokens { lines, first } => {
                    for line in &mut draft.document[lines.clone()] {
                        removed.iter().for_each(|item| line[first + item].clear());
                    }
                }
                Items::Characters(lines) => {
                    for token in draft.document[lines.clone()].iter_mut().flatten() {
                        *token = token
                            .chars()
                            .enumerate()
                            .map(
                                |(item, own)| {
                                    if removed.binary_search(&item).is_ok() { GAP } else { own }
                                },
                            )
                            .collect();
                    }
                }
            }
        }
        if let Some((spot, count)) =
            collection.count.and_then(|spot| Some((spot, self.number(spot)?)))
        {
            draft.set(spot, count - removed.len() as i64);
        }
        draft
    }

    /// Each end of each edge that is left, with its vertex.
    fn ends(&self, graph: &Graph) -> Vec<(Spot, i64)> {
        let spots = self.lines(graph.edges.clone()).flat_map(|line| [(line, 0), (line, 1)]);
        spots.filter_map(|spot| Some((spot, self.number(spot)?))).collect()
    }

    /// The lines of the edges that end in a leaf.
    pub fn leaf_edges(&self, graph: &Graph) -> Vec<usize> {
        let mut ends = self.ends(graph);
        ends.sort_by_key(|(_, vertex)| *vertex);
        let lines: BTreeSet<usize> = ends
            .chunk_by(|a, b| a.1 == b.1)
            .filter(|same| same.len() == 1)
            .map(|only| only[0].0.0)
            .collect();
        lines.into_iter().collect()
    }

    /// Without some edges, and without the vertices that no edge then touches. The others keep
    /// their order. None if no edge would be left.
    pub fn compacted(&self, graph: &Graph, removed_edges: &[usize]) -> Option<Self> {
        let mut draft = self.clone();
        removed_edges.iter().for_each(|&line| draft.is_dropped[line] = true);
        let ends = draft.ends(graph);
        let vertices: Vec<i64> =
            ends.iter().map(|(_, vertex)| *vertex).collect::<BTreeSet<_>>().into_iter().collect();
        for (spot, vertex) in ends {
            draft.set(spot, graph.base + vertices.binary_search(&vertex).ok()?);
        }
        draft.set(graph.vertices, vertices.len());
        (!vertices.is_empty()).then_some(draft)
    }
}
