//! Every group's columns.

use crate::column::{Column, Group};
use crate::{baseline, combinations, miscellaneous, pseudo_refs, syntax, web_lm};

impl Group {
    /// Its columns, in the order of its values.
    pub fn columns(self) -> Vec<Column> {
        match self {
            Self::Baseline => self.describe(baseline::FEATURES),
            Self::Syntax => syntax::columns(),
            Self::WebLm => self.describe(web_lm::FEATURES),
            Self::PseudoRefs => pseudo_refs::columns(),
            Self::Misc => self.describe(miscellaneous::FEATURES),
            Self::Combinations => combinations::columns(),
            Self::Extra => Vec::new(),
        }
    }
}
