//! Guesses the structure of an input: which numbers count which lines, tokens or characters.
//!
//! Reading from the top, a line is a *header* unless a number in a recent header explains it: as one
//! of that many rows, as an array of that many tokens, or as a string of that length. A wrong guess
//! only makes candidates that are then turned down.

use std::collections::HashSet;
use std::ops::Range;

/// Lines of tokens.
pub type Document = Vec<Vec<String>>;
/// A token's line, and its place in the line.
pub type Spot = (usize, usize);

/// Past this many lines, counts are not paired with everything that they happen to match.
const MAX_LINES_FOR_ALL_PAIRS: usize = 200;

/// What stands between a broken candidate and the result. The less there is, the less is tried.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Trust {
    Nothing,
    Reference,
    Validator,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Items {
    /// Each item is some lines.
    Records(Vec<Range<usize>>),
    /// Each item is the token at one place in all these lines, from `first` on.
    Tokens { lines: Range<usize>, first: usize },
    /// Each item is the character at one place in all these lines.
    Characters(Range<usize>),
}

/// Things of which any may be left out, provided that their count is lowered to match.
#[derive(Clone, Debug, PartialEq)]
pub struct Collection {
    pub count: Option<Spot>,
    pub length: usize,
    /// Several where the items go together, as the rows and columns of a square do.
    pub items: Vec<Items>,
}

#[derive(Default)]
pub struct Structure {
    /// The largest things first.
    pub collections: Vec<Collection>,
    /// Tokens whose values must stay: counts and end marks.
    pub fixed: HashSet<Spot>,
    /// The lines that no count explains.
    pub headers: Vec<usize>,
}

fn rows(lines: Range<usize>) -> Items {
    Items::Records(lines.map(|line| line..line + 1).collect())
}

