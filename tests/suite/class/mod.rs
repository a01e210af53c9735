//! `grade` and `merge`, and the archives that `check` shares with them.

mod archives;
mod fixtures;
mod layouts;
mod outputs;
mod overrides;
mod scale;
mod worksheet;
