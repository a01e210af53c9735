//! The result model for a class.
