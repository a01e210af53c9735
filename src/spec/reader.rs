//! What the validation of every part of a spec shares: its files, and the place of a mistake.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use super::folder::decode;
use super::written::{self, Common, Scalar};
use super::{Check, SpecFolder, values};
use crate::error::{Error, Result};
use crate::launch::Limits;
use crate::messages::{Message, message};

#[derive(Clone)]
pub struct Reader<'a> {
    pub folder: &'a SpecFolder,
    source: &'a str,
    /// The ids that lead to the mapping being read.
    trail: Vec<String>,
    /// Takes in every file that is read.
    hasher: Rc<RefCell<blake3::Hasher>>,
}

impl<'a> Reader<'a> {
    pub fn new(folder: &'a SpecFolder, source: &'a str) -> Self {
        Self {
            folder,
            source,
            trail: Vec::new(),
            hasher: Rc::default(),
        }
    }

    pub fn inside(&self, id: &str) -> Self {
        Self {
            trail: [&self.trail[..], &[id.to_owned()]].concat(),
            ..self.clone()
        }
    }

    pub fn error(&self, key: &str, cause: Message) -> Error {
        let path = [&self.trail[..], &[key.to_owned()]].concat().join(" > ");
        Error::spec(
            format!(
                "{}:{} ({path})",
                self.folder.spec_label(),
                self.line_of(key)
            ),
            cause,
        )
    }

    /// The parser keeps no positions once it succeeds, so follow the ids down the text.
    fn line_of(&self, key: &str) -> usize {
        let lines: Vec<&str> = self.source.lines().collect();
        let find = |from: usize, key: &str, value: Option<&str>| {
            let holds = |line: &&str| {
                let mut pairs = line
                    .split([',', '{', '}', '#'])
                    .filter_map(|pair| pair.split_once(':'));
                pairs.any(|(name, rest)| {
                    name.trim_start_matches([' ', '-']) == key
                        && value.is_none_or(|value| rest.trim().trim_matches(['"', '\'']) == value)
                })
            };
            lines
                .iter()
                .skip(from)
                .position(holds)
                .map(|offset| from + offset)
        };
        let (mut start, mut after) = (0, 0);
        for id in &self.trail {
            start = find(after, "id", Some(id)).unwrap_or(start);
            after = start + 1;
        }
        let next_item = lines.iter().enumerate().skip(after).find(|(_, line)| {
            let indentation = |line: &str| line.len() - line.trim_start().len();
            line.trim_start().starts_with("- ")
                && indentation(line) <= lines.get(start).map_or(0, |own| indentation(own))
        });
        find(start, key, None)
            .filter(|&line| next_item.is_none_or(|(end, _)| line < end))
            .unwrap_or(start)
            + 1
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
        let present: Vec<_> = keys
            .iter()
            .filter(|(_, present)| *present)
            .map(|(key, _)| *key)
            .collect();
        match present[..] {
            [only] => Ok(only),
            [] => Err(self.error(
                "id",
                message!(
                    "spec-needs-one",
                    keys = keys.iter().map(|key| key.0).collect::<Vec<_>>()
                ),
            )),
            [first, second, ..] => Err(self.error(
                second,
                message!("spec-conflict", key = second, other = first),
            )),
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
            self.inside(id).require(
                seen.insert(id),
                "id",
                message!("spec-repeated-id", id = id),
            )?;
        }
        Ok(())
    }

    pub fn bytes(&self, key: &str, name: &str) -> Result<Vec<u8>> {
        let unreadable =
            |cause: std::io::Error| message!("cannot-read", path = name, cause = cause.to_string());
        let bytes = self.blame(key, self.folder.read(name).map_err(unreadable))?;
        self.absorb(name.as_bytes());
        self.absorb(&bytes);
        Ok(bytes)
    }

    pub fn text(&self, key: &str, name: &str) -> Result<String> {
        let text = decode(&self.bytes(key, name)?);
        text.ok_or_else(|| Error::spec(name, message!("not-utf8")))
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
        Ok(Limits {
            cpu: self
                .optional("cpu", &written.cpu, values::duration)?
                .unwrap_or(inherited.cpu),
            memory: self
                .optional("memory", &written.memory, values::memory)?
                .unwrap_or(inherited.memory),
            output: self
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
