//! Many submissions at once.
