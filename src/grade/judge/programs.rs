//! The student's code under each of the teacher's drivers and under the sanitizer, built once, by
//! whichever thread asks first.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Setting;
use super::calls::SharedHarnesses;
use crate::lang::{Build, Checked, Checking, Driver};
use crate::model::error::{Error, Result};
use crate::model::launch::Program;
use crate::model::messages::message;
use crate::model::outcome::{Fact, Status};
use crate::model::source::{Refusal, Step};

pub struct Programs<'a> {
    pub setting: Setting<'a>,
    pub build: &'a Build<'a>,
    pub harnesses: SharedHarnesses,
    linked: BTreeMap<&'a Driver, OnceLock<Step<Program>>>,
    checked: Mutex<HashMap<(Checking, Option<Driver>), Checked>>,
}

impl<'a> Programs<'a> {
    pub fn new(setting: Setting<'a>, build: &'a Build<'a>) -> Self {
        let scenarios = setting.exercise.scenarios.iter();
        let drivers = scenarios.filter_map(|scenario| scenario.driver.as_ref());
        Self {
            setting,
            build,
            harnesses: SharedHarnesses::default(),
            linked: drivers.map(|driver| (driver, OnceLock::new())).collect(),
            checked: Mutex::default(),
        }
    }

    pub fn under_driver(&self, driver: &Driver) -> Step<Program> {
        match self.linked.get(driver) {
            Some(known) => known.get_or_init(|| self.link(driver)).clone(),
            None => self.link(driver),
        }
    }

    pub fn checked(&self, checking: Checking, driver: Option<&Driver>) -> Result<Checked> {
        let mut known = self.checked.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (checking, driver.cloned());
        if let Some(checked) = known.get(&key) {
            return Ok(checked.clone());
        }
        let built = self.build.project.checked(checking, driver)?;
        known.insert(key, built.clone());
        Ok(built)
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

    /// Runs `work` while another thread builds what it is going to need.
    pub fn prepared_during<T>(&self, work: impl FnOnce() -> T) -> T {
        let exercise = self.setting.exercise;
        let will_be_checked = exercise.memory_check.is_some()
            && exercise.recipe.needs_main
            && !self.setting.fail_fast
            && self.build.project.may_use_pointers();
        let prepare = || {
            for driver in self.linked.keys() {
                self.under_driver(driver).ok();
            }
            if will_be_checked {
                self.checked(Checking::Addresses, None).ok();
            }
        };
        std::thread::scope(|scope| {
            if will_be_checked || !self.linked.is_empty() {
                // If no thread can be had, each is built when it is needed.
                std::thread::Builder::new()
                    .spawn_scoped(scope, prepare)
                    .ok();
            }
            work()
        })
    }
}
