//! Lines up text in columns, as a terminal shows it.

use unicode_width::UnicodeWidthStr;

/// How many columns of a terminal `text` takes. Colours take none, and some characters take two.
pub fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
}

/// `text` with spaces after it, so that it takes at least `columns` columns.
pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// Puts spaces before the cells in these `columns`, so that their ends line up, as numbers should.
pub fn align_right(rows: &mut [Vec<String>], columns: &[usize]) {
    for &column in columns {
        let widest = rows.iter().filter_map(|row| row.get(column)).map(|it| width(it)).max();
        for cell in rows.iter_mut().filter_map(|row| row.get_mut(column)) {
            cell.insert_str(0, &" ".repeat(widest.unwrap_or(0) - width(cell)));
        }
    }
}

/// Rows of inert cells, in aligned columns with two spaces before each. Rows may differ in length.
pub fn grid(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (widest, cell) in widths.iter_mut().zip(row) {
            *widest = width(cell).max(*widest);
        }
    }
    let mut lines = Vec::new();
    for row in rows {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(it, width)| pad(it, *width)).collect();
        lines.push(format!("  {}", cells.join("  ")).trim_end().to_owned());
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_whatever_the_colours_and_the_characters() {
        let rows = [vec!["漢字", "1"], vec!["\x1b[1ma\x1b[0m", "2"], vec!["b"]];
        let rows = rows.map(|row| row.into_iter().map(String::from).collect());
        assert_eq!(grid(&rows), "  漢字  1\n  \x1b[1ma\x1b[0m     2\n  b");
    }
}
