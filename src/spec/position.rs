//! The line of a key. The parser tells a position only with an error, so the text is read once more,
//! by a visitor that fails on reaching the key.

use std::collections::VecDeque;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_yaml::Value;

/// One step down from a mapping, as validation knows it.
#[derive(Clone, Debug)]
pub enum Step {
    /// To the item with this id, in the nearest list that has one. `repeat` skips earlier namesakes.
    Id {
        id: String,
        repeat: usize,
    },
    /// To this key, in the mapping itself or else in the nearest mapping inside it.
    Key(String),
    Item(usize),
}

/// One step down, as the parser knows it.
#[derive(Clone, Copy)]
enum Child<'a> {
    Key(&'a str),
    Item(usize),
}

type Path<'a> = Vec<Child<'a>>;

/// The line where these steps end, or the last one that can be taken.
pub fn line(source: &str, steps: &[Step]) -> usize {
    let document: Value = serde_yaml::from_str(source).unwrap_or_default();
    let (mut value, mut path) = (&document, Path::new());
    for step in steps {
        let Some((inner, way)) = take(step, value) else {
            break;
        };
        value = inner;
        path.extend(way);
    }
    let stop = Walk(&path).deserialize(serde_yaml::Deserializer::from_str(source));
    let location = stop.err().and_then(|error| error.location());
    location.map_or(1, |location| location.line())
}

fn take<'a>(step: &Step, from: &'a Value) -> Option<(&'a Value, Path<'a>)> {
    match step {
        Step::Item(index) => Some((from.get(index)?, vec![Child::Item(*index)])),
        Step::Key(key) => nearest_first(from, false)
            .into_iter()
            .find(|(_, way)| matches!(way.last(), Some(Child::Key(last)) if last == key)),
        Step::Id { id, repeat } => {
            // An id such as `1` is a number to the parser.
            let forms = [
                Value::from(&**id),
                serde_yaml::from_str(id).unwrap_or_default(),
            ];
            let is_wanted = |(value, way): &(&Value, Path)| {
                matches!(way.last(), Some(Child::Item(_)))
                    && value.get("id").is_some_and(|own| forms.contains(own))
            };
            nearest_first(from, true)
                .into_iter()
                .filter(is_wanted)
                .nth(*repeat)
        }
    }
}

/// What lies inside a value, with the way there.
fn nearest_first(from: &Value, enters_lists: bool) -> Vec<(&Value, Path<'_>)> {
    let mut found = Vec::new();
    let mut queue = VecDeque::from([(from, Path::new())]);
    while let Some((value, way)) = queue.pop_front() {
        let mut visit = |inner, child| queue.push_back((inner, [&way[..], &[child]].concat()));
        match value {
            Value::Mapping(mapping) => {
                for (key, inner) in mapping {
                    // The rows of a table have the teacher's own names, which may well be `id`.
                    match key.as_str() {
                        Some("cases") if enters_lists => {}
                        Some(key) => visit(inner, Child::Key(key)),
                        None => {}
                    }
                }
            }
            Value::Sequence(items) if enters_lists => {
                for (index, inner) in items.iter().enumerate() {
                    visit(inner, Child::Item(index));
                }
            }
            _ => {}
        }
        found.push((value, way));
    }
    found
}

/// Follows a path, and fails at its end.
struct Walk<'a>(&'a [Child<'a>]);

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// A scalar fails by default, which is what a path that ends there wants.
impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("nothing")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [Child::Item(index), rest @ ..] = self.0 {
            for _ in 0..*index {
                items.next_element::<IgnoredAny>()?;
            }
            items.next_element_seed(Walk(rest))?;
        }
        Err(de::Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        if let [Child::Key(name), rest @ ..] = self.0 {
            let is_last = rest.is_empty();
            while let Some(is_wanted) = entries.next_key_seed(Key { name, is_last })? {
                if is_wanted {
                    return entries.next_value_seed(Walk(rest));
                }
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Err(de::Error::custom("here"))
    }
}

/// Tells whether a key is the wanted one. It fails on the last of a path, whose value may start lower.
struct Key<'a> {
    name: &'a str,
    is_last: bool,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        if self.is_last && key == self.name {
            return Err(E::custom("here"));
        }
        Ok(key == self.name)
    }
}
