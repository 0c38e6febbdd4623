//! Text in columns, for people to read.

use crate::formats::text::shortened;

/// A name from a file can be of any length, and would pad every other row to it.
const WIDEST_CELL: usize = 120;

/// Lines up `rows` under `header`. A title that starts with `>` aligns its column to the right.
pub fn table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    let mut lines = vec![header.map(|title| title.trim_start_matches('>').to_owned())];
    for row in rows {
        lines.push(row.map(|cell| shortened(&cell, WIDEST_CELL)));
    }
    let mut widths = [0; COLUMNS];
    for line in &lines {
        for (column, cell) in line.iter().enumerate() {
            widths[column] = widths[column].max(cell.chars().count());
        }
    }

    let mut text = String::new();
    for line in &lines {
        let mut cells = Vec::new();
        for (column, cell) in line.iter().enumerate() {
            let width = widths[column];
            if header[column].starts_with('>') {
                cells.push(format!("{cell:>width$}"));
            } else {
                cells.push(format!("{cell:width$}"));
            }
        }
        text += cells.join("  ").trim_end();
        text += "\n";
    }
    text
}

/// One cell of several numbers, which line up from row to row.
pub fn numbers(values: &[f32]) -> String {
    let texts: Vec<String> = values.iter().map(|value| format!("{value:9.4}")).collect();
    texts.join(" ")
}
