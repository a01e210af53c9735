//! The shortest edit between two sequences.

use std::hash::Hash;

use indexmap::IndexSet;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// Items are numbered first, so that the algorithm, which is large, is compiled for one type only.
pub fn diff<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut known = IndexSet::new();
    let [old, new] =
        [old, new].map(|items| Vec::from_iter(items.iter().map(|item| known.insert_full(item).0)));
    capture_diff_slices(Algorithm::Myers, &old, &new)
}
