//! A source file, with what is said of each line beneath that line.

use askama::Template;

use super::Piece;
use super::highlight::{self, Stretches};
use crate::model::outcome::class::Source;
use crate::model::source::name_of;
use crate::report::safe;

#[derive(Template)]
#[template(path = "report/html/templates/listing.html")]
pub struct Listing {
    name: String,
    /// What its lines' anchors begin with.
    anchor: String,
    lines: Vec<ListingLine>,
    pub is_open: bool,
}

struct ListingLine {
    stretches: Stretches,
    is_faulty: bool,
    notes: Vec<Piece>,
    /// The number of the passage that another program has too.
    passage: Option<usize>,
}

impl askama::filters::HtmlSafe for Listing {}

impl Listing {
    pub fn all(sources: &[Source], anchor: &str, is_open: bool) -> Vec<Self> {
        let line = |stretches| ListingLine {
            stretches,
            is_faulty: false,
            notes: Vec::new(),
            passage: None,
        };
        let listing = |(index, Source { name, text }): (usize, &Source)| Self {
            name: safe::line(name),
            anchor: format!("{anchor}.{index}"),
            lines: highlight::lines(name, text).into_iter().map(line).collect(),
            is_open,
        };
        sources.iter().enumerate().map(listing).collect()
    }

    #[cfg(feature = "cli")]
    pub fn mark_passage(&mut self, lines: std::ops::RangeInclusive<u32>, number: usize) {
        for (line, _) in self
            .lines
            .iter_mut()
            .zip(1..)
            .filter(|(_, at)| lines.contains(at))
        {
            line.passage.get_or_insert(number);
        }
    }

    /// Puts a note under a line of the file named, or else of the main one, and returns the line's
    /// anchor. Gives the note back if there is no such line.
    pub fn annotate(
        listings: &mut [Self],
        file: Option<&str>,
        line: u32,
        note: Piece,
        is_faulty: bool,
    ) -> Result<String, Box<Piece>> {
        let place = match file.map(safe::line) {
            None => Some(0),
            Some(file) => {
                let is_alike = |one: &Self| name_of(&one.name).eq_ignore_ascii_case(&file);
                let exact = listings.iter().position(|one| one.name == file);
                exact.or_else(|| listings.iter().position(is_alike))
            }
        };
        let Some(listing) = place.and_then(|place| listings.get_mut(place)) else {
            return Err(Box::new(note));
        };
        let Some(found) = listing.lines.get_mut((line as usize).wrapping_sub(1)) else {
            return Err(Box::new(note));
        };
        found.notes.push(note);
        found.is_faulty |= is_faulty;
        listing.is_open = true;
        Ok(format!("{}.L{line}", listing.anchor))
    }
}
