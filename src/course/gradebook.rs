//! The tables of marks that a class gets, which need nothing but its rows.

use std::io::{self, Write};

use super::marking::Marking;
use super::worksheet::{Participant, Worksheet};
use crate::course::report;
use crate::model::messages::Lang;
use crate::model::outcome::class::{Heading, Overview};

pub enum Gradebook<'a> {
    Moodle(&'a Worksheet),
    Canvas,
    Workbook,
    Csv,
}

impl<'a> Gradebook<'a> {
    pub fn all(overview: &Overview, marking: &'a Marking) -> Vec<Self> {
        let mut all = Vec::from_iter(marking.worksheet.as_deref().map(Self::Moodle));
        if overview.rows.iter().any(report::is_in_canvas) {
            all.push(Self::Canvas);
        }
        all.extend([Self::Workbook, Self::Csv]);
        all
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Moodle(worksheet) => worksheet.file_name(),
            Self::Canvas => "canvas.csv",
            Self::Workbook => "grades.xlsx",
            Self::Csv => "grades.csv",
        }
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        heading: &Heading,
        overview: &Overview,
        lang: Lang,
    ) -> io::Result<()> {
        let verdict = |student: usize, participant: &Participant| {
            let team = &overview.rows[student];
            let own = team
                .members
                .iter()
                .find(|row| row.identity.id == participant.number);
            report::gradebook_entry(heading, own.unwrap_or(team), participant.maximum, lang)
        };
        match self {
            Self::Moodle(worksheet) => worksheet.write(out, verdict),
            Self::Canvas => report::canvas_csv(out, heading, overview, lang),
            Self::Workbook => report::grades_xlsx(out, heading, overview, lang),
            Self::Csv => report::grades_csv(out, heading, overview, lang),
        }
    }
}
