//! Refuses outputs that would destroy something.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mtqe_estimator::Estimator;
use mtqe_formats::{Input, Lines};
use mtqe_store::{Stored, destination, kind_of_file};

use crate::{Error, is_standard_stream};

/// An ARPA file may open with comments, but not with many.
const ARPA_HEADER_LINES: usize = 100;

/// What a file holds. An output may replace only a file of its own sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Scores, segments, or anything else that is no model.
    Text,
    /// A model from `mtqe train`.
    Estimator,
    /// An ARPA file, or any other model of mtqe's.
    OtherModel,
}

/// Refuses `outputs` that are among the `inputs` under whatever name, or that hold something other
/// than the `content` to be written.
pub fn protect<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    content: Content,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Error> {
    let inputs: HashSet<_> = inputs.into_iter().filter_map(real_file).collect();
    for path in outputs {
        let Some(real) = real_file(path) else {
            continue;
        };
        let what = match Content::of_file(&real) {
            _ if inputs.contains(&real) => "an input",
            Some(found) if found != content => found.description(),
            _ => continue,
        };
        let path = path.to_owned();
        return Err(Error::WouldOverwrite { path, what });
    }
    Ok(())
}

fn real_file(path: &Path) -> Option<PathBuf> {
    let path = if is_standard_stream(path) {
        Path::new("/dev/stdin")
    } else {
        path
    };
    destination(path).ok().filter(|real| real.is_file())
}

impl Content {
    /// An empty file holds nothing to lose.
    fn of_file(path: &Path) -> Option<Self> {
        let is_arpa = || {
            let lines = Input::open(path).and_then(Lines::new).into_iter().flatten();
            let mut lines = lines.take(ARPA_HEADER_LINES).map_while(Result::ok);
            lines.any(|line| line.trim() == "\\data\\")
        };
        match kind_of_file(path) {
            Some(kind) if kind == Estimator::KIND => Some(Self::Estimator),
            Some(_) => Some(Self::OtherModel),
            None if path.metadata().is_ok_and(|file| file.len() == 0) => None,
            None if is_arpa() => Some(Self::OtherModel),
            None => Some(Self::Text),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Text => "a file that is not a model",
            Self::Estimator => "a trained model",
            Self::OtherModel => "a model of another type",
        }
    }
}
