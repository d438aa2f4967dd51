//! Shared-argument features and inference.
