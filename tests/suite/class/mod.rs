//! `grade` and `merge`, and the archives that `check` shares with them.

mod alarms;
mod archives;
mod fixtures;
mod lateness;
mod layouts;
mod marking;
mod moodle;
mod outputs;
mod overrides;
mod platforms;
mod regrade;
mod review;
mod scale;
mod similar;
mod worksheet;
