//! The workspace: analysed documents, and what is derived from them.
