//! Guesses the structure of an input: which numbers count which lines, tokens or characters.
//!
//! Reading from the top, a line is a *header* unless a number in a recent header explains it: as one
//! of that many rows, as an array of that many tokens, or as a string of that length. The input is
//! read in several ways, with and without a first line that counts test cases, and with each of a
//! header's numbers in turn as its only count. The reading that explains the most is taken.

use std::collections::HashSet;
use std::ops::Range;

/// Lines of tokens.
pub type Document = Vec<Vec<String>>;
/// A token's line, and its place in the line.
pub type Spot = (usize, usize);

/// Past this many lines, counts are not paired with everything that they happen to match.
const MAX_LINES_FOR_ALL_PAIRS: usize = 200;
const MAX_COUNTS_IN_HEADER: usize = 6;
const MAX_HEADERS_IN_CASE: usize = 4;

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

/// Lines that each start with two of the vertices that a header counts.
pub struct Graph {
    pub vertices: Spot,
    pub edges: Range<usize>,
    /// The first vertex: 0 or 1.
    pub base: usize,
    pub is_tree: bool,
}

#[derive(Default)]
pub struct Structure {
    /// The largest things first.
    pub collections: Vec<Collection>,
    pub graphs: Vec<Graph>,
    /// Tokens whose values cannot simply be lowered: counts, vertices and end marks.
    pub fixed: HashSet<Spot>,
    /// The lines that no count explains.
    pub headers: Vec<usize>,
}

fn rows(lines: Range<usize>) -> Items {
    Items::Records(lines.map(|line| line..line + 1).collect())
}

