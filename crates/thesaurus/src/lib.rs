//! Noun classes and dictionary definitions.
