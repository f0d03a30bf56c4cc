//! The table of grades as a file that spreadsheets open.

use super::words::{STUDENT_HEADING, TOTAL_HEADING, show_grade};
use crate::grade::Sheet;
use crate::text;

/// Without this, Excel reads the file in the system's old code page.
pub const BYTE_ORDER_MARK: char = '\u{feff}';
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Excel shows a whole number with more digits than this with an exponent.
const MAX_PLAIN_DIGITS: usize = 11;
const MONTHS: &str =
    "january february march april may june july august september october november december";
/// Beside digits, these letters are an exponent or part of a time.
const LETTERS_OF_NUMBERS: [&str; 5] = ["e", "a", "p", "am", "pm"];

/// The sheet as RFC 4180 has it. A cell with no grade is empty.
pub fn render_csv(sheet: &Sheet) -> String {
    let mut heading = vec![STUDENT_HEADING.to_owned()];
    heading.extend(sheet.columns.iter().map(|column| text_field(&column.id)));
    heading.push(TOTAL_HEADING.to_owned());
    let mut csv = format!("{BYTE_ORDER_MARK}{}\r\n", heading.join(","));
    for row in &sheet.rows {
        let mut fields = vec![text_field(&row.student)];
        fields.extend(row.cells.iter().map(|it| it.score().map(show_grade).unwrap_or_default()));
        fields.push(show_grade(row.total()));
        csv += &format!("{}\r\n", fields.join(","));
    }
    csv
}

/// A field that a spreadsheet takes for text. Quotes do not see to that, but an apostrophe does.
fn text_field(name: &str) -> String {
    let mut field = text::visible(name);
    let bare = field.trim().to_lowercase();
    if bare.starts_with(FORMULA_STARTS) || would_be_converted(&bare) {
        field.insert(0, '\'');
    }
    // Where the comma is the decimal sign, Excel splits at semicolons, and pays no heed to quotes.
    for start in FORMULA_STARTS {
        field = field.replace(&format!(";{start}"), &format!(";'{start}"));
    }
    if field.contains([',', ';', '"']) {
        return format!("\"{}\"", field.replace('"', "\"\""));
    }
    field
}

/// Whether Excel would take `name`, which is in lower case, for a value that it shows differently.
fn would_be_converted(name: &str) -> bool {
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        return name.len() > MAX_PLAIN_DIGITS || (name.len() > 1 && name.starts_with('0'));
    }
    if !name.contains(|character: char| character.is_ascii_digit()) {
        return ["true", "false"].contains(&name);
    }
    let pieces = name.split(|character: char| !character.is_alphabetic());
    pieces.filter(|word| !word.is_empty()).all(|word| is_month(word) || is_in_number(word, name))
}

fn is_month(word: &str) -> bool {
    word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word))
}

/// Whether `word` is the letter of a `name` such as `1e5` or `3 pm`.
fn is_in_number(word: &str, name: &str) -> bool {
    let is_joined_time = word != "e" && !name.contains([' ', ':']);
    LETTERS_OF_NUMBERS.contains(&word) && !name.starts_with(word) && !is_joined_time
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_changed_only_where_a_spreadsheet_would_not_show_it() {
        for name in ["ann", "Zoë", "O'Neil", "20231234", "e1234567", "May", "p1", "1a", "a-b"] {
            assert_eq!(text_field(name), name);
        }
        let converted = ["007", "123456789012", "1-2", "1e5", "Sept2", "3 PM", "True", "(12)"];
        for name in ["=1+1", " =A1", "@x", "-ann", "+1"].into_iter().chain(converted) {
            assert_eq!(text_field(name), format!("'{name}"));
        }
        assert_eq!(text_field("Ng, \"Zoë\""), "\"Ng, \"\"Zoë\"\"\"");
        assert_eq!(text_field("a;=1"), "\"a;'=1\"");
        assert_eq!(text_field("\t=a\nb"), "\\t=a\\nb");
    }
}
