//! The metrics that take references. A sentence is a corpus of one.

use mtqe_metrics::{Bleu, Chrf, CorpusError, CorpusScore, Ter};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::error::refuse;

type Texts = Vec<PyBackedStr>;
/// The metric's name, the score and the signature.
type Scored = PyResult<(String, f64, String)>;

#[pyfunction]
pub(super) fn ter(py: Python, mts: Texts, references: Vec<Texts>, case_sensitive: bool) -> Scored {
    let ter = Ter {
        case_sensitive,
        ..Ter::default()
    };
    parts(py.detach(|| ter.corpus(&mts, &references)))
}

#[pyfunction]
pub(super) fn bleu(py: Python, mts: Texts, references: Vec<Texts>, is_sentence: bool) -> Scored {
    let bleu = match is_sentence {
        true => Bleu::SENTENCE,
        false => Bleu::CORPUS,
    };
    parts(py.detach(|| bleu.corpus(&mts, &references)))
}

#[pyfunction]
pub(super) fn chrf(py: Python, mts: Texts, references: Vec<Texts>, words: bool) -> Scored {
    let chrf = Chrf {
        words,
        ..Chrf::default()
    };
    parts(py.detach(|| chrf.corpus(&mts, &references)))
}

fn parts(result: Result<CorpusScore, CorpusError>) -> Scored {
    let found = result.map_err(refuse)?;
    Ok((found.name, found.score, found.signature))
}
