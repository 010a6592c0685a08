//! A module for each check, with its `DESCRIPTION` and a `prepare` that makes its rule.

pub(crate) mod empty;
pub(crate) mod length;
