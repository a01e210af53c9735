//! The student's code under each of the teacher's drivers, built once, by whichever thread asks first.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::build::{Build, Driver};
use crate::error::Result;
use crate::launch::Program;
use crate::outcome::Finding;
use crate::spec::Exercise;

/// The program, or why the two do not go together.
type Linked = Result<Result<Program, Finding>>;

pub struct Drivers<'a> {
    build: &'a Build<'a>,
    linked: BTreeMap<&'a Driver, OnceLock<Linked>>,
}

impl<'a> Drivers<'a> {
    pub fn new(exercise: &'a Exercise, build: &'a Build<'a>) -> Self {
        let drivers = exercise
            .scenarios
            .iter()
            .filter_map(|scenario| scenario.driver.as_ref());
        Self {
            build,
            linked: drivers.map(|driver| (driver, OnceLock::new())).collect(),
        }
    }

    pub fn program(&self, driver: &Driver) -> Linked {
        let link = || self.build.with_driver(driver);
        self.linked
            .get(driver)
            .map_or_else(link, |known| known.get_or_init(link).clone())
    }

    /// Runs `work` while another thread gets the drivers ready for it.
    pub fn prepared_during<T>(&self, work: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            if !self.linked.is_empty() {
                // If no thread can be had, `program` builds each when it is needed.
                let prepare = || {
                    self.linked
                        .keys()
                        .for_each(|driver| _ = self.program(driver))
                };
                std::thread::Builder::new()
                    .spawn_scoped(scope, prepare)
                    .ok();
            }
            work()
        })
    }
}
