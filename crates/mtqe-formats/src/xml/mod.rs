//! XML, as far as XLIFF, TMX and TBX need it.

mod declaration;
mod element;
mod malformed;
mod units;

pub(crate) use self::declaration::encoding;
pub(crate) use self::element::{Element, Node};
pub(crate) use self::units::{Units, Vocabulary};
