//! Kyoto case frame XML.
