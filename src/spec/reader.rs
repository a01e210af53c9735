//! What the validation of every part of a spec shares: its files, and the place of a mistake.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::written::{self, Common, Scalar};
use super::yaml::{Node, PathStep};
use super::{Check, SpecFolder, values};
use crate::model::error::{Error, Result};
use crate::model::launch::Limits;
use crate::model::messages::{Message, message};
use crate::text::decode;

#[derive(Clone)]
pub struct SpecReader<'a> {
    pub folder: &'a SpecFolder,
    document: &'a Node,
    /// The way to the mapping being read.
    trail: Vec<PathStep>,
    /// A table of cases may name one file many times.
    files_read: Rc<RefCell<BTreeMap<String, Arc<[u8]>>>>,
    /// Takes in every file that is read.
    hasher: Rc<RefCell<blake3::Hasher>>,
}

impl<'a> SpecReader<'a> {
    pub fn new(folder: &'a SpecFolder, document: &'a Node) -> Self {
        Self {
            folder,
            document,
            trail: Vec::new(),
            files_read: Rc::default(),
            hasher: Rc::default(),
        }
    }

    fn after(&self, step: PathStep) -> Self {
        let mut inner = self.clone();
        inner.trail.push(step);
        inner
    }

    /// For the exercise or the check with this id.
    pub fn inside(&self, id: &str) -> Self {
        let id = id.to_owned();
        self.after(PathStep::Id { id, repeat: 0 })
    }

    /// For the mapping under this key.
    pub fn under(&self, key: &str) -> Self {
        self.after(PathStep::Key(key.to_owned()))
    }

    /// For an item that has no id, in the list under this key.
    pub fn item(&self, key: &str, index: usize) -> Self {
        self.under(key).after(PathStep::Item(index))
    }

    pub fn error(&self, key: &str, cause: Message) -> Error {
        let steps = self.under(key).trail;
        let name = |step: &PathStep| match step {
            PathStep::Id { id: name, .. } | PathStep::Key(name) => name.clone(),
            PathStep::Item(index) => (index + 1).to_string(),
        };
        let path = steps.iter().map(name).collect::<Vec<_>>().join(" > ");
        let line = self.document.line_of(&steps);
        Error::spec(
            format!("{}:{line} ({path})", self.folder.spec_label()),
            cause,
        )
    }

