//! `course.yaml`: which folders of results make up a term, and how much each counts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::course::copies::folder_of;
use crate::model::error::{Error, Result};
use crate::model::messages::{Message, message};
use crate::model::outcome::decision::{Scale, number};
use crate::spec::parse_yaml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    version: u32,
    title: Option<String>,
    scale: Option<WrittenScale>,
    groups: Vec<WrittenGroup>,
    #[serde(default)]
    same: Vec<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenScale {
    from: Option<f64>,
    to: f64,
    step: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenGroup {
    id: String,
    weight: Option<String>,
    drop_lowest: Option<u32>,
    results: Vec<String>,
}

pub struct Course {
    pub title: Option<String>,
    pub scale: Scale,
    pub groups: Vec<Group>,
    /// Each folder of results, as it is written and where it lies.
    pub folders: Vec<(String, PathBuf)>,
    /// Each list names one person's hand-ins.
    pub same: Vec<Vec<String>>,
}

pub struct Group {
    pub id: String,
    /// All the weights add up to 1.
    pub weight: f64,
    pub drop_lowest: usize,
    /// Its places among the course's folders.
    pub assignments: std::ops::Range<usize>,
}

impl Course {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::unreadable(path, cause))?;
        let label = path.to_string_lossy();
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(Error::spec(label, message!("not-utf8")));
        }
        let home = path.parent().unwrap_or(Path::new(""));
        Self::new(parse_yaml(&text, &label)?, home).map_err(|cause| Error::spec(label, cause))
    }

    fn new(written: Written, home: &Path) -> Result<Self, Message> {
        if written.version != 1 {
            return Err(message!("term-version", version = written.version));
        }
        let scale = written.scale.map_or(
            Scale {
                from: 0.0,
                to: 100.0,
                step: 0.01,
            },
            |scale| Scale {
                from: scale.from.unwrap_or(0.0),
                to: scale.to,
                step: scale.step.unwrap_or(0.01),
            },
        );
        let span = (scale.to - scale.from).abs();
        if !(span < 1e6 && (0.01..=span).contains(&scale.step)) {
            return Err(message!("spec-bad-scale"));
        }
        let (mut groups, mut folders) = (Vec::<Group>::new(), Vec::new());
        let (mut seen, is_alone) = (BTreeSet::new(), written.groups.len() == 1);
        for WrittenGroup {
            id,
            weight,
            drop_lowest,
            results,
        } in written.groups
        {
            let weight = match weight {
                Some(text) => number(text.trim_end_matches('%')),
                None => is_alone.then_some(1.0),
            };
            let weight = weight.ok_or_else(|| message!("term-bad-weight", id = id))?;
            let drop_lowest = drop_lowest.unwrap_or(0) as usize;
            if drop_lowest >= results.len() {
                return Err(message!("term-nothing-left", id = id));
            }
            if groups.iter().any(|group| group.id == id) {
                return Err(message!("term-twice", name = id));
            }
            let start = folders.len();
            for name in results {
                let path = home.join(&name);
                let path = folder_of(&path).unwrap_or(&path).to_owned();
                if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
                    return Err(message!("term-twice", name = name));
                }
                folders.push((name.trim_end_matches('/').to_owned(), path));
            }
            groups.push(Group {
                id,
                weight,
                drop_lowest,
                assignments: start..folders.len(),
            });
        }
        let total: f64 = groups.iter().map(|group| group.weight).sum();
        if total <= 0.0 {
            return Err(message!("term-no-weight"));
        }
        groups.iter_mut().for_each(|group| group.weight /= total);
        Ok(Self {
            title: written.title,
            scale,
            groups,
            folders,
            same: written.same,
        })
    }
}

impl Group {
    /// The places of the assignments that do not count, given a share of the points for each of the course's.
    pub fn dropped(&self, shares: &[f64]) -> Vec<usize> {
        let mut places: Vec<_> = self.assignments.clone().collect();
        places.sort_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        places.truncate(self.drop_lowest);
        places
    }

    pub fn share(&self, shares: &[f64]) -> f64 {
        let dropped = self.dropped(shares);
        let kept = self
            .assignments
            .clone()
            .filter(|place| !dropped.contains(place));
        kept.map(|place| shares[place]).sum::<f64>()
            / (self.assignments.len() - dropped.len()) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn course(groups: &str) -> Result<Course, String> {
        let written =
            parse_yaml(&format!("version: 1\ngroups: [{groups}]"), "course.yaml").unwrap();
        Course::new(written, Path::new("")).map_err(|cause| cause.code)
    }

    #[test]
    fn weights_are_relative_and_the_lowest_is_dropped() {
        let course = course("{id: labs, weight: 2, drop_lowest: 1, results: [a, b, c]}, {id: exam, weight: 6, results: [d]}").unwrap();
        let (labs, shares) = (&course.groups[0], [1.0, 0.25, 0.5, 0.0]);
        assert_eq!(
            (labs.weight, labs.dropped(&shares), labs.share(&shares)),
            (0.25, vec![1], 0.75)
        );
    }

    #[test]
    fn a_course_that_cannot_be_added_up_is_refused() {
        for (groups, code) in [
            ("", "term-no-weight"),
            ("{id: a, weight: -1, results: [a]}", "term-bad-weight"),
            (
                "{id: a, weight: 1, results: [a]}, {id: b, results: [b]}",
                "term-bad-weight",
            ),
            ("{id: a, drop_lowest: 1, results: [a]}", "term-nothing-left"),
            ("{id: a, results: [a, a/]}", "term-twice"),
            ("{id: a, results: [a, a/results.json]}", "term-twice"),
        ] {
            assert_eq!(course(groups).err().as_deref(), Some(code), "{groups}");
        }
    }
}
