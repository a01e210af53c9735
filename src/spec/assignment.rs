//! Validates the top level of a spec.

use std::path::Path;

use super::reader::SpecReader;
use super::{Archive, Assignment, FILE_NAME, Folders, SpecFolder, VERSION};
use super::{exercise, hidden_tests, policy, statement, values, written, yaml};
use crate::model::error::Result;
use crate::model::messages::{Text, message};

impl Assignment {
    /// `name` is a bundled assignment, or the path of a spec or of its folder.
    pub fn load(name: &Path) -> Result<Self> {
        Self::read(SpecFolder::find(name)?)
    }

    pub fn read(folder: SpecFolder) -> Result<Self> {
        let source = folder.spec_text()?;
        let mut assignment = Self::draft(folder, &source)?;
        if let SpecFolder::Bundled(name) = &assignment.folder
            && Path::new(name).join(FILE_NAME).is_file()
        {
            let warning = message!("bundled-hides-folder", name = name);
            assignment.warnings.push(crate::Error::call(warning));
        }
        let reader = SpecReader::new(&assignment.folder, &assignment.document);
        for exercise in &assignment.exercises {
            let checks = exercise.checks();
            // With neither points nor checks, an exercise only has to be there and to build.
            let is_sound = checks.iter().any(|check| check.weight > 0.0)
                || (checks.is_empty() && exercise.points == 0.0);
            reader.inside(&exercise.id).require(
                is_sound,
                "scenarios",
                message!("spec-nothing-to-earn"),
            )?;
        }
        Ok(assignment)
    }

    /// A spec that is still being written, whose exercises may have nothing to earn yet.
    pub fn draft(folder: SpecFolder, source: &str) -> Result<Self> {
        let document = yaml::parse(source, &folder.spec_label())?;
        let reader = SpecReader::new(&folder, &document);
        // A later format may have keys that we do not know; its version is then the better complaint.
        if let Some(version) = document.get("version") {
            let cause = message!("spec-version", supported = VERSION);
            reader.require(version.text() == Some(VERSION), "version", cause)?;
        }
        let written: written::Assignment = document.read(&folder.spec_label())?;
        reader.require(
            !written.exercises.is_empty(),
            "exercises",
            message!("spec-empty-list"),
        )?;
        reader.distinct_ids(written.exercises.iter().map(|exercise| &*exercise.id))?;
        for exercise in &written.exercises {
            // First, since a mistake is placed by its scenario's id.
            let scenarios = exercise.scenarios.iter().flatten();
            let checks = scenarios.filter(|scenario| scenario.checks.is_none());
            let ids = checks.map(|scenario| &*scenario.id);
            reader.inside(&exercise.id).distinct_ids(ids)?;
        }
        let exercises = written
            .exercises
            .iter()
            .filter(|exercise| !policy::stands_alone(exercise))
            .map(|exercise| exercise::lower(&reader, exercise, &written));
        let mut exercises = exercises.collect::<Result<Vec<_>>>()?;
        hidden_tests::separate(&reader, &mut exercises)?;
        let rubrics = policy::rubrics(&reader, &written, &mut exercises)?;
        let late = written
            .late
            .as_ref()
            .map(|late| policy::late(&reader.under("late"), late));
        let scale = written
            .scale
            .as_ref()
            .map(|scale| policy::scale(&reader.under("scale"), scale));
        let announced_points = reader.optional("points", &written.points, values::points)?;
        let text = |value: &Option<written::Scalar>| value.as_deref().map(str::to_owned);
        let mut archive = None;
        if let Some(written) = &written.archive {
            let reader = reader.under("archive");
            reader.blame("name", values::archive_name(&written.name))?;
            if let Some(folder) = &written.folder {
                reader.inner_name("folder", folder)?;
            }
            archive = Some(Archive {
                name: written.name.0.clone(),
                folder: text(&written.folder),
            });
        }
        let folders = Folders {
            reference: text(&written.reference),
            alternatives: text(&written.alternatives),
            wrong: text(&written.wrong),
            starter: text(&written.starter),
        };
        let id = written
            .id
            .as_ref()
            .map_or_else(|| folder.name(), |id| id.0.clone());
        let title = written
            .title
            .clone()
            .unwrap_or_else(|| Text::Single(id.clone()));
        let statement = written.statement.as_ref();
        let statement = statement.map(|paths| statement::lower(&reader, paths));
        Ok(Self {
            id,
            title,
            statement: statement.transpose()?,
            exercises,
            rubrics,
            late: late.transpose()?,
            scale: scale.transpose()?,
            announced_points,
            explain: written.explain.unwrap_or_default(),
            has_title: written.title.is_some(),
            folders,
            archive,
            warnings: Vec::new(),
            files_read: reader.files_read(),
            folder,
            document,
            written,
        })
    }
}
