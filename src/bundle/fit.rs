//! Fits a bundle to the size limit, while keeping it as readable as it can be.
//!
//! A bundler writes every piece of the file in every [`Style`], and says which module the piece
//! belongs to. Fitting then only has to choose a style for each module. It tightens one module at a
//! time and stops as soon as the file fits. The solution's own file is tightened last, since that
//! is the part that people read.

use std::cmp::Reverse;

use super::style::Style;
use crate::online_judge::Destination;
use crate::text;
use crate::units::show_with_commas;

/// How many of the largest modules a warning names.
const MODULES_NAMED: usize = 5;
/// What a warning says was done to the modules that have at least this style.
const STEP_DESCRIPTIONS: [(Style, &str); 3] = [
    (Style::Uncommented, "comments dropped from"),
    (Style::Unindented, "indentation from"),
    (Style::Minified, "minified"),
];

/// Whose code a module is.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// The solution's own file.
    Solution,
    /// Any header, module or crate that was inlined.
    Library,
}

/// A part of the file that is written in one style throughout: a Rust module or a C header.
struct Module {
    name: String,
    owner: Owner,
    bytes_by_style: [usize; Style::ALL.len()],
}

impl Module {
    fn bytes(&self, style: Style) -> usize {
        self.bytes_by_style[style as usize]
    }
}

/// An unbroken stretch of one module. A module has several if others are nested in it.
struct Piece {
    /// An index into [`Draft::modules`].
    module: usize,
    text_by_style: [Vec<u8>; Style::ALL.len()],
}

/// A file whose styles have yet to be chosen.
#[derive(Default)]
pub struct Draft {
    modules: Vec<Module>,
    /// The pieces in the order of the file.
    pieces: Vec<Piece>,
}

/// A finished file.
pub struct Fitted {
    pub content: Vec<u8>,
    /// Present if the file was too large at first, whether or not it fits in the end.
    pub warning: Option<String>,
    pub styles_of_pieces: Vec<Style>,
}

impl Draft {
    /// Appends a piece of the named module, calling `write` once for each style.
    ///
    /// The caller must see to it that every mixture of styles is the same program.
    pub fn push(&mut self, name: &str, owner: Owner, write: impl FnMut(Style) -> Vec<u8>) {
        let module = self.find_or_add_module(name, owner);
        let text_by_style = Style::ALL.map(write);
        for (bytes, text) in self.modules[module].bytes_by_style.iter_mut().zip(&text_by_style) {
            *bytes += text.len();
        }
        self.pieces.push(Piece { module, text_by_style });
    }

    /// Writes the file in the `preferred` style, or in tighter ones where it would not fit.
    ///
    /// Choosing the styles takes time quadratic in the number of modules.
    pub fn fit(&self, preferred: Style, destination: &Destination) -> Fitted {
        let limit = destination.limit();
        let mut styles = vec![preferred; self.modules.len()];
        let mut warning = None;
        let bytes_before = self.total_bytes(&styles);
        if bytes_before > limit {
            self.tighten(Owner::Library, limit, &mut styles);
            self.tighten(Owner::Solution, limit, &mut styles);
            warning = Some(format!(
                "{} bytes is over the {} that {}\n  largest: {}\n  {}",
                show_with_commas(bytes_before),
                show_with_commas(limit),
                destination.who_allows(),
                self.describe_largest(preferred),
                self.describe_result(bytes_before, destination, &styles),
            ));
        }
        let styles_of_pieces = self.pieces.iter().map(|piece| styles[piece.module]).collect();
        Fitted { content: self.write(&styles), warning, styles_of_pieces }
    }

    /// The size of the file when every module is minified.
    pub fn fewest_bytes(&self) -> usize {
        self.modules.iter().map(|module| module.bytes(Style::Minified)).sum()
    }

    fn find_or_add_module(&mut self, name: &str, owner: Owner) -> usize {
        let known =
            self.modules.iter().position(|module| module.name == name && module.owner == owner);
        if let Some(index) = known {
            return index;
        }
        self.modules.push(Module { name: name.to_owned(), owner, bytes_by_style: [0; _] });
        self.modules.len() - 1
    }

    /// The file's text, given a style for each module.
    fn write(&self, styles: &[Style]) -> Vec<u8> {
        let mut content = Vec::new();
        for piece in &self.pieces {
            content.extend(&piece.text_by_style[styles[piece.module] as usize]);
        }
        content
    }

    /// The file's size, given a style for each module.
    fn total_bytes(&self, styles: &[Style]) -> usize {
        self.modules.iter().zip(styles).map(|(module, &style)| module.bytes(style)).sum()
    }

