//! Text to words, phrases and dependencies.
