//! The student's code under each of the teacher's drivers, built once, by whichever thread asks first.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::Setting;
use crate::error::Error;
use crate::lang::{Build, Driver};
use crate::launch::Program;
use crate::messages::message;
use crate::outcome::{Fact, Status};
use crate::source::{Refusal, Step};

pub struct Drivers<'a> {
    setting: Setting<'a>,
    build: &'a Build<'a>,
    linked: BTreeMap<&'a Driver, OnceLock<Step<Program>>>,
}

impl<'a> Drivers<'a> {
    pub fn new(setting: Setting<'a>, build: &'a Build<'a>) -> Self {
        let scenarios = setting.exercise.scenarios.iter();
        let drivers = scenarios.filter_map(|scenario| scenario.driver.as_ref());
        Self {
            setting,
            build,
            linked: drivers.map(|driver| (driver, OnceLock::new())).collect(),
        }
    }

    pub fn program(&self, driver: &Driver) -> Step<Program> {
        match self.linked.get(driver) {
            Some(known) => known.get_or_init(|| self.link(driver)).clone(),
            None => self.link(driver),
        }
    }

    /// Where the two do not go together, the reference tells which is at fault.
    fn link(&self, driver: &Driver) -> Step<Program> {
        let refusal = match self.build.project.with_driver(driver)? {
            Err(refusal) if refusal.status != Status::Skipped => refusal,
            linked => return Ok(linked),
        };
        let Some(reference) = self
            .setting
            .reference
            .and_then(|reference| reference.build())
        else {
            return Ok(Err(refusal));
        };
        let Err(Refusal { findings, .. }) = reference.project.with_driver(driver)? else {
            let status = Status::Failed;
            return Ok(Err(Refusal { status, ..refusal }));
        };
        let cause = match findings.first().map(|finding| &finding.fact) {
            Some(Fact::DriverMismatch { cause }) => cause.as_str(),
            _ => "",
        };
        Err(Error::spec(
            &driver.name,
            message!("spec-driver-fails-reference", cause = cause),
        ))
    }

    /// Runs `work` while another thread gets the drivers ready for it.
    pub fn prepared_during<T>(&self, work: impl FnOnce() -> T) -> T {
        let prepare = || {
            for driver in self.linked.keys() {
                self.program(driver).ok();
            }
        };
        std::thread::scope(|scope| {
            if !self.linked.is_empty() {
                // If no thread can be had, `program` builds each when it is needed.
                std::thread::Builder::new()
                    .spawn_scoped(scope, prepare)
                    .ok();
            }
            work()
        })
    }
}
