//! Applies the decisions and writes every output, in one pass over the students.

use std::fs::{self, File};
use std::io::{self, Write};

use rayon::prelude::*;

use super::Slugs;
use super::decisions::import::OVERRIDES;
use super::gradebook::Gradebook;
use super::marking::Marking;
use super::out_folder::{OutFolder, PAGES, SIMILAR, SOURCES, seal};
use super::overview::Tally;
use super::results::{Fault, ResultsFile};
use super::similarity::{self, Corpus};
use super::source_export::SourceExport;
use super::spool::Spool;
use crate::course::report::similar::{MOST_PAGES, pair_page};
use crate::course::report::{self, Feedback};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Heading, Overview};
use crate::report::html;

/// How many students' pages are made side by side, and so held in memory.
const BATCH: usize = 16;

/// A shard needs only what `merge` reads.
pub fn publish_shard(
    out: &OutFolder,
    heading: &Heading,
    spool: &Spool,
    lang: Lang,
) -> Result<Fault> {
    let write = || {
        let mut results = ResultsFile::new(out, heading, lang)?;
        spool
            .students()
            .try_for_each(|student| results.add(&mut student?))?;
        let fault = results.finish(&[])?;
        out.commit().map(|()| fault)
    };
    write().map_err(|cause| Error::unwritable(&out.path(""), cause))
}

pub fn publish(
    out: &OutFolder,
    heading: &Heading,
    spool: &Spool,
    marking: &Marking,
    lang: Lang,
) -> Result<(Overview, Fault)> {
    write_all(out, heading, spool, marking, lang)
        .map_err(|cause| Error::unwritable(&out.path(""), cause))
}

fn write_all(
    out: &OutFolder,
    heading: &Heading,
    spool: &Spool,
    marking: &Marking,
    lang: Lang,
) -> io::Result<(Overview, Fault)> {
    let mut results = ResultsFile::new(out, heading, lang)?;
    let mut feedback = Feedback::new(out.draft_file("feedback.zip")?);
    let mut export = SourceExport::new(&out.draft_folder(SOURCES)?, heading)?;
    let (pages, mut tally) = (out.draft_folder(PAGES)?, Tally::new(lang));
    let worksheet = marking.worksheet.as_ref();
    let mut corpus = Corpus::new(heading);
    let slugs = Slugs::of_class(&spool.identities());
    let prepare = |place: usize| -> io::Result<_> {
        let settled = marking.settle(heading, place, spool.student(place)?);
        let neighbours = [place.checked_sub(1), Some(place + 1)].map(|at| slugs.get(at?).cloned());
        let page = html::for_teacher(settled.subject(heading), neighbours, lang);
        fs::write(pages.join(format!("{}.html", slugs[place])), page)?;
        Ok((
            place,
            html::for_student(settled.subject(heading), lang),
            settled,
        ))
    };
    for batch in Vec::from_iter(0..slugs.len()).chunks(BATCH) {
        let prepared: io::Result<Vec<_>> = batch.par_iter().copied().map(prepare).collect();
        for (place, page, mut settled) in prepared? {
            let (who, slug) = (&settled.student.identity, &slugs[place]);
            let own_row = worksheet.and_then(|sheet| sheet.upload_name(place));
            tally.add(&settled, slug);
            corpus.add(&settled);
            feedback.add(who, &page, slug, own_row)?;
            export.add(who, &settled.marked.work, slug)?;
            results.add(&mut settled.student)?;
        }
    }
    export.finish()?;
    seal(feedback.finish()?)?;
    let mut similar = corpus.pairs(&out.path(""), worksheet.map(|sheet| &**sheet))?;
    similar.retain(|pair| similarity::dismissal(pair, &marking.log).is_none());
    let fault = results.finish(&similar)?;

    let overview = tally.finish(heading, marking, similar);
    write_pairs(out, (heading, &overview), spool, marking, lang)?;
    out.write("index.html", |file| {
        file.write_all(report::index(heading, &overview, lang).as_bytes())
    })?;
    for table in Gradebook::all(&overview, marking) {
        out.write(table.name(), |file| {
            table.write(file, heading, &overview, lang)
        })?;
    }
    out.commit()?;
    // Only ever created: what the teacher writes in it is not ours to replace.
    if let Ok(mut blank) = File::create_new(out.path(OVERRIDES)) {
        writeln!(blank, "\u{feff}{}", say!(lang, "overrides-header")).ok();
    }
    Ok((overview, fault))
}

fn write_pairs(
    out: &OutFolder,
    (heading, overview): (&Heading, &Overview),
    spool: &Spool,
    marking: &Marking,
    lang: Lang,
) -> io::Result<()> {
    let folder = out.draft_folder(SIMILAR)?;
    let student = |place| io::Result::Ok(marking.settle(heading, place, spool.student(place)?));
    let pairs = overview.similar.par_iter().take(MOST_PAGES).enumerate();
    pairs.try_for_each(|(at, pair)| {
        let works = similarity::works(pair, &out.path(""), student)?;
        let page = pair_page(pair, (heading, overview), &works, lang);
        fs::write(folder.join(format!("{}.html", at + 1)), page)
    })
}
