//! The outputs for a whole class.
