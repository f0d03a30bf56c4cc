//! Writes tokens in any style. The styles other than minifying differ only in the gaps.

use std::ops::Range;

use super::minify::Minifier;
use crate::bundle::rust::syntax::Tokens;
use crate::bundle::style::Style;

pub struct Writer<'a> {
    tokens: &'a Tokens,
    minifier: Minifier<'a>,
}

impl<'a> Writer<'a> {
    pub fn new(tokens: &'a Tokens) -> Self {
        Self { tokens, minifier: Minifier::new(tokens) }
    }

    /// The tokens in `range`, each with the gap before it. The last token of the bundle also has
    /// the gap after it. Adjacent ranges can therefore be joined, whatever their styles.
    pub fn write(&self, range: Range<usize>, style: Style) -> String {
        let mut text = String::new();
        if style == Style::Minified {
            text = self.minifier.minify(range.clone());
        } else {
            for index in range.clone() {
                text += &self.gap_before(index, style);
                text += self.tokens.at(index);
            }
        }
        if range.end == self.tokens.len() {
            text += self.gap_before(range.end, style).trim_end();
            text.push('\n');
        }
        if range.start == 0 { text.trim_start().to_owned() } else { text }
    }

    /// The gap before a token, as this style writes it.
    fn gap_before(&self, index: usize, style: Style) -> String {
        let gap = &self.tokens.text[self.tokens.gap_before(index)];
        if style == Style::Readable {
            return self.without_spare_blank_lines(gap, index);
        }
        let Some((_, last_line)) = gap.rsplit_once('\n') else {
            return if gap.is_empty() { String::new() } else { " ".to_owned() };
        };
        if style != Style::Uncommented {
            return "\n".to_owned();
        }
        let indentation = &last_line[..last_line.len() - last_line.trim_start().len()];
        let keeps_blank_line = gap.contains("\n\n") && !self.is_at_edge_of_block(index);
        if keeps_blank_line { format!("\n\n{indentation}") } else { format!("\n{indentation}") }
    }

    /// The gap before the token `index`, without the blank lines that dropped items leave behind.
    fn without_spare_blank_lines(&self, gap: &str, index: usize) -> String {
        let mut gap = gap.to_owned();
        while gap.contains("\n\n\n") {
            gap = gap.replace("\n\n\n", "\n\n");
        }
        if self.is_at_edge_of_block(index) && gap.trim().is_empty() {
            gap = gap.replace("\n\n", "\n");
        }
        gap
    }

    /// Whether the gap before this token comes directly after a `{` or before a `}`.
    fn is_at_edge_of_block(&self, index: usize) -> bool {
        self.tokens.before(index, 1) == "{" || self.tokens.at(index) == "}"
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::{Spacing, TokenStream, TokenTree};

    use super::*;

    const OPERATORS: &str = ":: -> => == != <= >= && || += -= *= /= %= ^= &= |= << >> .. <-";

    /// The tokens of a text as the compiler sees them.
    fn meaning(text: &str) -> Vec<String> {
        let trees: Vec<TokenTree> = text.parse::<TokenStream>().unwrap().into_iter().collect();
        (0..trees.len()).map(|index| describe(&trees[index], trees.get(index + 1))).collect()
    }

    /// One token or group. A mark is joined with the next if they touch and make an operator.
    fn describe(tree: &TokenTree, next: Option<&TokenTree>) -> String {
        match (tree, next) {
            (TokenTree::Group(group), _) => {
                format!("{:?}{:?}", group.delimiter(), meaning(&group.stream().to_string()))
            }
            (TokenTree::Punct(mark), Some(TokenTree::Punct(next)))
                if mark.spacing() == Spacing::Joint =>
            {
                let pair = format!("{mark}{next}");
                let is_operator = OPERATORS.split(' ').any(|operator| operator == pair);
                if is_operator { pair } else { mark.to_string() }
            }
            _ => tree.to_string(),
        }
    }

    /// A dozen random tokens with random gaps, which may or may not be valid together.
    fn random_text(seed: u64) -> String {
        let words: Vec<&str> =
            "a r b é match r#fn 'a 'x' b'x' 1 1. 1.5 1e3 0x1 \"s\" \"//\" r#\"/*\"# \
            + - * / % ^ ! & | = < > . .. : :: ; , # $ ? @ (x,) [1] {}"
                .split_whitespace()
                .collect();
        let gaps = ["", " ", " ", "\n", "\n\n\n    ", " /* a /* b */\n */ ", " // é\n"];
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut text = String::new();
        for _ in 0..12 {
            text += words[rng.usize(..words.len())];
            text += gaps[rng.usize(..gaps.len())];
        }
        text
    }

    #[test]
    fn each_style_leaves_out_more() {
        let text = "/// Doc.\nfn f() {\n\n    a(); // Why.\n\n\n    b(/* x */1);\n\n}\n// End.\n\n";
        let expected = [
            "/// Doc.\nfn f() {\n    a(); // Why.\n\n    b(/* x */1);\n}\n// End.\n",
            "fn f() {\n    a();\n\n    b( 1);\n}\n",
            "fn f() {\na();\nb( 1);\n}\n",
            "fn f(){a();b(1);}\n",
        ];
        let tokens = Tokens::new(text.to_owned()).unwrap();
        let writer = Writer::new(&tokens);
        assert_eq!(Style::ALL.map(|style| writer.write(tokens.indices(), style)), expected);
    }

    #[test]
    fn every_style_keeps_the_tokens() {
        let mut checked = 0;
        for seed in 0..3000 {
            let text = random_text(seed);
            let Ok(tokens) = Tokens::new(format!("m!{{{text}\n}}")) else { continue };
            if tokens.text.parse::<TokenStream>().is_err() {
                continue;
            }
            // Random pieces may join into a documentation comment, which the writer rightly drops.
            if ["///", "//!", "/**", "/*!"].iter().any(|mark| text.contains(mark)) {
                continue;
            }
            checked += 1;
            for style in Style::ALL {
                let written = Writer::new(&tokens).write(tokens.indices(), style);
                assert_eq!(
                    meaning(&written),
                    meaning(&tokens.text),
                    "seed {seed}, {style:?}: {text}"
                );
            }
        }
        assert!(checked > 1000, "only {checked} texts were Rust");
    }
}
