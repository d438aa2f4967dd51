//! The tables that score events never seen together.
