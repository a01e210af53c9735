//! The terms on which printed text is held against what is expected.

use serde::{Deserialize, Serialize};

use super::numbers::Number;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Tolerant,
    Exact,
}

/// What tolerant matching must not ignore.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strict {
    pub case: bool,
    pub accents: bool,
    pub spaces: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Matching {
    pub mode: Mode,
    pub strict: Strict,
    /// How far a number may be from the expected one, as a share of the larger of 1 and its size.
    pub tolerance: Option<f64>,
    /// The lines may come in any order.
    pub any_order: bool,
}

impl From<Mode> for Matching {
    fn from(mode: Mode) -> Self {
        Self {
            mode,
            ..Self::default()
        }
    }
}

impl Matching {
    pub fn is_exact(&self) -> bool {
        self.mode == Mode::Exact
    }

    pub(super) fn counts_spaces(&self) -> bool {
        self.is_exact() || self.strict.spaces
    }

    /// Whether a number that is written otherwise can stand for the expected one.
    pub(super) fn accepts(&self, expected: &Number, printed: &Number) -> bool {
        match self.tolerance {
            Some(tolerance) => {
                // 0.15 - 0.14 is a little over 0.01 in binary.
                let margin = tolerance * expected.value.abs().max(1.0) * (1.0 + 1e-6);
                (printed.value - expected.value).abs() <= margin
            }
            // `-0.00` is `0.00`.
            None => {
                !self.is_exact()
                    && (expected.value, printed.value) == (0.0, 0.0)
                    && expected.step == printed.step
                    && expected.value.is_sign_negative() != printed.value.is_sign_negative()
            }
        }
    }
}
