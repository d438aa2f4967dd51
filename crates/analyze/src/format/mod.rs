//! Corpus formats.
