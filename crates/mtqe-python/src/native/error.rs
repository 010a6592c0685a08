//! The libraries' errors as the package's exceptions.

use mtqe_triage::{Error, Fault, hint};
use pyo3::PyErr;

mod class {
    pyo3::import_exception!(mtqe._errors, Error);
    pyo3::import_exception!(mtqe._errors, InputError);
    pyo3::import_exception!(mtqe._errors, NetworkError);
    pyo3::import_exception!(mtqe._errors, StorageError);
}

/// The exception of the error's class, with the command's message.
pub(super) fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let hint = match &error {
        Error::File(error) => hint(&error.problem),
        _ => None,
    };
    let hint = hint.map(|hint| format!("\nhint: {hint}"));
    let message = format!("{error}{}", hint.unwrap_or_default());
    match error.fault() {
        Fault::Input => class::InputError::new_err(message),
        Fault::Network => class::NetworkError::new_err(message),
        Fault::Storage => class::StorageError::new_err(message),
        _ => class::Error::new_err(message),
    }
}

pub(super) fn refuse(message: impl ToString) -> PyErr {
    raise(Error::Usage(message.to_string()))
}

pub(super) fn to_json(value: &impl serde::Serialize) -> Result<String, PyErr> {
    serde_json::to_string(value).map_err(|error| class::Error::new_err(error.to_string()))
}