    /// The indices of the modules, by falling size in this style.
    fn largest_first(&self, style: Style) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.modules.len()).collect();
        order.sort_by_key(|&index| Reverse(self.modules[index].bytes(style)));
        order
    }

    /// Tightens the modules of one owner until the file fits. All of them take one step, the
    /// largest first, before any takes the next.
    fn tighten(&self, owner: Owner, limit: usize, styles: &mut [Style]) {
        for &[looser, tighter] in Style::ALL.array_windows() {
            for index in self.largest_first(looser) {
                if self.modules[index].owner == owner && self.total_bytes(styles) > limit {
                    styles[index] = styles[index].max(tighter);
                }
            }
        }
    }

    /// Lists the largest modules with their sizes.
    fn describe_largest(&self, style: Style) -> String {
        let mut entries = Vec::new();
        for index in self.largest_first(style).into_iter().take(MODULES_NAMED) {
            let module = &self.modules[index];
            let bytes = show_with_commas(module.bytes(style));
            entries.push(format!("{} {bytes}", text::visible(&module.name)));
        }
        entries.join(" · ")
    }

    /// Says what tightening has achieved.
    fn describe_result(
        &self,
        bytes_before: usize,
        destination: &Destination,
        styles: &[Style],
    ) -> String {
        let limit = destination.limit();
        let is_known = destination.known_limit().is_some();
        let advice = if is_known { "remove some code" } else { "check the judge's limit" };
        let bytes_after = self.total_bytes(styles);
        let shown = show_with_commas(bytes_after);
        if bytes_after <= limit {
            format!("cut to {shown} bytes: {}", describe_steps(styles))
        } else if bytes_after < bytes_before {
            format!("still {shown} bytes when minified; {advice}")
        } else {
            advice.to_owned()
        }
    }
}

/// Says how many modules took each step.
fn describe_steps(styles: &[Style]) -> String {
    let mut steps = Vec::new();
    for (step, description) in STEP_DESCRIPTIONS {
        let count = styles.iter().filter(|&&style| style >= step).count();
        if count > 0 {
            steps.push(format!("{description} {}", text::count_of(count, "module")));
        }
    }
    steps.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size in thousands of bytes of one module in each style.
    type Kilobytes = [usize; 4];

    /// A draft of the solution `main` and the libraries `a` and `b`. Each is one line that repeats
    /// the initial of the style that it is written in.
    fn draft_of(sizes: [Kilobytes; 3]) -> Draft {
        let modules = [("main", Owner::Solution), ("a", Owner::Library), ("b", Owner::Library)];
        let mut draft = Draft::default();
        for ((name, owner), kilobytes) in modules.into_iter().zip(sizes) {
            draft.push(name, owner, |style| {
                let mut line = vec![b"RCIM"[style as usize]; kilobytes[style as usize] * 1000 - 1];
                line.push(b'\n');
                line
            });
        }
        draft
    }

    /// The initial of each module's style: Readable, no Comments, no Indentation or Minified.
    fn styles_of(fitted: &Fitted) -> String {
        str::from_utf8(&fitted.content).unwrap().lines().map(|line| &line[..1]).collect()
    }

    #[test]
    fn modules_are_tightened_in_order_and_only_as_far_as_needed() {
        let cases = [
            ("exactly at the limit", [[4, 3, 2, 1], [30, 3, 2, 1], [30, 3, 2, 1]], "RRR"),
            ("the largest library first", [[4, 3, 2, 1], [30, 3, 2, 1], [31, 3, 2, 1]], "RRC"),
            ("a library before the solution", [[60, 3, 2, 1], [4, 3, 2, 1], [1; 4]], "RCR"),
            ("one step for all", [[4, 3, 2, 1], [50, 40, 2, 1], [30, 20, 2, 1]], "RCC"),
            ("the largest at each step", [[4, 3, 2, 1], [50, 30, 2, 1], [45, 40, 2, 1]], "RCI"),
            ("the solution last", [[70, 65, 62, 1], [4, 3, 2, 1], [4, 3, 2, 1]], "IMM"),
            ("nothing is enough", [[90, 80, 70, 63], [4, 3, 2, 1], [4, 3, 2, 1]], "MMM"),
        ];
        for (name, sizes, expected) in cases {
            assert_eq!(
                styles_of(&draft_of(sizes).fit(Style::Readable, &Destination::default())),
                expected,
                "{name}"
            );
        }
    }

    #[test]
    fn no_module_is_looser_than_the_preferred_style() {
        for sizes in [[[4, 3, 2, 1]; 3], [[90, 80, 70, 60]; 3]] {
            assert_eq!(
                styles_of(&draft_of(sizes).fit(Style::Minified, &Destination::default())),
                "MMM"
            );
        }
    }

    #[test]
    fn a_warning_says_what_was_done() {
        let cases = [
            ([[4, 3, 2, 1]; 3], None),
            (
                [[4, 3, 2, 1], [50, 30, 2, 1], [45, 40, 2, 1]],
                Some(
                    "99,000 bytes is over the 64,000 that some judges allow\n  \
                     largest: a 50,000 · b 45,000 · main 4,000\n  \
                     cut to 36,000 bytes: comments dropped from 2 modules, \
                     indentation from 1 module",
                ),
            ),
            (
                [[90, 80, 70, 63], [1; 4], [1; 4]],
                Some(
                    "92,000 bytes is over the 64,000 that some judges allow\n  \
                     largest: main 90,000 · a 1,000 · b 1,000\n  \
                     still 65,000 bytes when minified; check the judge's limit",
                ),
            ),
            (
                [[63; 4], [1; 4], [1; 4]],
                Some(
                    "65,000 bytes is over the 64,000 that some judges allow\n  \
                     largest: main 63,000 · a 1,000 · b 1,000\n  check the judge's limit",
                ),
            ),
        ];
        for (sizes, expected) in cases {
            assert_eq!(
                draft_of(sizes).fit(Style::Readable, &Destination::default()).warning.as_deref(),
                expected
            );
        }
    }
}
