//! Turns text and Markdown into LaTeX.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// The extensions of Markdown that the format has.
pub const MARKDOWN_OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_MATH).union(Options::ENABLE_STRIKETHROUGH);

/// Signs that statements often have, and that the usual fonts for text lack.
const SIGNS: [(char, &str); 12] = [
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('−', "-"),
    ('×', "\\times"),
    ('·', "\\cdot"),
    ('→', "\\rightarrow"),
    ('←', "\\leftarrow"),
    ('∞', "\\infty"),
    ('∈', "\\in"),
    ('⊕', "\\oplus"),
    ('π', "\\pi"),
];

/// LaTeX that shows just `text`.
pub fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', character]),
            '\\' => latex += "\\textbackslash{}",
            '^' => latex += "\\textasciicircum{}",
            '~' => latex += "\\textasciitilde{}",
            // Brackets could be taken for the option of a command, and two dashes for a long one.
            '[' | ']' => latex.extend(['{', character, '}']),
            '-' if latex.ends_with('-') => latex += "{}-",
            _ => match SIGNS.iter().find(|(sign, _)| *sign == character) {
                Some((_, command)) => latex += &format!("\\({command}\\)"),
                None => latex.push(character),
            },
        }
    }
    latex
}

/// Converts Markdown whose images have legal names.
pub fn of_markdown(markdown: &str) -> String {
    let mut writer = Writer::default();
    for event in Parser::new_ext(markdown, MARKDOWN_OPTIONS) {
        writer.add(event);
    }
    writer.latex
}

#[derive(Default)]
struct Writer {
    latex: String,
    /// What ends each element that is open.
    endings: Vec<String>,
    is_in_code: bool,
    /// An image's description is not shown.
    is_in_image: bool,
    is_first_cell: bool,
}

impl Writer {
    fn add(&mut self, event: Event) {
        let latex = match event {
            Event::End(TagEnd::Image) => {
                self.is_in_image = false;
                return;
            }
            _ if self.is_in_image => return,
            Event::Start(Tag::Image { dest_url, .. }) => {
                self.is_in_image = true;
                format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}")
            }
            Event::Start(tag) => {
                let (start, end) = self.brackets(&tag);
                self.endings.push(end);
                start
            }
            Event::End(_) => {
                self.is_in_code = false;
                self.endings.pop().unwrap_or_default()
            }
            Event::Text(code) if self.is_in_code => {
                code.replace("\\end{verbatim}", "\\end {verbatim}")
            }
            Event::Text(text) => escaped(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(formula) => format!("${}$", without_mathjax(&formula)),
            Event::DisplayMath(formula) => format!("\\[{}\\]", without_mathjax(&formula)),
            Event::Html(html) | Event::InlineHtml(html) => of_html(&html),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\newline\n".to_owned(),
            Event::Rule => "\\medskip\n\n".to_owned(),
            _ => return,
        };
        self.latex += &latex;
    }

    /// What goes before and after the content of an element.
    fn brackets(&mut self, tag: &Tag) -> (String, String) {
        let (start, end) = match tag {
            Tag::Paragraph | Tag::HtmlBlock => ("", "\n\n"),
            Tag::Heading { level, .. } if *level <= HeadingLevel::H2 => ("\\section*{", "}\n\n"),
            Tag::Heading { .. } => ("\\subsection*{", "}\n\n"),
            Tag::BlockQuote(_) => ("\\begin{quote}\n", "\\end{quote}\n\n"),
            Tag::CodeBlock(_) => {
                self.is_in_code = true;
                ("\\begin{verbatim}\n", "\\end{verbatim}\n\n")
            }
            Tag::List(None) => ("\n\\begin{itemize}\n", "\\end{itemize}\n\n"),
            Tag::List(Some(_)) => ("\n\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
            Tag::Item => ("\\item ", "\n"),
            Tag::Emphasis => ("\\emph{", "}"),
            Tag::Strong => ("\\textbf{", "}"),
            Tag::Strikethrough => ("\\sout{", "}"),
            Tag::Link { dest_url, .. } => {
                return (String::new(), format!(" (\\texttt{{{}}})", escaped(dest_url)));
            }
            Tag::Table(alignments) => {
                let columns: String = alignments.iter().map(|&it| column(it)).collect();
                let start = format!("\\begin{{tabular}}{{|{columns}}}\n\\hline\n");
                return (start, "\\end{tabular}\n\n".to_owned());
            }
            Tag::TableHead | Tag::TableRow => {
                self.is_first_cell = true;
                ("", " \\\\ \\hline\n")
            }
            Tag::TableCell => {
                (if std::mem::take(&mut self.is_first_cell) { "" } else { " & " }, "")
            }
            _ => ("", ""),
        };
        (start.to_owned(), end.to_owned())
    }
}

fn column(alignment: Alignment) -> &'static str {
    match alignment {
        Alignment::Center => "c|",
        Alignment::Right => "r|",
        Alignment::Left | Alignment::None => "l|",
    }
}

/// HTML is shown as it is written, apart from comments and line breaks.
fn of_html(html: &str) -> String {
    if html.starts_with("<!--") {
        String::new()
    } else if html.starts_with("<br") {
        " ".to_owned()
    } else {
        escaped(html)
    }
}

/// Replaces the commands that MathJax has and LaTeX lacks.
fn without_mathjax(formula: &str) -> String {
    let mut latex = String::new();
    for (position, piece) in formula.split('\\').enumerate() {
        let length = piece.bytes().take_while(u8::is_ascii_alphabetic).count();
        match piece.split_at(length) {
            _ if position == 0 => latex += piece,
            ("lt", rest) => latex.extend(["<", rest]),
            ("gt", rest) => latex.extend([">", rest]),
            _ => latex.extend(["\\", piece]),
        }
    }
    latex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_formulas_stay_formulas() {
        let table = [
            ("50% of a_b & \\input{x}", "50\\% of a\\_b \\& \\textbackslash{}input\\{x\\}"),
            ("$a_1 \\lt b \\ltimes c$", "$a_1 < b \\ltimes c$"),
            ("`--x` **n ≤ 5**", "\\texttt{-{}-x} \\textbf{n \\(\\le\\) 5}"),
            ("## Input", "\\section*{Input}"),
            ("- [a]", "\\begin{itemize}\n\\item {[}a{]}\n\\end{itemize}"),
            ("```\n\\end{verbatim}\n```", "\\begin{verbatim}\n\\end {verbatim}\n\\end{verbatim}"),
            ("![a *b*](c.png)", "\\includegraphics[width=0.6\\textwidth]{c.png}"),
        ];
        for (markdown, latex) in table {
            assert_eq!(of_markdown(markdown).trim(), latex);
        }
    }
}
