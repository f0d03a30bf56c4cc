//! Turns text and Markdown into LaTeX.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::formulas;

/// The extensions of Markdown that the format has.
pub const MARKDOWN_OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_MATH).union(Options::ENABLE_STRIKETHROUGH);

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
            _ => match formulas::command_for(character) {
                Some(command) => latex += &format!("\\({command}\\)"),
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
    /// A comment in HTML comes line by line.
    is_in_comment: bool,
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
            Event::InlineMath(formula) => format!("${}$", formulas::for_latex(&formula)),
            Event::DisplayMath(formula) => format!("\\[{}\\]", formulas::for_latex(&formula)),
            Event::Html(html) | Event::InlineHtml(html) => self.of_html(&html),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\newline\n".to_owned(),
            Event::Rule => "\\medskip\n\n".to_owned(),
            _ => return,
        };
        self.latex += &latex;
    }

    /// HTML is shown as it is written, apart from comments and line breaks.
    fn of_html(&mut self, html: &str) -> String {
        if self.is_in_comment || html.trim_start().starts_with("<!--") {
            self.is_in_comment = !html.contains("-->");
            return html.split_once("-->").map(|(_, rest)| escaped(rest)).unwrap_or_default();
        }
        if html.starts_with("<br") { " ".to_owned() } else { escaped(html) }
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
            Tag::List(Some(first)) => {
                let mut start = "\n\\begin{enumerate}\n".to_owned();
                if *first != 1 {
                    start += &format!("\\setcounter{{enumi}}{{{}}}\n", *first as i64 - 1);
                }
                return (start, "\\end{enumerate}\n\n".to_owned());
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_formulas_stay_formulas() {
        let table = [
            ("50% of a_b & \\input{x}", "50\\% of a\\_b \\& \\textbackslash{}input\\{x\\}"),
            ("$a_1 \\lt b \\ltimes c$", "$a_1 < b \\ltimes c$"),
            ("`--x` **n ≤ 5**", "\\texttt{-{}-x} \\textbf{n \\(\\le\\) 5}"),
            ("$1 ≤ n$", "$1 \\le  n$"),
            ("$$\\begin{align*}a\\end{align*}$$", "\\[\\begin{aligned}a\\end{aligned}\\]"),
            ("<!-- a note\nfor setters\n-->\n\nText", "Text"),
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
