//! Whether a value is the one expected. Each part is visited once, and sets are sorted as they are read.

use std::cmp::Ordering;

use super::value::{GroupKind, Notation, Truth, Value, ValuePart};

/// From best to worst: the worst of its parts is a value's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// Nothing differs, but not all could be compared.
    Unproved,
    Different,
}

/// Where the expected value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpectedFrom {
    Spec,
    /// The student's process, in which an address means something and the student's code had a hand.
    SameRun,
    Reference,
}

#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    pub notation: &'a Notation,
    pub origin: ExpectedFrom,
    /// The spec's own, as a share of the larger of 1 and the expected size.
    pub tolerance: Option<f64>,
    pub is_single_precision: bool,
}

/// What rounding may do to floats of one precision.
struct Rounding {
    /// As a share of the expected size.
    margin: f64,
    /// How far from 0 a result may be when 0 is expected.
    near_zero: f64,
    /// The sizes of what is left when numbers near 1 should cancel out, as in `sin(pi)`.
    residues: std::ops::Range<f64>,
    /// A residue has at least this many digits. A shorter number was meant.
    residue_digits: usize,
}

const DOUBLE: Rounding = Rounding {
    margin: 1e-9,
    near_zero: 1e-9,
    residues: 1e-18..1e-14,
    residue_digits: 13,
};
const SINGLE: Rounding = Rounding {
    margin: 1e-5,
    near_zero: 1e-6,
    residues: 1e-9..1e-6,
    residue_digits: 6,
};

impl From<bool> for Likeness {
    fn from(is_same: bool) -> Self {
        if is_same { Self::Same } else { Self::Different }
    }
}

/// A part of each value, and the worst that their difference can prove.
type PartPair = (u32, u32, Likeness);

impl Value {
    pub fn compare(&self, expected: &Self, terms: Terms) -> Likeness {
        let has_scale =
            |part: &ValuePart| matches!(part, ValuePart::Real(number) if number.abs() > 1e-3);
        let mut comparison = Comparer {
            actual: self,
            expected,
            terms,
            has_scale: expected.parts.iter().any(has_scale),
            pending: vec![(self.root(), expected.root(), Likeness::Different)],
        };
        let mut worst = Likeness::Same;
        while let Some(pair) = comparison.pending.pop() {
            worst = worst.max(comparison.parts(pair).min(pair.2));
            if worst == Likeness::Different {
                break;
            }
        }
        worst
    }
}

struct Comparer<'a> {
    actual: &'a Value,
    expected: &'a Value,
    terms: Terms<'a>,
    /// Whether the expected value holds a float of ordinary size, beside which a residue is nothing.
    has_scale: bool,
    pending: Vec<PartPair>,
}

