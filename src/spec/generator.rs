//! A scenario whose inputs are drawn, and whose expected output is the reference's.

use super::kind::Lowering;
use super::reader::SpecReader;
use super::written::{self, items};
use super::{Domain, Play, cases};
use crate::model::error::Result;
use crate::text::dialogue::{CaseValues, DialogueTemplate};

#[derive(Debug)]
pub struct Generator {
    pub count: usize,
    pub values: Vec<(String, Domain)>,
    pub input: DialogueTemplate,
    pub args: Vec<DialogueTemplate>,
    pub piped: bool,
}

pub fn lower(lowering: &Lowering) -> Result<Play> {
    let (scenario, reader) = (lowering.reader, &lowering.reader.under("generate"));
    let written = lowering.written.generate.clone().unwrap_or_default();
    let args = items(&lowering.written.args);
    let key = reader.one_of(&[
        ("type", written.typed.is_some()),
        ("pipe", written.pipe.is_some()),
    ])?;
    let is_misplaced = lowering.written.order.is_some() && written.pipe.is_none();
    scenario.exclude("generate", &[("order", is_misplaced)])?;
    let count = written.count.unwrap_or(20);
    cases::require_count(reader, "count", count)?;
    let domain = |(name, values): (&String, &written::Many)| {
        let domain = Domain::parse(&values.0);
        Ok((name.clone(), reader.under("values").blame(name, domain)?))
    };
    let values: Vec<_> = written.values.iter().map(domain).collect::<Result<_>>()?;
    let sample: CaseValues = values
        .iter()
        .map(|(name, domain)| (name.clone(), domain.value(0)))
        .collect();
    let template = |reader: &SpecReader, key, source: &str| {
        reader.blame(
            key,
            DialogueTemplate::text(source, &sample).and(DialogueTemplate::parse(source)),
        )
    };
    Ok(Play::Generated(Generator {
        count,
        input: template(
            reader,
            key,
            written
                .typed
                .as_deref()
                .or(written.pipe.as_deref())
                .unwrap_or_default(),
        )?,
        args: args
            .iter()
            .map(|arg| template(scenario, "args", arg))
            .collect::<Result<_>>()?,
        piped: written.pipe.is_some(),
        values,
    }))
}
