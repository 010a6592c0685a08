//! Names come from model files and servers, so they are checked before they reach a path.

use crate::Error;
use crate::checksum::{SHA1_DIGITS, is_hex};

pub(super) fn is_commit(revision: &str) -> bool {
    is_hex(revision, SHA1_DIGITS)
}

pub(super) fn check_name(
    what: &'static str,
    name: &str,
    example: &'static str,
) -> Result<(), Error> {
    if name.split('/').all(is_plain_component) {
        return Ok(());
    }
    Err(Error::InvalidName {
        what,
        name: name.to_owned(),
        example,
    })
}

/// Whether a name can neither leave the cache nor alter an address.
pub(super) fn is_plain_component(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.+=@".contains(&byte);
    !matches!(name, "" | "." | "..") && name.bytes().all(is_plain)
}
