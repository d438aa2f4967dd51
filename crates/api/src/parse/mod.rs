//! Analysis of text.
