//! From a Python job to the libraries' inputs. A list becomes JSON Lines, and is read as a file is.

use std::path::PathBuf;

use mtqe_triage::{Files, Inputs};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::error::refuse;

/// What `mtqe._job.classify` makes of the caller's argument.
#[derive(FromPyObject)]
pub(super) enum Job<'py> {
    Paths {
        paths: Vec<PathBuf>,
    },
    Records {
        records: Vec<Bound<'py, PyDict>>,
        /// Gives the JSON of a value that is not a string.
        to_json: Bound<'py, PyAny>,
    },
    Parallel {
        src: Option<PathBuf>,
        mt: PathBuf,
        pe: Option<PathBuf>,
        hter: Option<PathBuf>,
    },
}

impl Job<'_> {
    pub(super) fn inputs(self) -> PyResult<Inputs> {
        Ok(Inputs::from(match self {
            Self::Paths { paths } => Files::Paths(paths),
            Self::Records { records, to_json } => {
                let mut lines = Vec::new();
                for (index, record) in records.iter().enumerate() {
                    write_line(&mut lines, record, &to_json).map_err(|(key, cause)| {
                        let cause = cause.value(record.py());
                        refuse(format!("segment {}, `{key}`: {cause}", index + 1))
                    })?;
                }
                Files::JsonLines(lines.into())
            }
            Self::Parallel { src, mt, pe, hter } => {
                Files::parallel(src, mt, pe, hter).map_err(super::error::raise)?
            }
        }))
    }
}

/// An error comes with its key.
fn write_line(
    lines: &mut Vec<u8>,
    record: &Bound<PyDict>,
    to_json: &Bound<PyAny>,
) -> Result<(), (String, PyErr)> {
    lines.push(b'{');
    for (index, (key, value)) in record.iter().enumerate() {
        lines.extend((index > 0).then_some(b','));
        let mut write_member = || {
            // A number could be taken for a column's place, which counts from 1.
            let unnamed = |_| refuse("a key is a string; name the columns, as in `src` and `mt`");
            write_string(lines, key.cast::<PyString>().map_err(unnamed)?)?;
            lines.push(b':');
            match value.cast::<PyString>() {
                Ok(text) => write_string(lines, text),
                Err(_) => {
                    let json = to_json.call1((&value,))?;
                    lines.extend(json.cast::<PyString>()?.to_str()?.as_bytes());
                    Ok(())
                }
            }
        };
        write_member().map_err(|cause| (key.to_string(), cause))?;
    }
    lines.extend(b"}\n");
    Ok(())
}

fn write_string(lines: &mut Vec<u8>, text: &Bound<PyString>) -> PyResult<()> {
    serde_json::to_writer(lines, text.to_str()?).map_err(refuse)
}
