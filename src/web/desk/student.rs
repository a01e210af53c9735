//! One student's screen, whole or for one exercise, and the page that the student will get.

use askama::Template;

use super::comments::rescaled;
use super::marks::MarkForms;
use super::resubmission::{ChangedFile, changed_files};
use super::view::{View, key, places};
use crate::course::Settled;
use crate::course::decisions::bank::{self, BankComment};
use crate::course::report::Link;
use crate::model::error::Result;
use crate::model::messages::say;
use crate::model::outcome::class::Column;
use crate::model::outcome::decision::Doubt;
use crate::report::html::{Html, Piece, Report, Section, Viewer, doubt};
use crate::report::safe;
use crate::web::exchange::Fields;

#[derive(Template)]
#[template(path = "web/desk/templates/student.html")]
struct StudentPage<'a> {
    view: &'a View<'a>,
    /// Where its forms go.
    action: String,
    report: Report,
    /// The exercises that have criteria and no program, and the criteria of the others.
    rubrics: Vec<Section>,
    criteria: Vec<Html>,
    total: Html,
    members: Vec<MemberForm>,
    /// When the work came, and the extension as its field writes it.
    lateness: Option<(String, String)>,
    note: &'a str,
    /// The label, the key and the address of each way out.
    moves: Vec<(&'static str, char, Option<String>)>,
    position: String,
    /// The name and the address of this student's other pages, and whether each is this one.
    tabs: Vec<(String, String, bool)>,
    same_code: Option<SameCode>,
    changes: Vec<ChangedFile>,
    /// How many decisions were made on earlier work, and could be kept as they are.
    stale: usize,
    /// Each after what its points come to where a maximum has changed.
    comments: Vec<(String, BankComment<'a>)>,
}

struct MemberForm {
    name: String,
    controls: Html,
    decisions: Vec<Piece>,
}

struct SameCode {
    /// Those who get this page's decisions, and the others.
    together: Vec<Link>,
    apart: Vec<Link>,
    /// The label and the address that switch between the two ways.
    switch: (&'static str, String),
}

#[derive(Template)]
#[template(path = "web/desk/templates/preview.html")]
struct PreviewPage<'a> {
    view: &'a View<'a>,
    back: String,
    report: Report,
}

pub fn page(view: &View, query: &Fields) -> Result<String> {
    let (desk, lang) = (view.desk, view.lang);
    let place = places(desk, query.all("student"))?[0];
    let (row, settled) = (&desk.overview.rows[place], desk.student(place)?);
    let mut report = report(view, place, &settled, Viewer::Marker);
    let forms = MarkForms {
        view,
        applied: &settled.student.overrides,
    };
    report
        .sections
        .iter_mut()
        .for_each(|section| forms.fill(section));
    let (rubrics, criteria) = take_rubrics(view, &mut report);
    let (share, summary) = (view.students(), &desk.summaries[place]);
    let at = share.iter().position(|&other| other == place);
    let own = format!("&student={}", key(row));
    let doubted = settled.marked.doubted.iter();
    let comments = bank::all(desk.log()).into_iter();
    let page = StudentPage {
        view,
        action: view.href_in("/decide", &format!("{own}&work={}", summary.version)),
        rubrics,
        criteria,
        total: Html::of(&forms.at(["", "", ""], &say!(lang, "desk-total"), desk.heading.max())),
        members: team(&forms, &settled),
        lateness: desk
            .heading
            .late
            .is_some()
            .then(|| lateness(view, &settled)),
        note: summary.note.as_deref().unwrap_or_default(),
        moves: moves(view, &share, place, view.href_in("/preview", &own)),
        position: at
            .map(|at| format!("{} / {}", at + 1, share.len()))
            .unwrap_or_default(),
        tabs: tabs(view, place),
        same_code: same_code(view, place),
        changes: changes(&settled, &report),
        stale: doubted
            .filter(|one| one.doubt == Some(Doubt::OtherWork))
            .count(),
        comments: comments.map(|one| (rescaled(view, &one), one)).collect(),
        report,
    };
    Ok(without_names(
        view,
        view.page("/student", &page.report.title, &page),
        &settled,
    ))
}

pub fn preview(view: &View, query: &Fields) -> Result<String> {
    let place = places(view.desk, query.all("student"))?[0];
    let settled = view.desk.student(place)?;
    let page = PreviewPage {
        view,
        back: view.link_to(place).href,
        report: report(view, place, &settled, Viewer::Student),
    };
    Ok(without_names(
        view,
        view.page("/preview", &page.report.title, &page),
        &settled,
    ))
}

fn report(view: &View, place: usize, settled: &Settled, reader: Viewer) -> Report {
    let desk = view.desk;
    let lang = if reader == Viewer::Student {
        desk.output_lang
    } else {
        view.lang
    };
    let mut report = Report::of_student(settled.subject(&desk.heading), reader, lang);
    if view.hides_names {
        (report.title, report.subtitle) = (view.link_to(place).name, String::new());
    }
    report
}

fn without_names(view: &View, page: String, settled: &Settled) -> String {
    let student = &settled.student;
    let mut names = vec![&*student.identity.name, &*student.identity.id];
    names.extend(student.members.iter().map(|member| &*member.name));
    view.without_names(page, &names)
}

/// Moves the criteria out of the report, for the side of the screen, and drops what the view's
/// exercise does not need. A rubric with no program needs all the programs.
fn take_rubrics(view: &View, report: &mut Report) -> (Vec<Section>, Vec<Html>) {
    let heading = &view.desk.heading;
    let stands_alone = |id: &str| heading.column(id).is_some_and(Column::is_only_a_rubric);
    let is_marked = |id: &str| view.column().is_none_or(|column| column.id == id);
    let reads_all = view.column().is_none_or(Column::is_only_a_rubric);
    let sections = &mut report.sections;
    sections.retain(|one| is_marked(&one.id) || (reads_all && !stands_alone(&one.id)));
    let rubrics = sections
        .extract_if(.., |one| stands_alone(&one.id))
        .collect();
    let mut criteria = Vec::new();
    for section in sections {
        for mut criterion in section.criteria.drain(..) {
            criterion.name = format!("{} · {}", section.id, criterion.name);
            criteria.extend(is_marked(&section.id).then(|| Html::of(&criterion)));
        }
    }
    (rubrics, criteria)
}

fn changes(settled: &Settled, report: &Report) -> Vec<ChangedFile> {
    let mut files = Vec::new();
    for section in &report.sections {
        if let Some(earlier) = settled.student.earlier_work.get(&section.id) {
            let present = settled.marked.work.get(&section.id);
            files.extend(changed_files(
                earlier,
                present.map_or(&[], |work| &work.sources),
            ));
        }
    }
    files
}

fn tabs(view: &View, place: usize) -> Vec<(String, String, bool)> {
    let (row, columns) = (
        &view.desk.overview.rows[place],
        &view.desk.heading.exercises,
    );
    let ids = columns.iter().map(|column| Some(&*column.id));
    let tab = |id: Option<&str>| {
        let name = id.map_or_else(|| view.label("desk-all-exercises"), str::to_owned);
        (
            name,
            view.link_in(row, id).href,
            id == view.column().map(|one| &*one.id),
        )
    };
    [None].into_iter().chain(ids).map(tab).collect()
}

fn same_code(view: &View, place: usize) -> Option<SameCode> {
    let (desk, exercise) = (view.desk, view.exercise?);
    let mut apart = desk.with_same_code(place, exercise);
    let together = view
        .marks_same_code()
        .map(|exercise| desk.marked_with(place, exercise));
    let together = together.unwrap_or_default();
    apart.retain(|other| !together.contains(other));
    let other_way = View {
        marks_apart: !view.marks_apart,
        ..*view
    };
    let label = if view.marks_apart {
        "desk-mark-together"
    } else {
        "desk-mark-apart"
    };
    (together.len() + apart.len() > 0).then(|| SameCode {
        together: view.links_to(together),
        apart: view.links_to(apart),
        switch: (label, other_way.link_to(place).href),
    })
}

fn team(forms: &MarkForms, settled: &Settled) -> Vec<MemberForm> {
    let (view, mut team) = (forms.view, Vec::new());
    for (number, member) in (1..).zip(&settled.student.members) {
        let name = if view.hides_names || member.name.is_empty() {
            say!(view.lang, "desk-member", number = number)
        } else {
            safe::line(&member.name)
        };
        let own = settled
            .members
            .iter()
            .filter(|(who, _)| who.id == member.id);
        let doubted = own.flat_map(|(_, own)| &own.doubted);
        let doubted = doubted.filter(|one| one.decision.member.is_some());
        let controls = Html::of(&forms.at(["", "", &member.id], &name, view.desk.heading.max()));
        team.push(MemberForm {
            name,
            controls,
            decisions: doubted
                .map(|one| doubt(one, Viewer::Marker, view.lang))
                .collect(),
        });
    }
    team
}

fn lateness(view: &View, settled: &Settled) -> (String, String) {
    let handed_in = match settled.student.identity.handed_in {
        Some(time) => say!(view.lang, "desk-handed-in", time = time.to_string()),
        None => say!(view.lang, "desk-no-time"),
    };
    let extension = settled
        .marked
        .applied
        .iter()
        .find_map(|one| one.decision.due);
    (
        handed_in,
        extension.map(|due| due.to_string()).unwrap_or_default(),
    )
}

fn moves(
    view: &View,
    share: &[usize],
    place: usize,
    preview: String,
) -> Vec<(&'static str, char, Option<String>)> {
    let (before, after) = match share.iter().position(|&other| other == place) {
        Some(at) => (&share[..at], &share[at + 1..]),
        None => (&[][..], share),
    };
    let href = |place: Option<&usize>| place.map(|&place| view.link_to(place).href);
    let to_do = after
        .iter()
        .chain(before)
        .find(|&&other| view.is_to_do(other));
    vec![
        ("page-previous", 'p', href(before.last())),
        ("page-next", 'n', href(after.first())),
        ("desk-next-to-do", 't', href(to_do)),
        ("desk-preview", 's', Some(preview)),
    ]
}
