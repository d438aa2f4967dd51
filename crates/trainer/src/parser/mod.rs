//! Fits and evaluates the parser model.
