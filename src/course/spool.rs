//! Students' results, kept in a temporary file so that memory does not grow with the class.

use std::fmt;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::model::outcome::class::{Identity, Student};

pub struct Spool {
    file: File,
    length: u64,
    /// Who, at what offset, over how many bytes.
    places: Vec<(Identity, u64, u64)>,
}

/// The order of a class.
pub fn sort_key(who: &Identity) -> (String, String) {
    (super::sort_key(&who.name), who.id.clone())
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            file: tempfile::tempfile()?,
            length: 0,
            places: Vec::new(),
        })
    }

    pub fn add(&mut self, student: &Student) -> io::Result<()> {
        let bytes = serde_json::to_vec(student)?;
        self.file.write_all_at(&bytes, self.length)?;
        self.places
            .push((student.identity.clone(), self.length, bytes.len() as u64));
        self.length += bytes.len() as u64;
        Ok(())
    }

    pub fn replace(&mut self, place: usize, student: &Student) -> io::Result<()> {
        self.add(student)?;
        self.places.swap_remove(place);
        Ok(())
    }

    /// By name, so that neither threads nor shards leave a trace.
    pub fn sort(&mut self) {
        self.places.sort_by_cached_key(|(who, ..)| sort_key(who));
    }

    pub fn identities(&self) -> Vec<&Identity> {
        self.places.iter().map(|(who, ..)| who).collect()
    }

    pub fn student(&self, place: usize) -> io::Result<Student> {
        let (_, at, length) = self.places.get(place).ok_or(io::ErrorKind::NotFound)?;
        let mut bytes = vec![0; *length as usize];
        self.file.read_exact_at(&mut bytes, *at)?;
        Ok(serde_json::from_slice(&bytes)?)
    }

    pub fn students(&self) -> impl Iterator<Item = io::Result<Student>> {
        (0..self.places.len()).map(|place| self.student(place))
    }
}

/// From a list of students, one at a time.
impl<'de> Deserialize<'de> for Spool {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::new().map_err(de::Error::custom)?)
    }
}

impl<'de> Visitor<'de> for Spool {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of students")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut students: A) -> Result<Self, A::Error> {
        while let Some(student) = students.next_element()? {
            self.add(&student).map_err(de::Error::custom)?;
        }
        Ok(self)
    }
}
