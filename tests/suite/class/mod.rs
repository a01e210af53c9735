//! `grade` and `merge`, and the archives that `check` shares with them.

mod alarms;
mod archives;
mod fixtures;
mod layouts;
mod moodle;
mod outputs;
mod overrides;
mod platforms;
mod scale;
mod worksheet;
