//! Fits and evaluates the resolver model.