impl Comparer<'_> {
    /// Leaves the items of two groups for later.
    fn parts(&mut self, pair: PartPair) -> Likeness {
        let (actual, expected) = (self.actual.part(pair.0), self.expected.part(pair.1));
        let is_same_run = self.terms.origin == ExpectedFrom::SameRun;
        match (actual, expected) {
            (
                ValuePart::Address(_) | ValuePart::Group(..) | ValuePart::Unseen,
                ValuePart::Address(any),
            ) if any.is_empty() => Likeness::Same,
            (ValuePart::Address(own), ValuePart::Address(wanted)) if is_same_run => {
                (own == wanted).into()
            }
            (ValuePart::Address(_), ValuePart::Null) | (ValuePart::Null, ValuePart::Address(_)) => {
                Likeness::Different
            }
            (_, ValuePart::Unseen) => Likeness::Unproved,
            (
                ValuePart::Address(_) | ValuePart::Unseen,
                ValuePart::Group(..) | ValuePart::Address(_),
            )
            | (ValuePart::Group(..), ValuePart::Address(_)) => Likeness::Unproved,
            // A constructor that does nothing makes all its objects alike.
            (ValuePart::Empty, ValuePart::Empty) if is_same_run => Likeness::Unproved,
            (ValuePart::Group(_, name, items), _)
                if &**name == "complex" && is_number(expected) =>
            {
                match items[..] {
                    [real, imaginary] => self
                        .scalars(self.actual.part(real), expected)
                        .max(self.scalars(self.actual.part(imaginary), &ValuePart::Integer(0))),
                    _ => Likeness::Different,
                }
            }
            (_, ValuePart::Group(_, name, items)) if &**name == "complex" && is_number(actual) => {
                match items[..] {
                    [real, imaginary] => self
                        .scalars(actual, self.expected.part(real))
                        .max(self.scalars(&ValuePart::Integer(0), self.expected.part(imaginary))),
                    _ => Likeness::Different,
                }
            }
            (
                ValuePart::Group(shape, name, own),
                ValuePart::Group(wanted_shape, wanted_name, wanted),
            ) => {
                if name != wanted_name {
                    return Likeness::Different;
                }
                self.groups((*shape, own), (*wanted_shape, wanted), pair.2)
            }
            _ => self.scalars(actual, expected),
        }
    }

    fn groups(
        &mut self,
        actual: (GroupKind, &[u32]),
        expected: (GroupKind, &[u32]),
        worst: Likeness,
    ) -> Likeness {
        let (mut own, mut wanted) = (actual.1.to_vec(), expected.1.to_vec());
        match (actual.0, expected.0) {
            (GroupKind::Record, GroupKind::Record) => return self.records(own, wanted, worst),
            (GroupKind::Record, GroupKind::List) => own = contents(self.actual, &own),
            (GroupKind::List, GroupKind::Record) => wanted = contents(self.expected, &wanted),
            (GroupKind::Set, GroupKind::List) if self.terms.notation.has_braced_lists => {
                sort(self.expected, &mut wanted);
            }
            (GroupKind::List, GroupKind::Set) if self.terms.notation.has_braced_lists => {
                sort(self.actual, &mut own);
            }
            (shape, other) if shape != other => return Likeness::Different,
            _ => {}
        }
        self.in_order(own, wanted, worst)
    }

    fn in_order(&mut self, own: Vec<u32>, wanted: Vec<u32>, worst: Likeness) -> Likeness {
        if own.len() != wanted.len() {
            return worst;
        }
        let pairs = own.into_iter().zip(wanted);
        self.pending.extend(pairs.map(|(a, b)| (a, b, worst)));
        Likeness::Same
    }

    fn records(&mut self, own: Vec<u32>, wanted: Vec<u32>, worst: Likeness) -> Likeness {
        let by_name = |value, fields: &[u32]| {
            let named = fields.iter().map(|&field| (name_of(value, field), field));
            let mut named: Vec<_> = named.collect();
            named.sort_unstable();
            named.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
        };
        let (own_names, own_sorted) = by_name(self.actual, &own);
        let (wanted_names, wanted_sorted) = by_name(self.expected, &wanted);
        if own_names == wanted_names {
            return self.in_order(own_sorted, wanted_sorted, worst);
        }
        if self.terms.origin == ExpectedFrom::SameRun {
            return Likeness::Different;
        }
        // The student may have laid the type out otherwise, and be right.
        let (own, wanted) = (
            contents(self.actual, &own),
            contents(self.expected, &wanted),
        );
        self.in_order(own, wanted, Likeness::Unproved)
    }

    fn scalars(&self, actual: &ValuePart, expected: &ValuePart) -> Likeness {
        let truth = self.terms.notation.truth;
        match (actual, expected) {
            (ValuePart::Integer(number), ValuePart::Bool(wanted)) if truth == Truth::AnyNumber => {
                ((*number != 0) == *wanted).into()
            }
            (ValuePart::Real(_), _) | (_, ValuePart::Real(_)) => {
                match (real(actual), real(expected)) {
                    (Some(own), Some(wanted)) => self.reals(own, wanted, expected),
                    _ => Likeness::Different,
                }
            }
            _ => match (integer(actual, truth), integer(expected, truth)) {
                (Some(own), Some(wanted)) => (own == wanted).into(),
                _ => (actual == expected).into(),
            },
        }
    }

    fn reals(&self, own: f64, wanted: f64, expected: &ValuePart) -> Likeness {
        if !wanted.is_finite() || !own.is_finite() {
            let is_same = own == wanted || (own.is_nan() && wanted.is_nan());
            return (is_same && matches!(expected, ValuePart::Real(_))).into();
        }
        let gap = (own - wanted).abs();
        if let Some(tolerance) = self.terms.tolerance {
            return (gap <= tolerance * wanted.abs().max(1.0) * (1.0 + 1e-6)).into();
        }
        let is_single = self.terms.is_single_precision;
        let rounding = if is_single { SINGLE } else { DOUBLE };
        if wanted == 0.0 {
            return (gap <= rounding.near_zero).into();
        }
        let is_near = gap <= rounding.margin * wanted.abs();
        match expected {
            // Past a few digits, the margin would take in a fraction, or another whole number.
            ValuePart::Integer(number) => {
                let last_bits = (4.0 * f64::EPSILON * wanted.abs()).max(1e-6);
                let is_whole = is_single || gap <= last_bits;
                (is_near && is_whole && own.round() as i128 == *number).into()
            }
            ValuePart::Huge(digits) => (format!("{own:.0}") == **digits).into(),
            _ if is_near => Likeness::Same,
            _ if !rounding.is_residue(wanted) || own.abs() >= rounding.residues.end => {
                Likeness::Different
            }
            _ if self.has_scale => Likeness::Same,
            _ => Likeness::Unproved,
        }
    }
}