    /// The text under one of the spec's top-level keys.
    pub fn top_level(&self, key: &str) -> Option<&'a str> {
        self.document.get(key)?.text()
    }

    /// Whether the mapping being read has this key, even with no value.
    pub fn has_key(&self, key: &str) -> bool {
        self.document.has_key(&self.trail, key)
    }

    pub fn require(&self, condition: bool, key: &str, otherwise: Message) -> Result<()> {
        if condition {
            Ok(())
        } else {
            Err(self.error(key, otherwise))
        }
    }

    pub fn blame<T>(&self, key: &str, parsed: Result<T, Message>) -> Result<T> {
        parsed.map_err(|cause| self.error(key, cause))
    }

    pub fn optional<T>(
        &self,
        key: &str,
        value: &Option<Scalar>,
        parse: fn(&str) -> Result<T, Message>,
    ) -> Result<Option<T>> {
        self.blame(key, value.as_deref().map(parse).transpose())
    }

    /// The one key of `keys` that is present.
    pub fn one_of(&self, keys: &[(&'static str, bool)]) -> Result<&'static str> {
        Ok(self.only_one(keys, |&key| key)?.0)
    }

    /// The one choice whose key is present. `key_of` gives a choice's key, and whether it is.
    pub fn only_one<'c, T>(
        &self,
        choices: &'c [T],
        key_of: impl Fn(&T) -> (&'static str, bool),
    ) -> Result<&'c T> {
        let present: Vec<_> = choices.iter().filter(|choice| key_of(choice).1).collect();
        match present[..] {
            [only] => Ok(only),
            [] => {
                let keys: Vec<_> = choices.iter().map(|choice| key_of(choice).0).collect();
                Err(self.error("id", message!("spec-needs-one", keys = keys)))
            }
            [first, second, ..] => {
                let (key, other) = (key_of(second).0, key_of(first).0);
                Err(self.error(key, message!("spec-conflict", key = key, other = other)))
            }
        }
    }

    /// Refuses the keys that would have no effect beside `other`.
    pub fn exclude(&self, other: &str, keys: &[(&str, bool)]) -> Result<()> {
        let conflict = |key| self.error(key, message!("spec-conflict", key = key, other = other));
        keys.iter()
            .find(|(_, present)| *present)
            .map_or(Ok(()), |(key, _)| Err(conflict(key)))
    }

    pub fn distinct_ids<'b>(&self, ids: impl Iterator<Item = &'b str>) -> Result<()> {
        let mut seen = HashSet::new();
        for id in ids {
            let is_plain = id.starts_with(char::is_alphanumeric)
                && id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
            self.inside(id).require(
                is_plain && id.len() <= 80,
                "id",
                message!("spec-bad-id", id = id),
            )?;
            if !seen.insert(id) {
                let cause = message!("spec-repeated-id", id = id);
                let id = id.to_owned();
                return Err(self
                    .after(PathStep::Id { id, repeat: 1 })
                    .error("id", cause));
            }
        }
        Ok(())
    }

    pub fn bytes(&self, key: &str, name: &str) -> Result<Arc<[u8]>> {
        let unreadable =
            |cause: std::io::Error| message!("cannot-read", path = name, cause = cause.to_string());
        let known = self.files_read.borrow().get(name).cloned();
        let bytes = match known {
            Some(bytes) => bytes,
            None => self
                .blame(key, self.folder.read(name).map_err(unreadable))?
                .into(),
        };
        self.files_read
            .borrow_mut()
            .insert(name.to_owned(), bytes.clone());
        self.absorb(name.as_bytes());
        self.absorb(&bytes);
        Ok(bytes)
    }

    pub fn text(&self, key: &str, name: &str) -> Result<String> {
        let text = decode::text(&self.bytes(key, name)?);
        text.ok_or_else(|| self.error(key, message!("spec-file-not-utf8", name = name)))
    }

    /// The names of all the files that were read.
    pub fn files_read(&self) -> BTreeSet<String> {
        self.files_read.borrow().keys().cloned().collect()
    }

    pub fn absorb(&self, bytes: &[u8]) {
        self.hasher
            .borrow_mut()
            .update(&bytes.len().to_le_bytes())
            .update(bytes);
    }

    /// The hash of all that was read since the last call.
    pub fn take_fingerprint(&self) -> blake3::Hash {
        self.hasher.take().finalize()
    }

    pub fn check(&self, written: Common) -> Result<Check> {
        let cap = self.optional("cap", written.cap, values::share)?;
        let weight = self.optional("weight", written.weight, values::points)?;
        Ok(Check {
            id: written.id.0.clone(),
            title: written.title.clone(),
            weight: weight.unwrap_or(if cap.is_some() { 0.0 } else { 1.0 }),
            cap,
            all_or_nothing: false,
            hint: written.hint.clone(),
            visibility: self
                .optional("hidden", written.hidden, values::visibility)?
                .unwrap_or_default(),
        })
    }

    pub fn limits(&self, written: &Option<written::Limits>, inherited: Limits) -> Result<Limits> {
        let Some(written) = written else {
            return Ok(inherited);
        };
        let reader = self.under("limits");
        Ok(Limits {
            cpu: reader
                .optional("cpu", &written.cpu, values::duration)?
                .unwrap_or(inherited.cpu),
            memory: reader
                .optional("memory", &written.memory, values::memory)?
                .unwrap_or(inherited.memory),
            output: reader
                .optional("output", &written.output, values::output)?
                .unwrap_or(inherited.output),
        })
    }

    /// A name that stays inside the folder where it is created.
    pub fn inner_name(&self, key: &str, name: &str) -> Result<String> {
        let is_inner =
            name.split('/').all(|part| !matches!(part, "" | "." | "..")) && !name.contains('\0');
        self.require(is_inner, key, message!("spec-bad-file-name", name = name))
            .map(|()| name.to_owned())
    }
}
