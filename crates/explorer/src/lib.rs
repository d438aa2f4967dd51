//! The web explorer of a knowledge base.
