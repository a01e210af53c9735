//! All that people bring to a class's results: the worksheet, and the log of their decisions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::decisions::import::{Class, Importer, OVERRIDES};
use super::decisions::store::{self, Store};
use super::decisions::{Action, Log, settle, standing};
use super::merge::Results;
use super::overrides::{OverridesFile, People};
use super::worksheet::Worksheet;
use crate::model::error::Result;
use crate::model::messages::Message;
use crate::model::outcome::class::{Heading, Identity, Member, Student};
use crate::model::outcome::decision::{Decision, LoggedDecision, Marked};
use crate::report::html::Subject;

#[derive(Clone)]
pub struct Marking {
    /// The file in which the teacher is told to write overrides.
    pub overrides_path: PathBuf,
    pub worksheet: Option<Arc<Worksheet>>,
    pub log: Log,
    /// What this command has done that the teacher may not have meant.
    pub notices: Vec<Message>,
    /// The ids of the imported rows that it has withdrawn.
    pub withdrawn: Vec<String>,
    store: Store,
    folder: PathBuf,
}

/// A student with all that is decided applied.
pub struct Settled {
    pub student: Student,
    pub marked: Marked,
    /// The members of a team who have a decision of their own.
    pub members: Vec<(Identity, Marked)>,
}

impl Settled {
    pub fn subject<'a>(&'a self, heading: &'a Heading) -> Subject<'a> {
        Subject {
            heading,
            student: &self.student,
            marked: &self.marked,
            members: &self.members,
        }
    }
}

impl Marking {
    pub(super) fn new(
        folder: &Path,
        store: Store,
        worksheet: Option<&Path>,
        heading: &Heading,
        class: &[&Identity],
    ) -> Result<Self> {
        let worksheet = worksheet.map(|path| Worksheet::read(path, heading, class));
        Ok(Self {
            overrides_path: folder.join(OVERRIDES),
            worksheet: worksheet.transpose()?.map(Arc::new),
            log: store.log(),
            notices: Vec::new(),
            withdrawn: Vec::new(),
            store,
            folder: folder.to_owned(),
        })
    }

    /// That of a finished folder, with its own worksheet and overrides. It writes nothing.
    pub fn open(folder: &Path, results: &Results) -> Result<Self> {
        let (heading, class) = (&results.heading, results.students.identities());
        let own = |name| Some(folder.join(name)).filter(|path| path.exists());
        let store = Store::open(folder, Some(results))?;
        let mut marking = Self::new(
            folder,
            store,
            Worksheet::kept_in(folder).as_deref(),
            heading,
            &class,
        )?;
        let files = marking.read_overrides(own(OVERRIDES).as_slice(), &class)?;
        marking.import(&files, &Class::new(heading, Some(&results.students)), None)?;
        Ok(marking)
    }

    pub(super) fn read_overrides(
        &self,
        paths: &[PathBuf],
        class: &[&Identity],
    ) -> Result<Vec<OverridesFile>> {
        let people = People::new(class, self.worksheet.as_deref());
        paths
            .iter()
            .map(|path| OverridesFile::read(path, &people))
            .collect()
    }

    pub(super) fn import(
        &mut self,
        files: &[OverridesFile],
        present: &Class,
        earlier: Option<&Class>,
    ) -> Result<()> {
        for file in files {
            let mut importer = Importer {
                log: &mut self.log,
                bookmarks: &mut self.store.bookmarks,
                folder: &self.folder,
                present,
                earlier,
            };
            let added = importer.read(file)?;
            let withdrawn = added.iter().filter_map(|action| action.undoes.clone());
            self.withdrawn.extend(withdrawn);
            self.store.add_imported(added);
        }
        Ok(())
    }

    pub(super) fn into_store(self) -> Store {
        self.store
    }

    /// Puts on the disk what was imported, migrated or merged.
    pub(super) fn commit(&mut self) -> Result<()> {
        self.store.commit(&self.folder)
    }

    /// Appends to the file of this name, and returns its path.
    pub(super) fn save(&mut self, name: &str, actions: Vec<Action>) -> Result<PathBuf> {
        // The actions may replace rows that are not on the disk yet.
        self.commit()?;
        let file = store::save(&self.folder, name, &actions)?;
        actions.into_iter().for_each(|action| self.log.add(action));
        Ok(file)
    }

    /// `place` is the student's in the class.
    pub fn settle(&self, heading: &Heading, place: usize, mut student: Student) -> Settled {
        let rows: Vec<_> = self
            .worksheet
            .iter()
            .flat_map(|sheet| sheet.participants_of(place))
            .collect();
        if let Some(worksheet) = &self.worksheet {
            worksheet.describe(place, &mut student.identity);
        }
        let logged = standing(&self.log, heading, &student);
        let marked = settle(&student, heading, &logged, None);
        let decisions = |logged: &[LoggedDecision]| -> Vec<Decision> {
            logged.iter().map(|one| one.decision.clone()).collect()
        };
        student.mark = marked.final_mark();
        student.overrides = decisions(&marked.applied);
        student.members.clear();
        let mut members = Vec::new();
        for row in rows.into_iter().filter(|row| row.is_member) {
            let (id, name) = (row.number.clone(), row.name.clone());
            let mut mark = student.mark;
            if logged
                .iter()
                .any(|one| one.decision.member.as_ref() == Some(&id))
            {
                let own = settle(&student, heading, &logged, Some(&id));
                let applied = decisions(&own.applied).into_iter();
                student
                    .overrides
                    .extend(applied.filter(|one| one.member.is_some()));
                mark = own.final_mark();
                let who = Identity {
                    id: id.clone(),
                    name: name.clone(),
                    ..Identity::default()
                };
                members.push((who, own));
            }
            student.members.push(Member {
                id,
                name,
                account: row.account.clone(),
                mark,
            });
        }
        Settled {
            student,
            marked,
            members,
        }
    }
}
