//! Black-box tests of the `bareme` command, a module a behaviour.

mod authoring;
mod class;
mod pipelines;
mod support;
