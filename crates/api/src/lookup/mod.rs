//! Free-text queries.
