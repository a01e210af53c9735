//! Rewrites a C source so that it holds many changes at once, and picks one as it runs.

use std::collections::BTreeMap;

use super::places::{self, EditSite, SiteKind};
use super::{blanks, edit};
use crate::lang::repair::{RepairStep, Switcher, edited};
use crate::lang::syntax::Edit;
use crate::model::launch::{Program, Variant};
use crate::model::outcome::Finding;

/// It includes no header, which would come before the source's own macros. `run/preload/variants.c`
/// answers the system call. A slot holds one change, or two: see [`crate::lang::Variants::both`].
const PRELUDE: &str = r#"
struct bareme_choice { long turns_left; unsigned short first, second; unsigned char filling[8]; };
extern struct bareme_choice *bareme_ask(long, ...) __asm__("syscall");
static struct bareme_choice *bareme;
static int bareme_slot;
__attribute__((constructor)) static void bareme_choose(void) { bareme = bareme_ask(-0xba2eL); }
static int bareme_turn(void) { if (--bareme->turns_left < 0) __builtin_trap(); return 1; }
static int bareme_changes(int place) {
    int home = bareme_homes[bareme_slot = bareme_homes[bareme->second] == place ? bareme->second : bareme->first];
    return home == place || home == -2;
}
"#;
/// The code of change `n` stands at this line plus `n`, so that a compiler's error names it.
const FIRST_VARIANT_LINE: usize = 1_000_000;
/// In the table of the place that each variant changes.
const NOWHERE: isize = -1;
const SEVERAL: isize = -2;

pub struct CSwitcher;

impl Switcher for CSwitcher {
    fn switched(&self, text: &str, changes: &[RepairStep], is_held: &mut [bool]) -> String {
        source(text, changes, is_held)
    }

    fn at_fault(&self, _switched: &str, errors: &[Finding]) -> Vec<usize> {
        let said = errors.iter().filter_map(|error| error.detail.as_deref());
        let numbers = said.flat_map(|text| text.split(':').flat_map(str::parse::<usize>));
        numbers
            .filter_map(|line| line.checked_sub(FIRST_VARIANT_LINE))
            .collect()
    }

    fn choose(&self, program: &mut Program, variant: Variant) {
        program.variant = variant;
    }
}

/// It holds the changes that are inside a place.
fn source(source: &str, changes: &[RepairStep], is_held: &mut [bool]) -> String {
    let mut places = places::openings(source);
    places.extend(places::find(source));
    let mut homes = vec![NOWHERE; changes.len() + 1];
    let mut variants = BTreeMap::<usize, Vec<(usize, String)>>::new();
    for (at, (change, is_held)) in changes.iter().zip(is_held).enumerate() {
        let mut by_place = BTreeMap::<usize, Vec<&Edit>>::new();
        for edit in &change.edits {
            match places.iter().position(|place| place.holds(edit)) {
                Some(place) => by_place.entry(place).or_default().push(edit),
                None => *is_held = false,
            }
        }
        if !*is_held {
            continue;
        }
        for (place, edits) in by_place {
            let code = blanks::at_run_time(&changed(source, &places[place], &edits), change);
            variants.entry(place).or_default().push((at, code));
            homes[at + 1] = if homes[at + 1] == NOWHERE {
                place as isize
            } else {
                SEVERAL
            };
        }
    }
    let edits: Vec<_> = (places.iter().enumerate())
        .map(|(number, place)| {
            let variants = variants.remove(&number).unwrap_or_default();
            edit(
                place.range.clone(),
                switch(number, place, place.code(source), &variants),
            )
        })
        .collect();
    let homes: String = homes.iter().map(|home| format!("{home},")).collect();
    let body = edited(source, &edits).replacen('\u{feff}', "", 1);
    let (before, after) = blanks::support(changes);
    format!(
        "static const int bareme_homes[] = {{{homes}}};{PRELUDE}{before}#line 1\n{body}\n{after}"
    )
}

fn changed(source: &str, place: &EditSite, edits: &[&Edit]) -> String {
    let start = place.range.start;
    let shifted: Vec<_> = (edits.iter())
        .map(|own| {
            edit(
                own.range.start - start..own.range.end - start,
                &*own.replacement,
            )
        })
        .collect();
    edited(&source[place.range.clone()], &shifted)
}

fn switch(number: usize, place: &EditSite, own: &str, variants: &[(usize, String)]) -> String {
    let branch = |code: &str| match &place.shape {
        SiteKind::Statement | SiteKind::Gap => format!("{{ {code} }}"),
        SiteKind::Expression => format!("({code})"),
        SiteKind::Condition | SiteKind::LoopCondition => format!("!!({code})"),
        SiteKind::Unset(_) if code.is_empty() => "0".to_owned(),
        SiteKind::Unset(name) => format!(
            "({{ __typeof__({name}) bareme_new {code}; __builtin_memcpy(&{name}, &bareme_new, sizeof {name}); 0; }})"
        ),
    };
    let either = |test: &str, one: &str, other: &str| match place.shape {
        SiteKind::Statement | SiteKind::Gap => format!("if ({test}) {one} else {other}"),
        _ => format!("{test} ? {one} : {other}"),
    };
    let own = format!("\n#line 1\n{}", branch(own));
    let mut chain = String::new();
    for (at, code) in variants {
        chain += &format!("\n#line {}\n", FIRST_VARIANT_LINE + at);
        chain += &either(
            &format!("bareme_slot == {}", at + 1),
            &branch(&code.replace('\n', &format!("\n#line {}\n", FIRST_VARIANT_LINE + at))),
            "",
        );
    }
    let all = match chain.is_empty() {
        true => own,
        false => either(
            &format!("!bareme_changes({number})"),
            &own,
            &(chain + own.as_str()),
        ),
    };
    match place.shape {
        SiteKind::Condition | SiteKind::LoopCondition => format!("bareme_turn() && ({all})"),
        SiteKind::Gap | SiteKind::Unset(_) if variants.is_empty() => String::new(),
        SiteKind::Statement | SiteKind::Gap => format!("{{ {all} }}"),
        SiteKind::Expression => format!("({all})"),
        SiteKind::Unset(_) => format!(", *bareme_{number} = ({all}, (void *) 0)"),
    }
}
