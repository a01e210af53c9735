//! What a program means when its wording is free: a number that it states, the list that a reply's
//! words belong to, the spread of its random draws, the map of its states. Nothing here runs a
//! program or gives a mark.

pub mod answer;
pub mod atlas;
pub mod draws;
pub mod grid;
pub mod words;