struct Reader<'a> {
    document: &'a Document,
    trust: Trust,
    /// Where the content ends, before any end mark such as `0 0`.
    end: usize,
    /// For each line, how many from it on have the same number of tokens.
    runs: Vec<usize>,
    structure: Structure,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document, trust: Trust) -> Self {
        let is_end_mark = |line: &Vec<String>| {
            document.len() > 2
                && line.len() == document[0].len()
                && line.iter().all(|token| token == "0")
        };
        let end = document.len() - usize::from(document.last().is_some_and(is_end_mark));
        let mut runs = vec![1; document.len()];
        for line in (1..document.len())
            .rev()
            .filter(|&line| document[line - 1].len() == document[line].len())
        {
            runs[line - 1] = runs[line] + 1;
        }
        Self { document, trust, end, runs, structure: Structure::default() }
    }

    fn value(&self, (line, place): Spot) -> Option<usize> {
        self.document[line][place].parse().ok()
    }

    fn add(&mut self, count: Option<Spot>, length: usize, items: Vec<Items>) {
        self.structure.fixed.extend(count);
        self.structure.collections.push(Collection { count, length, items });
    }

    /// The columns of `lines`, as `count` of them, if there are that many.
    fn columns(&self, lines: Range<usize>, count: usize) -> Option<Items> {
        let all = |test: &dyn Fn(&Vec<String>) -> bool| {
            count > 1 && self.document[lines.clone()].iter().all(test)
        };
        let is_text =
            |token: &String| token.parse::<u64>().is_err() || count > 5 || token.starts_with('0');
        let as_characters = all(
            &|line| matches!(&line[..], [only] if only.chars().count() == count && is_text(only)),
        );
        all(&|line| line.len() == count)
            .then(|| Items::Tokens { lines: lines.clone(), first: 0 })
            .or(as_characters.then_some(Items::Characters(lines)))
    }

    /// Explains the lines from `line` on by the number at `spot`, and returns where they end.
    fn claim(&mut self, spot: Spot, line: usize, is_near: bool) -> Option<usize> {
        let (count, header) = (self.value(spot)?, &self.document[spot.0]);
        // Small numbers match by chance.
        let least = if !is_near {
            3
        } else if header.len() > 1 && line + 1 < self.document.len() {
            2
        } else {
            1
        };
        if count < least {
            return None;
        }
        let (run, width, left) =
            (self.runs[line], self.document[line].len(), self.document.len() - line);
        let may_run_on = run > count && (width == header.len() || width == self.document[0].len());
        let is_array = self.columns(line..line + 1, count).is_some();
        if count == run || (count == left && count > 2) || (may_run_on && !is_array) {
            let lines = line..line + count;
            let others =
                (0..header.len()).map(|place| (spot.0, place)).filter(|&other| other != spot);
            let across = others.filter_map(|other| Some((other, self.value(other)?))).find_map(
                |(other, count)| Some((other, count, self.columns(lines.clone(), count)?)),
            );
            match (across, self.columns(lines.clone(), count)) {
                (Some((other, width, columns)), _) => self.add(Some(other), width, vec![columns]),
                (None, Some(columns)) => {
                    self.add(Some(spot), count, vec![columns, rows(lines.clone())])
                }
                (None, None) => {}
            }
            self.add(Some(spot), count, vec![rows(lines.clone())]);
            return Some(lines.end);
        }
        if is_array {
            // Arrays of one length go together, unless the next could be a header.
            let parallel = if width == self.document[0].len() { 1 } else { run };
            let lines = (1..=parallel)
                .rev()
                .map(|taken| line..line + taken)
                .find_map(|lines| Some((lines.end, self.columns(lines, count)?)))?;
            self.add(Some(spot), count, vec![lines.1]);
            return Some(lines.0);
        }
        // A tree. Only a validator can tell whether it is still one without some edges.
        if count == run + 1 && count > 2 && width > 1 {
            self.structure.fixed.insert(spot);
            if self.trust == Trust::Validator {
                self.add(Some(spot), run, vec![rows(line..line + run)]);
            }
            return Some(line + run);
        }
        None
    }

    /// Reads from `line` to the end, as headers and what they explain.
    fn read(mut self, mut line: usize) -> Self {
        let mut unused: Vec<Spot> = Vec::new();
        while line < self.end {
            let nearest = self.structure.headers.last().copied();
            let candidates: Vec<Spot> = unused
                .iter()
                .copied()
                .filter(|spot| !self.structure.fixed.contains(spot))
                .collect();
            if let Some(end) = candidates
                .into_iter()
                .find_map(|spot| self.claim(spot, line, Some(spot.0) == nearest))
            {
                unused.retain(|spot| Some(spot.0) == nearest);
                line = end;
                continue;
            }
            let width = self.document[line].len();
            unused.retain(|spot| Some(spot.0) == nearest && spot.0 + 1 == line);
            unused.splice(0..0, (0..width.min(6)).map(|place| (line, place)));
            self.structure.headers.push(line);
            line += 1;
        }
        self
    }

    /// The stretches that begin at each of `starts`.
    fn records(&self, starts: &[usize]) -> Vec<Range<usize>> {
        starts
            .iter()
            .zip(starts.iter().skip(1).chain([&self.end]))
            .map(|(&start, &end)| start..end)
            .collect()
    }

    /// Lines such as `3 a b c`, which start with their own count.
    fn add_counted_lines(&mut self) {
        let counts_itself = |line: usize| {
            self.document[line].len() > 1
                && self.value((line, 0)) == Some(self.document[line].len() - 1)
        };
        let is_pattern = |line: usize| {
            self.document[line].len() > 4
                || (line + 1 < self.end && counts_itself(line + 1))
                || (line > 0 && counts_itself(line - 1))
        };
        let lines: Vec<usize> = (0..self.end)
            .filter(|&line| {
                counts_itself(line)
                    && is_pattern(line)
                    && !self.structure.fixed.contains(&(line, 0))
            })
            .collect();
        for line in lines {
            self.add(
                Some((line, 0)),
                self.document[line].len() - 1,
                vec![Items::Tokens { lines: line..line + 1, first: 1 }],
            );
        }
    }

    /// The tokens and characters of lines that nothing counts.
    fn add_uncounted(&mut self) {
        for line in self.structure.headers.clone() {
            let tokens = &self.document[line];
            match &tokens[..] {
                _ if (0..tokens.len())
                    .any(|place| self.structure.fixed.contains(&(line, place))) => {}
                [only] if only.parse::<i64>().is_err() => {
                    self.add(None, only.chars().count(), vec![Items::Characters(line..line + 1)])
                }
                _ if tokens.len() > 4 || self.trust == Trust::Validator => self.add(
                    None,
                    tokens.len(),
                    vec![Items::Tokens { lines: line..line + 1, first: 0 }],
                ),
                _ => {}
            }
        }
    }

    /// Every earlier number that happens to match a line's length or a run of lines.
    fn add_all_pairs(&mut self) {
        for line in 1..self.end {
            let spots = (0..line).flat_map(|earlier| {
                (0..self.document[earlier].len().min(6)).map(move |place| (earlier, place))
            });
            for (spot, count) in
                spots.filter_map(|spot| Some((spot, self.value(spot)?))).collect::<Vec<_>>()
            {
                let starts_run = self.document[line - 1].len() != self.document[line].len();
                let by_rows =
                    (starts_run && count == self.runs[line]).then(|| rows(line..line + count));
                for items in self
                    .columns(line..line + 1, count)
                    .filter(|_| starts_run)
                    .into_iter()
                    .chain(by_rows)
                {
                    self.structure.collections.push(Collection {
                        count: Some(spot),
                        length: count,
                        items: vec![items],
                    });
                }
            }
        }
    }
}

