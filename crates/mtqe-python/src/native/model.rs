//! A model, as Python holds it.

use std::path::PathBuf;

use mtqe_estimator::Estimator;
use mtqe_store::Stored;
use pyo3::prelude::*;

use super::error::{raise, to_json};

#[pyclass(frozen, module = "mtqe._native")]
pub(super) struct Model(pub(super) mtqe_triage::Model);

#[pymethods]
impl Model {
    /// The built-in model if there is no `path`.
    #[staticmethod]
    fn open(py: Python, path: Option<PathBuf>, encoder: Option<PathBuf>) -> PyResult<Self> {
        let model = py.detach(|| mtqe_triage::Model::choose(path.as_deref()));
        Ok(Self::new(model.map_err(raise)?, encoder))
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8], encoder: Option<PathBuf>) -> PyResult<Self> {
        let estimator = py.detach(|| Estimator::from_bytes(bytes));
        Ok(Self::new(estimator.map_err(stored)?.into(), encoder))
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.estimator().to_bytes()).map_err(stored)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(&path)).map_err(raise)
    }

    fn info(&self) -> PyResult<String> {
        to_json(self.0.estimator().info())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

impl Model {
    pub(super) fn new(model: mtqe_triage::Model, encoder: Option<PathBuf>) -> Self {
        Self((encoder.into_iter()).fold(model, mtqe_triage::Model::with_encoder))
    }
}

fn stored(error: mtqe_store::Error) -> PyErr {
    raise(mtqe_estimator::Error::from(error))
}
