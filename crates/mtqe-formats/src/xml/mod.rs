//! XML, as far as XLIFF, TMX and TBX need it.

mod element;
mod encoding;
mod malformed;
mod units;

pub(crate) use self::element::{Element, Node};
pub(crate) use self::encoding::Text;
pub(crate) use self::units::{Units, Vocabulary};
