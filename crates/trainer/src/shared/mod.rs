//! Fits and evaluates the shared model.
