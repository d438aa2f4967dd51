//! Shared arguments of a pair list.
