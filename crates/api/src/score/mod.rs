//! How strongly one event follows another.
