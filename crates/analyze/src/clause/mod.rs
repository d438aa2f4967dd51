//! A parsed sentence to its predicate-argument structures.
