//! Gives scripts the engine's readers of free text: word lists, stated numbers, draws and maps.

use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, Map};

use super::text::{Fallible, array, refusal};
use crate::text::reading::answer::{Answer, Stated};
use crate::text::reading::atlas::Atlas;
use crate::text::reading::draws::{Draws, Flaw};
use crate::text::reading::grid::{shows_grid, sketch};
use crate::text::reading::words::{FoundPhrase, Sorting, WordLists, clauses, gist};

pub fn register(engine: &mut Engine, lists: &Arc<WordLists>) {
    register_words(engine, lists);
    register_draws(engine);
    register_maps(engine);
    engine.register_fn("states", |text: &str, value: Dynamic| -> Fallible<bool> {
        let answer = Answer::parse(&value.to_string()).map_err(refusal)?;
        Ok(matches!(answer.read(text), Stated::Right { .. }))
    });
}

fn register_words(engine: &mut Engine, lists: &Arc<WordLists>) {
    engine.register_fn("clauses", |text: &str| array(clauses(text)));
    engine.register_fn("gist", gist);
    let words = lists.clone();
    engine.register_fn("says", move |text: &str, list: &str| -> Fallible<bool> {
        let mentions = words.mentions(text, &known(&words, &[list.into()])?);
        Ok(mentions.iter().any(|mention| !mention.is_negated))
    });
    let words = lists.clone();
    engine.register_fn(
        "mentions",
        move |text: &str, lists: Array| -> Fallible<Array> {
            let mentions = words.mentions(text, &known(&words, &lists)?);
            Ok(array(mentions.into_iter().map(describe)))
        },
    );
    let words = lists.clone();
    engine.register_fn(
        "which",
        move |text: &str, lists: Array| -> Fallible<Dynamic> {
            match words.sort(text, &known(&words, &lists)?) {
                Sorting::Into(list) => Ok(list.into()),
                _ => Ok(Dynamic::UNIT),
            }
        },
    );
}

fn known<'a>(words: &'a WordLists, lists: &[Dynamic]) -> Fallible<Vec<&'a str>> {
    let names = words.names();
    let mut known = Vec::new();
    for list in lists.iter().map(Dynamic::to_string) {
        match names.iter().find(|name| **name == list) {
            Some(name) => known.push(*name),
            None => return Err(format!("the scenario's `words` have no list `{list}`").into()),
        }
    }
    Ok(known)
}

fn describe(mention: FoundPhrase) -> Map {
    Map::from([
        ("list".into(), mention.list.into()),
        ("negated".into(), mention.is_negated.into()),
        ("text".into(), mention.text.into()),
        ("before".into(), mention.before.into()),
        ("after".into(), mention.after.into()),
    ])
}

fn register_draws(engine: &mut Engine) {
    engine
        .register_type_with_name::<Draws>("Draws")
        .register_fn("draws", Draws::new)
        .register_fn("add", Draws::add)
        .register_get("count", |draws: &mut Draws| draws.count() as i64)
        .register_get("wants_more", |draws: &mut Draws| draws.wants_more())
        .register_get("flaw", |draws: &mut Draws| match draws.flaw() {
            None => Dynamic::UNIT,
            Some(Flaw::Outside(_)) => "outside".into(),
            Some(Flaw::Constant(_)) => "constant".into(),
            Some(Flaw::MissesLow(_)) => "misses-low".into(),
            Some(Flaw::MissesHigh(_)) => "misses-high".into(),
        });
}

fn register_maps(engine: &mut Engine) {
    let inputs =
        |route: Option<Vec<String>>| route.map_or(Dynamic::UNIT, |route| array(route).into());
    engine
        .register_type_with_name::<Atlas>("Atlas")
        .register_fn("atlas", |inputs: Array| {
            Atlas::new(inputs.iter().map(Dynamic::to_string).collect())
        })
        .register_fn(
            "record",
            |atlas: &mut Atlas, from: i64, input: &str, to: Dynamic| {
                atlas.record(from, input, to.as_int().ok());
            },
        )
        .register_fn("route", move |atlas: &mut Atlas, from: i64, to: i64| {
            inputs(atlas.route(from, to))
        })
        .register_fn("explore", move |atlas: &mut Atlas, from: i64| {
            inputs(atlas.explore(from))
        })
        .register_fn("shows_grid", |text: &str, size: i64| {
            shows_grid(text, size.clamp(1, 1000) as usize)
        })
        .register_fn("sketch", |marks: Array| -> Fallible<String> {
            let mut signs = BTreeMap::new();
            for mark in marks {
                let (place, sign) =
                    placed_sign(mark).ok_or("sketch: each item is [row, column, sign]")?;
                signs.insert(place, sign);
            }
            Ok(sketch(&signs))
        });
}

fn placed_sign(mark: Dynamic) -> Option<((i64, i64), char)> {
    let [row, column, sign] = &mark.try_cast::<Array>()?[..] else {
        return None;
    };
    let place = (row.as_int().ok()?, column.as_int().ok()?);
    Some((place, sign.to_string().chars().next()?))
}