pub fn infer(document: &Document, trust: Trust) -> Structure {
    // A first line with one number may count test cases, each of the same number of headers.
    let cases = document
        .first()
        .filter(|first| first.len() == 1)
        .and_then(|first| first[0].parse::<usize>().ok())
        .filter(|&cases| cases > 0);
    let as_cases = cases.and_then(|cases| {
        let mut reader = Reader { end: document.len(), ..Reader::new(document, trust) }.read(1);
        let headers = reader.structure.headers.clone();
        let is_plausible =
            !reader.structure.collections.is_empty() || (cases > 1 && headers.len() > cases);
        (is_plausible && !headers.is_empty() && headers.len().is_multiple_of(cases))
            .then_some(())?;
        let starts: Vec<usize> = headers.iter().copied().step_by(headers.len() / cases).collect();
        reader.add(Some((0, 0)), cases, vec![Items::Records(reader.records(&starts))]);
        reader.structure.collections.rotate_right(1);
        Some(reader)
    });
    let mut reader = as_cases.unwrap_or_else(|| {
        let mut reader = Reader::new(document, trust).read(0);
        // Without a count, each case starts with a line shaped like the first.
        let is_like_first = |line: &usize| document[*line].len() == document[0].len();
        let mut guesses = vec![
            reader.structure.headers.iter().copied().filter(is_like_first).collect::<Vec<_>>(),
        ];
        if trust == Trust::Validator {
            guesses.extend([
                (0..reader.end).filter(is_like_first).collect(),
                reader.structure.headers.clone(),
            ]);
        }
        let least = if trust == Trust::Nothing { 4 } else { 2 };
        guesses.retain(|starts| starts.len() >= least);
        let records = guesses.iter().map(|starts| Collection {
            count: None,
            length: starts.len(),
            items: vec![Items::Records(reader.records(starts))],
        });
        let records: Vec<Collection> = records.collect();
        reader.structure.collections.splice(0..0, records);
        reader
    });
    reader.add_counted_lines();
    if trust > Trust::Nothing {
        reader.add_uncounted();
    }
    if trust == Trust::Validator && document.len() <= MAX_LINES_FOR_ALL_PAIRS {
        reader.add_all_pairs();
    }
    let end_mark = (reader.end..document.len())
        .flat_map(|line| (0..document[line].len()).map(move |place| (line, place)));
    reader.structure.fixed.extend(end_mark);
    reader.structure
}

impl Collection {
    /// `document` with only the items at `kept`, which are in order.
    pub fn keep(&self, document: &Document, kept: &[usize]) -> Document {
        let is_kept = |item: usize| item >= self.length || kept.binary_search(&item).is_ok();
        let (mut result, mut dropped) = (document.clone(), vec![false; document.len()]);
        for items in &self.items {
            match items {
                Items::Records(records) => {
                    records
                        .iter()
                        .enumerate()
                        .filter(|(item, _)| !is_kept(*item))
                        .for_each(|(_, lines)| dropped[lines.clone()].fill(true));
                }
                Items::Tokens { lines, first } => {
                    for line in &mut result[lines.clone()] {
                        let mut places = 0usize..;
                        line.retain(|_| {
                            places
                                .next()
                                .and_then(|place| place.checked_sub(*first))
                                .is_none_or(is_kept)
                        });
                    }
                }
                Items::Characters(lines) => {
                    for token in result[lines.clone()].iter_mut().flatten() {
                        let mut places = 0..;
                        token.retain(|_| places.next().is_some_and(is_kept));
                    }
                }
            }
        }
        if let Some((line, place)) = self.count {
            let count: usize = document[line][place].parse().unwrap_or(self.length);
            result[line][place] = (count + kept.len() - self.length).to_string();
        }
        result
            .into_iter()
            .zip(dropped)
            .filter(|(_, dropped)| !dropped)
            .map(|(line, _)| line)
            .collect()
    }
}
