//! `canvas.csv`: the marks, as Canvas's gradebook imports them.

use std::io::{self, Write};

use super::spreadsheet_text;
use crate::model::messages::Lang;
use crate::model::outcome::class::{Heading, Overview, Platform, Row};

/// An anonymous download gives no id that the gradebook knows.
pub fn is_in_canvas(row: &Row) -> bool {
    row.identity.platform == Some(Platform::Canvas) && row.identity.name != "anon"
}

/// Canvas reads its headers in English, and a dot in every language.
pub fn canvas_csv(
    out: &mut dyn Write,
    heading: &Heading,
    overview: &Overview,
    lang: Lang,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let title = spreadsheet_text(heading.title.get(lang));
    writer.write_record(["Student", "ID", "Section", &title])?;
    let max = heading.scale.map_or(heading.max(), |scale| scale.highest());
    writer.write_record(["Points Possible", "", "", &Lang::En.points(max)])?;
    for row in overview.rows.iter().filter(|row| is_in_canvas(row)) {
        // An empty cell would erase the mark that Canvas has, so a review gets no row.
        if let Some(grade) = row.grade.or(row.total.points()) {
            let name = spreadsheet_text(&row.identity.name);
            writer.write_record([&name, &row.identity.id, "", &Lang::En.points(grade)])?;
        }
    }
    writer.flush()
}
