//! Boards as text: telling that a program prints one, and drawing one for a report.

use std::collections::{BTreeMap, HashSet};

const MAX_SIGNS: usize = 6;
const MAX_LINES_READ: usize = 60;
/// The most rows and columns that a sketch shows.
const MAX_SIDE: i64 = 60;

/// Whether `size` long lines in a row, apart from their numbers, are written with a handful of signs.
pub fn shows_grid(text: &str, size: usize) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let rows: Vec<_> = lines.take(MAX_LINES_READ).collect();
    rows.windows(size.max(1)).any(|window| {
        let cells = window.iter().flat_map(|row| without_number(row).chars());
        let signs: HashSet<_> = cells.filter(|sign| !sign.is_whitespace()).collect();
        // An empty top and bottom row may be printed short.
        let long = window.iter().filter(|row| row.chars().count() >= size);
        signs.len() <= MAX_SIGNS && long.count() + 2 >= size
    })
}

fn without_number(row: &str) -> &str {
    match row.split_once([' ', ':', '|']) {
        Some((number, cells)) if number.len() <= 2 && number.parse::<u8>().is_ok() => cells,
        _ => row,
    }
}

/// Draws a sign at each row and column.
pub fn sketch(signs: &BTreeMap<(i64, i64), char>) -> String {
    let top = signs.keys().map(|&(row, _)| row).min().unwrap_or(0);
    let left = signs.keys().map(|&(_, column)| column).min().unwrap_or(0);
    let mut drawing = String::new();
    for row in top..top.saturating_add(MAX_SIDE) {
        let mut line = String::new();
        for column in left..left.saturating_add(MAX_SIDE) {
            line.extend([signs.get(&(row, column)).unwrap_or(&' '), &' ']);
        }
        drawing += line.trim_end();
        drawing.push('\n');
    }
    drawing.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_told_from_prose() {
        assert!(shows_grid(
            "Plateau :\n1 # . #\n2 . X .\n3 # . #\nCoup ?",
            3
        ));
        assert!(!shows_grid(
            "Bienvenue !\nDonnez une ligne\npuis une colonne",
            3
        ));
        assert!(!shows_grid("#.#\n#.#", 3));
    }

    #[test]
    fn a_sketch_starts_at_its_first_row_and_column() {
        let signs = BTreeMap::from([((-1, 8), '#'), ((0, 7), '@'), ((0, 9), '.')]);
        assert_eq!(sketch(&signs), "  #\n@   .");
    }
}
