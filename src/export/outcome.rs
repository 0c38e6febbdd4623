//! The result type of the exporters.

/// A result whose error is worded for the user, as the reason why a clip was skipped.
pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
