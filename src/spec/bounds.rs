//! Refuses YAML that would take long to read. `serde_yaml` loads a whole document first, in a time
//! that is quadratic in its depth, and then copies each alias; this pass streams, and copies nothing.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser};

use crate::model::error::{Error, Result};
use crate::model::messages::message;

const MAX_DEPTH: usize = 32;
/// What aliases may add to a document, in bytes of text.
const MAX_ALIASED: usize = 16 << 20;
/// What a value weighs beside its text.
const VALUE_SIZE: usize = 32;

pub fn check(source: &str, label: &str) -> Result<()> {
    let too_deep = |line| {
        let cause = message!("spec-too-deep", most = MAX_DEPTH);
        Error::spec(format!("{label}:{line}"), cause)
    };
    // Each list or mapping that is open has its anchor, and the size of what came before it.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut anchored_sizes = HashMap::new();
    let (mut size, mut aliased) = (0, 0);
    for event in Parser::new_from_str(source) {
        let (event, line) = match event {
            Ok((event, span)) => (event, span.start.line()),
            Err(error) if error.info() == "recursion limit exceeded" => {
                return Err(too_deep(error.marker().line()));
            }
            // A mistake of syntax is for the reader proper to word.
            Err(_) => break,
        };
        match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, size));
                size += VALUE_SIZE;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                if let Some((anchor, before)) = open.pop() {
                    anchored_sizes.insert(anchor, size - before);
                }
            }
            Event::Scalar(text, _, anchor, _) => {
                size += VALUE_SIZE + text.len();
                anchored_sizes.insert(anchor, VALUE_SIZE + text.len());
            }
            Event::Alias(anchor) => {
                // An alias inside its own anchor has no end.
                let added = *anchored_sizes.get(&anchor).ok_or_else(|| too_deep(line))?;
                size += added;
                aliased += added;
            }
            _ => {}
        }
        if open.len() > MAX_DEPTH {
            return Err(too_deep(line));
        }
        if aliased > MAX_ALIASED {
            let cause = message!("spec-too-many-aliases", mib = MAX_ALIASED >> 20);
            return Err(Error::spec(format!("{label}:{line}"), cause));
        }
    }
    Ok(())
}
