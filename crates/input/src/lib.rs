//! Users' files as documents, rows and lines.
