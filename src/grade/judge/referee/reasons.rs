//! The reasons that a script gives for its verdicts: worded in the spec and named, or written in place.

use std::sync::Arc;

use indexmap::IndexMap;
use rhai::{Array, Dynamic, Engine, Map};

use super::text::{Fallible, pattern, refusal};
use crate::model::messages::{Args, Lang, Text};
use crate::model::outcome::{Fact, Finding, Kind, Status, UNNAMED_OBJECTION, excerpt};
use crate::text::dialogue::{CaseValues, DialogueTemplate, Mode};

const KEYS: &[&str] = &[
    "code", "fr", "en", "kind", "detail", "expected", "actual", "args", "keeps",
];
const MAX_CODE: usize = 60;
const MAX_FACTS: usize = 20;
const MAX_FACT: usize = 200;

pub type Reasons = Arc<IndexMap<String, Text>>;

pub fn register(engine: &mut Engine, reasons: &Reasons) {
    let known = reasons.clone();
    engine.register_fn("reason", move |name: &str| named(&known, name, Map::new()));
    let known = reasons.clone();
    engine.register_fn("reason", move |name: &str, facts: Map| {
        named(&known, name, facts)
    });
}

/// One of the spec's reasons, with its blanks filled, as a script could have written it.
pub fn named(reasons: &Reasons, name: &str, facts: Map) -> Fallible<Map> {
    let Some(text) = reasons.get(name) else {
        return Err(format!("the scenario's `reasons` have no `{name}`").into());
    };
    let mut reason = Map::from([("code".into(), name.into())]);
    for lang in [Lang::Fr, Lang::En] {
        let worded =
            DialogueTemplate::text(text.get(lang), &in_words(&facts, lang)).map_err(refusal)?;
        reason.insert(lang.code().into(), worded.into());
    }
    let args = facts.into_iter().filter(|(_, fact)| !fact.is_map());
    reason.insert("args".into(), args.collect::<Map>().into());
    Ok(reason)
}

fn in_words(facts: &Map, lang: Lang) -> CaseValues {
    let word = |fact: &Dynamic| {
        // A fact may itself be a reason, and so have words in each language.
        if let Ok(reason) = fact.as_map_ref() {
            return reason
                .get(lang.code())
                .map(Dynamic::to_string)
                .unwrap_or_default();
        }
        let items = fact
            .clone()
            .try_cast::<Array>()
            .unwrap_or_else(|| vec![fact.clone()]);
        let items: Vec<_> = items.iter().map(Dynamic::to_string).collect();
        excerpt(&items.join(" "), MAX_FACT)
    };
    facts
        .iter()
        .map(|(name, fact)| (name.to_string(), word(fact)))
        .collect()
}

/// `output` is what the run last printed, if the verdict comes with one.
pub fn finding(status: Status, reason: &Map, output: Option<String>) -> Fallible<Finding> {
    if let Some(key) = reason.keys().find(|key| !KEYS.contains(&key.as_str())) {
        let known = KEYS.join(", ");
        return Err(format!("unknown key `{key}` in a reason: there are {known}").into());
    }
    let field = |key: &str| reason.get(key).map(Dynamic::to_string);
    let text = match (field("fr"), field("en")) {
        (Some(fr), Some(en)) => Text::Both { fr, en },
        (fr, en) => Text::Single(fr.or(en).ok_or("a reason needs `fr` or `en`")?),
    };
    let objection = Fact::Objection {
        kind: kind(status, field("kind").as_deref())?,
        code: excerpt(
            &field("code").unwrap_or(UNNAMED_OBJECTION.to_owned()),
            MAX_CODE,
        ),
        args: args(reason),
        text,
    };
    let mut finding = objection.with_detail(&field("detail").unwrap_or_default());
    if let (Some(expected), Some(actual)) = (field("expected"), field("actual").or(output)) {
        finding = finding.with_diff(pattern(&expected)?.compare(&actual, Mode::Tolerant).diff);
    }
    Ok(finding)
}

pub fn keeps(reason: &Map) -> Fallible<f64> {
    match reason.get("keeps").map(Dynamic::as_float) {
        None => Ok(0.0),
        Some(Ok(share)) if (0.0..1.0).contains(&share) => Ok(share),
        Some(_) => Err("`keeps` is a share below 1, such as 0.5".into()),
    }
}

fn kind(status: Status, named: Option<&str>) -> Fallible<Kind> {
    match (status, named) {
        (Status::Skipped, _) => Ok(Kind::Note),
        (Status::Review, _) => Ok(Kind::Unclear),
        (_, None | Some("wrong-output")) => Ok(Kind::WrongOutput),
        (_, Some("wants-input")) => Ok(Kind::WantsInput),
        (_, Some("ended-early")) => Ok(Kind::EndedEarly),
        (_, Some(other)) => {
            let known = "wrong-output, wants-input and ended-early";
            Err(format!("unknown kind `{other}`: there are {known}").into())
        }
    }
}

fn args(reason: &Map) -> Args {
    let facts = reason
        .get("args")
        .and_then(|facts| facts.clone().try_cast::<Map>());
    let mut args = Args::new();
    for (name, fact) in facts.into_iter().flatten().take(MAX_FACTS) {
        let value = match fact.as_int() {
            Ok(integer) => integer.into(),
            Err(_) => excerpt(&fact.to_string(), MAX_FACT).into(),
        };
        args.insert(name.to_string(), value);
    }
    args
}
