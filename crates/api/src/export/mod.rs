//! A knowledge base in other formats.
