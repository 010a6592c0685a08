//! The `paper` kind in a build without it.

use mtqe_core::{Prediction, Progress};
use serde::{Deserialize, Serialize};

use super::fitted::Fitted;
use crate::error::Error;
use crate::info::Pretrained;
use crate::kind::Kind;
use crate::settings::{Downloads, Settings};
use crate::text::{Labelled, Tokens};

/// The bytes of the model's own file, so that it still loads, shows its `Info` and saves whole.
#[derive(Serialize, Deserialize)]
pub(crate) struct Paper(Vec<u8>);

impl Paper {
    pub(super) fn train(
        _: &[Labelled],
        _: &Settings,
        _: &dyn Progress,
    ) -> Result<Fitted<Self>, Error> {
        Err(Error::NotBuilt(Kind::Paper))
    }

    pub(super) fn load(
        &self,
        _: &[Pretrained],
        _: &Downloads,
        _: &dyn Progress,
    ) -> Result<(), Error> {
        Err(Error::NotBuilt(Kind::Paper))
    }

    pub(super) fn predict(
        &self,
        _: &[&Tokens],
        _: &dyn Progress,
    ) -> Result<Vec<Prediction>, Error> {
        Err(Error::NotBuilt(Kind::Paper))
    }
}
