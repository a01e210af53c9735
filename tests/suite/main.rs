//! Black-box tests of the `bareme` command, a module a behaviour.

mod authoring;
mod building;
mod cache;
mod class;
mod conformance;
mod crowded;
mod diagnosis;
mod explanations;
mod forks;
mod frameworks;
mod hosts;
mod java;
mod layers;
mod mazes;
mod pipelines;
mod programs;
mod reading;
mod referees;
mod references;
mod runner;
mod sandbox;
mod seeds;
mod serve;
mod sharing;
mod support;
mod web;
