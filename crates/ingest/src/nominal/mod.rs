//! Nominal case frames.