impl Rounding {
    fn is_residue(&self, number: f64) -> bool {
        let written = format!("{number:e}");
        let digits = written.chars().take_while(|c| *c != 'e');
        self.residues.contains(&number.abs())
            && digits.filter(char::is_ascii_digit).count() >= self.residue_digits
    }
}

fn name_of(value: &Value, field: u32) -> &str {
    match value.part(field) {
        ValuePart::Group(GroupKind::Field, name, _) => name,
        _ => "",
    }
}

/// The values of fields, without their names.
fn contents(value: &Value, fields: &[u32]) -> Vec<u32> {
    let content = |&field: &u32| match value.part(field) {
        ValuePart::Group(GroupKind::Field, _, only) => only[0],
        _ => field,
    };
    fields.iter().map(content).collect()
}

fn is_number(part: &ValuePart) -> bool {
    matches!(
        part,
        ValuePart::Integer(_) | ValuePart::Huge(_) | ValuePart::Real(_)
    )
}

fn real(part: &ValuePart) -> Option<f64> {
    match part {
        ValuePart::Real(number) => Some(*number),
        ValuePart::Integer(number) => Some(*number as f64),
        ValuePart::Huge(digits) => digits.parse().ok(),
        _ => None,
    }
}

fn integer(part: &ValuePart, truth: Truth) -> Option<i128> {
    match (part, truth) {
        (ValuePart::Integer(number), _) => Some(*number),
        (ValuePart::Bool(is_true), Truth::ZeroAndOne | Truth::AnyNumber) => Some((*is_true).into()),
        (ValuePart::Character(letter), Truth::AnyNumber) => Some(u32::from(*letter).into()),
        (ValuePart::Null, Truth::AnyNumber) => Some(0),
        _ => None,
    }
}

/// Puts items in an order that equal sets share. Floats count first as rounded, so that their last
/// bits do not decide between items that differ further on.
pub(super) fn sort(value: &Value, items: &mut [u32]) {
    let mut pending = Vec::new();
    items.sort_by(|&one, &other| {
        let mut finely = Ordering::Equal;
        pending.clear();
        pending.push((one, other));
        while let Some((one, other)) = pending.pop() {
            let (one, other) = (value.part(one), value.part(other));
            let (rough, fine) = order(one, other);
            if rough.is_ne() {
                return rough;
            }
            finely = finely.then(fine);
            if let (ValuePart::Group(_, _, own), ValuePart::Group(_, _, others)) = (one, other) {
                pending.extend(own.iter().copied().zip(others.iter().copied()).rev());
            }
        }
        finely
    });
}

/// Roughly, then exactly. The items of groups are left to the caller.
fn order(one: &ValuePart, other: &ValuePart) -> (Ordering, Ordering) {
    let whole = |part: &ValuePart| match part {
        ValuePart::Null => None,
        _ => integer(part, Truth::AnyNumber),
    };
    let number = |part| real(part).or(whole(part).map(|whole| whole as f64));
    if let (Some(a), Some(b)) = (number(one), number(other)) {
        let rounded = |x: f64| if x.abs() < 1e-12 { 0.0 } else { x as f32 };
        let exactly = whole(one).cmp(&whole(other));
        let fine = a.total_cmp(&b).then(exactly);
        let fine = fine.then_with(|| sort_key(one).cmp(&sort_key(other)));
        return (rounded(a).total_cmp(&rounded(b)), fine);
    }
    let rank = |part| (number(part).is_none(), sort_key(part));
    (rank(one).cmp(&rank(other)), Ordering::Equal)
}

fn sort_key(part: &ValuePart) -> (u8, &[u8], usize) {
    match part {
        ValuePart::Huge(text) | ValuePart::Unread(text) | ValuePart::Address(text) => {
            (1, text.as_bytes(), 0)
        }
        ValuePart::Text(bytes) => (2, bytes, 0),
        ValuePart::Cycle(levels) => (3, &[], *levels as usize),
        ValuePart::Null => (4, &[], 0),
        ValuePart::Group(_, name, items) => (5, name.as_bytes(), 8 * items.len() + kin(part)),
        _ => (0, &[], 0),
    }
}

/// The same for shapes that may stand for one another.
fn kin(group: &ValuePart) -> usize {
    match group {
        ValuePart::Group(GroupKind::Tuple, ..) => 1,
        ValuePart::Group(GroupKind::Entry, ..) => 2,
        _ => 0,
    }
}
