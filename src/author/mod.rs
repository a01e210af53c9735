//! A teacher's tools for writing an assignment and proving it sound.

use crate::error::Result;
use crate::grade::Grader;
use crate::run::Files;
use crate::spec::Assignment;

/// What students may have: the spec under `.bareme/` without its hidden checks, and the starter code.
pub fn student_pack(_grader: &Grader, _assignment: &Assignment, _seed: u64) -> Result<Files> {
    Ok(Vec::new())
}

/// The spec with every check, its generated scenarios frozen, and no solution: what a platform needs.
pub fn frozen_spec(_grader: &Grader, _assignment: &Assignment, _seed: u64) -> Result<Files> {
    Ok(Vec::new())
}
