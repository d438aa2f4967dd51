//! Anaphora resolution: hidden cases, zero anaphora, bridging and coreference.
