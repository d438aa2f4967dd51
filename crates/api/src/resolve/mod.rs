//! Anaphora resolution of text.
