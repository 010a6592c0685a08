//! The pretrained models in a build without the `neural` kind.

use mtqe_core::Progress;
use mtqe_language::{Language, LanguagePair};

use super::readers::{Design, Opened};
use crate::error::Error;
use crate::kind::Kind;
use crate::settings::Downloads;

pub(super) enum Loaded {}

impl Loaded {
    pub(super) fn as_reader(&self) -> &dyn mtqe_words::Reader {
        match *self {}
    }
}

/// So that the error is the one about the build.
pub(super) fn covers(_: &Language) -> bool {
    true
}

pub(super) fn open(
    _: Design,
    _: &str,
    _: LanguagePair,
    _: &Downloads,
    _: &dyn Progress,
) -> Result<Opened, Error> {
    Err(Error::NotBuilt(Kind::Neural))
}
