//! The multilingual model in a build without the `neural` kind.

use mtqe_core::{Prediction, Progress};
use mtqe_language::LanguagePair;
use serde::{Deserialize, Serialize};

use super::Reader;
use crate::error::Error;
use crate::kind::Kind;
use crate::text::Tokens;

/// Its bytes, so that it still loads, shows its `Info` and saves whole.
#[derive(Serialize, Deserialize)]
pub(crate) struct Multilingual(Vec<u8>);

impl Multilingual {
    pub(super) fn predict(
        &self,
        _: &[&Tokens],
        _: LanguagePair,
        _: &[Reader],
        _: &dyn Progress,
    ) -> Result<Vec<Prediction>, Error> {
        Err(Error::NotBuilt(Kind::Neural))
    }

    pub(super) fn validate(&self, _: &[Reader]) -> Result<(), String> {
        Ok(())
    }
}
