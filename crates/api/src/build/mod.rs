//! The jobs that make a knowledge base from a corpus.