struct Reader<'a> {
    document: &'a Document,
    /// The one place in a header that holds a count, or None for any.
    only: Option<usize>,
    /// Set when the first line counts test cases. The reading as a whole is then checked, so even a
    /// count of 1 can be believed.
    has_cases: bool,
    /// Where the content ends, before any end mark such as `0 0`.
    end: usize,
    /// For each line, how many from it on have the same number of tokens.
    runs: Vec<usize>,
    structure: Structure,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document, only: Option<usize>, has_cases: bool) -> Self {
        let is_end_mark = |line: &Vec<String>| {
            document.len() > 2
                && line.len() == document[0].len()
                && line.iter().all(|token| token == "0")
        };
        let end =
            document.len() - usize::from(!has_cases && document.last().is_some_and(is_end_mark));
        let mut runs = vec![1; document.len()];
        for line in (1..document.len())
            .rev()
            .filter(|&line| document[line - 1].len() == document[line].len())
        {
            runs[line - 1] = runs[line] + 1;
        }
        Self { document, only, has_cases, end, runs, structure: Structure::default() }
    }

    fn value(&self, (line, place): Spot) -> Option<usize> {
        self.document[line].get(place)?.parse().ok()
    }

    fn add(&mut self, count: Option<Spot>, length: usize, items: Vec<Items>) {
        self.structure.fixed.extend(count);
        self.structure.collections.push(Collection { count, length, items });
    }

    /// The columns of `lines`, if there are `count` of them.
    fn columns(&self, lines: Range<usize>, count: usize) -> Option<Items> {
        let all = |test: &dyn Fn(&Vec<String>) -> bool| {
            count > 1 && self.document[lines.clone()].iter().all(test)
        };
        let is_text =
            |token: &String| token.parse::<u64>().is_err() || count > 5 || token.starts_with('0');
        let as_characters = all(
            &|line| matches!(&line[..], [only] if only.chars().count() == count && is_text(only)),
        );
        let as_tokens = all(&|line| line.len() == count)
            .then(|| Items::Tokens { lines: lines.clone(), first: 0 });
        as_tokens.or(as_characters.then_some(Items::Characters(lines)))
    }

    /// Takes `edges` for a graph's, if the number at `vertices` bounds their ends.
    fn add_graph(&mut self, vertices: Spot, edges: Range<usize>, is_tree: bool) -> Option<()> {
        let ends: Vec<Spot> = edges.clone().flat_map(|line| [(line, 0), (line, 1)]).collect();
        let values = ends.iter().map(|&end| self.value(end)).collect::<Option<Vec<_>>>()?;
        let (base, count) = (usize::from(!values.contains(&0)), self.value(vertices)?);
        (!self.structure.fixed.contains(&vertices)
            && values.iter().all(|&vertex| vertex - base < count))
        .then_some(())?;
        self.structure.fixed.extend(ends.into_iter().chain([vertices]));
        self.structure.graphs.push(Graph { vertices, edges, base, is_tree });
        Some(())
    }

    fn add_rows(&mut self, spot: Spot, lines: Range<usize>) {
        let (count, header_width) = (lines.len(), self.document[spot.0].len());
        let is_graph = spot.1 == 1
            && self.document[lines.start].len() <= 3
            && self.add_graph((spot.0, 0), lines.clone(), false).is_some();
        let others = (0..header_width)
            .map(|place| (spot.0, place))
            .filter(|&other| other != spot && !is_graph);
        let across = others
            .filter_map(|other| Some((other, self.value(other)?)))
            .find_map(|(other, width)| Some((other, width, self.columns(lines.clone(), width)?)));
        match (across, self.columns(lines.clone(), count)) {
            (Some((other, width, columns)), _) => self.add(Some(other), width, vec![columns]),
            (None, Some(columns)) if header_width == 1 || count > 3 => {
                self.add(Some(spot), count, vec![columns, rows(lines.clone())])
            }
            (None, _) => {}
        }
        self.add(Some(spot), count, vec![rows(lines)]);
    }

    /// Explains the lines from `line` on by the number at `spot`, and returns where they end.
    fn claim(&mut self, spot: Spot, line: usize, is_near: bool) -> Option<usize> {
        let (count, header_width) = (self.value(spot)?, self.document[spot.0].len());
        let (run, width, left) =
            (self.runs[line], self.document[line].len(), self.document.len() - line);
        // Small numbers match by chance.
        let least = if !is_near {
            3
        } else if header_width > 1 && left > 1 && !self.has_cases {
            2
        } else {
            1
        };
        if count < least {
            return None;
        }
        // Lines that are as wide as a header may run on into the next case.
        let may_run_on = run > count && (width == header_width || width == self.document[0].len());
        let is_array = self.columns(line..line + 1, count).is_some();
        if count == run
            || (count == left && count > 2)
            || (may_run_on && (!is_array || self.only == Some(1)))
        {
            self.add_rows(spot, line..line + count);
            return Some(line + count);
        }
        if count - 1 == run
            && width > 1
            && (count > 2 || self.has_cases)
            && self.add_graph(spot, line..line + run, true).is_some()
        {
            return Some(line + run);
        }
        // Arrays of one length go together, unless the next could be a header.
        let parallel =
            if width == self.document[0].len() || (self.has_cases && width == header_width) {
                1
            } else {
                run
            };
        let mut arrays = (1..=parallel).rev().filter(|_| is_array).map(|taken| line..line + taken);
        let (end, columns) =
            arrays.find_map(|lines| Some((lines.end, self.columns(lines, count)?)))?;
        self.add(Some(spot), count, vec![columns]);
        Some(end)
    }

    /// Reads the document as headers and what they explain.
    fn read(mut self) -> Self {
        let (mut line, mut unused) = (usize::from(self.has_cases), Vec::<Spot>::new());
        while line < self.end {
            let nearest = self.structure.headers.last().copied();
            unused.retain(|spot| !self.structure.fixed.contains(spot));
            if let Some(end) =
                unused.iter().find_map(|&spot| self.claim(spot, line, Some(spot.0) == nearest))
            {
                unused.retain(|spot| Some(spot.0) == nearest);
                line = end;
                continue;
            }
            let places = 0..self.document[line].len().min(MAX_COUNTS_IN_HEADER);
            unused.retain(|spot| Some(spot.0) == nearest && spot.0 + 1 == line);
            unused.splice(
                0..0,
                places
                    .filter(|&place| self.only.is_none_or(|only| only == place))
                    .map(|place| (line, place)),
            );
            self.structure.headers.push(line);
            line += 1;
        }
        self
    }

    /// The stretches that begin at each of `starts`.
    fn records(&self, starts: &[usize]) -> Items {
        Items::Records(
            starts
                .iter()
                .zip(starts.iter().skip(1).chain([&self.end]))
                .map(|(&start, &end)| start..end)
                .collect(),
        )
    }

    /// Adds the test cases that the first line counts, if each has the same shape of headers.
    fn with_counted_cases(mut self) -> Option<Self> {
        let (cases, headers) =
            (self.value((0, 0)).filter(|_| self.document[0].len() == 1)?, &self.structure.headers);
        let each = headers.len().checked_div(cases).filter(|each| {
            (1..=MAX_HEADERS_IN_CASE).contains(each) && each * cases == headers.len()
        })?;
        let starts: Vec<usize> = headers.iter().copied().step_by(each).collect();
        let is_regular =
            starts.iter().all(|&start| self.document[start].len() == self.document[1].len());
        (is_regular && (!self.structure.fixed.is_empty() || (cases > 1 && each > 1)))
            .then_some(())?;
        self.add(Some((0, 0)), cases, vec![self.records(&starts)]);
        self.structure.collections.rotate_right(1);
        Some(self)
    }

    /// Adds test cases that nothing counts: each starts with a line shaped like the first.
    fn with_uncounted_cases(mut self, trust: Trust) -> Self {
        let is_like_first = |line: &usize| self.document[*line].len() == self.document[0].len();
        let mut guesses =
            vec![self.structure.headers.iter().copied().filter(is_like_first).collect::<Vec<_>>()];
        if trust == Trust::Validator {
            guesses.extend([
                (0..self.end).filter(is_like_first).collect(),
                self.structure.headers.clone(),
            ]);
        }
        guesses.retain(|starts| starts.len() >= if trust == Trust::Nothing { 4 } else { 2 });
        let cases: Vec<_> = guesses
            .iter()
            .map(|starts| Collection {
                count: None,
                length: starts.len(),
                items: vec![self.records(starts)],
            })
            .collect();
        self.structure.collections.splice(0..0, cases);
        self
    }

    /// Lines such as `3 a b c`, which start with their own count.
    fn add_counted_lines(&mut self) {
        let counts_itself = |line: usize| {
            self.document[line].len() > 1
                && self.value((line, 0)) == Some(self.document[line].len() - 1)
        };
        let is_pattern = |line: usize| {
            let neighbours =
                [line.wrapping_sub(1), line + 1].into_iter().filter(|&other| other < self.end);
            self.document[line].len() > 4
                || neighbours.into_iter().any(|other| {
                    counts_itself(other) && self.document[other].len() != self.document[line].len()
                })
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
    fn add_uncounted(&mut self, trust: Trust) {
        for line in self.structure.headers.clone() {
            let tokens = &self.document[line];
            match &tokens[..] {
                _ if (0..tokens.len())
                    .any(|place| self.structure.fixed.contains(&(line, place))) => {}
                [only] if only.parse::<i64>().is_err() => {
                    self.add(None, only.chars().count(), vec![Items::Characters(line..line + 1)])
                }
                _ if tokens.len() > 4 || trust == Trust::Validator => self.add(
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
                (0..self.document[earlier].len().min(MAX_COUNTS_IN_HEADER))
                    .map(move |place| (earlier, place))
            });
            let starts_run =
                line == 1 || self.document[line - 1].len() != self.document[line].len();
            for (spot, count) in spots
                .filter(|_| starts_run)
                .filter_map(|spot| Some((spot, self.value(spot)?)))
                .collect::<Vec<_>>()
            {
                let by_rows = (count == self.runs[line]).then(|| rows(line..line + count));
                for items in self.columns(line..line + 1, count).into_iter().chain(by_rows) {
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
    if document.is_empty() {
        return Structure::default();
    }
    let readings = |has_cases| {
        [None, Some(0), Some(1), Some(2)].map(|only| Reader::new(document, only, has_cases).read())
    };
    let unexplained =
        |reader: &Reader| (reader.structure.headers.len(), reader.structure.graphs.is_empty());
    let with_cases =
        readings(true).into_iter().filter_map(Reader::with_counted_cases).min_by_key(unexplained);
    let without = || {
        readings(false)
            .into_iter()
            .min_by_key(unexplained)
            .map(|reader| reader.with_uncounted_cases(trust))
    };
    let Some(mut reader) = with_cases.or_else(without) else { return Structure::default() };
    reader.add_counted_lines();
    if trust > Trust::Nothing {
        reader.add_uncounted(trust);
    }
    if trust == Trust::Validator && document.len() <= MAX_LINES_FOR_ALL_PAIRS {
        reader.add_all_pairs();
    }
    let end_mark = (reader.end..document.len())
        .flat_map(|line| (0..document[line].len()).map(move |place| (line, place)));
    reader.structure.fixed.extend(end_mark);
    reader.structure
}
