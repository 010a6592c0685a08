//! The rule checks, with no model.

use mtqe_checks::{Check, Checker, Consistency};
use mtqe_core::{Segment, TooLong};
use mtqe_formats::{Input, read_terms};
use mtqe_triage::{Error, LanguagePair};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use super::background::Background;
use super::error::to_json;
use super::keywords::{Keywords, parse};

/// The findings of each segment, as JSON.
#[pyfunction]
pub(super) fn check(
    py: Python,
    segments: Vec<(PyBackedStr, PyBackedStr)>,
    keywords: Keywords,
) -> PyResult<String> {
    let pair: LanguagePair = parse("pair", &keywords.require::<String>("pair")?)?;
    let (skipped, glossaries) = (keywords.skipped_checks()?, keywords.glossaries()?);
    let background = Background::new(&keywords)?;
    keywords.finish()?;
    let segments = segments.iter().map(|(src, mt)| Segment::new(&**src, &**mt));
    let segments: Vec<Segment<&str>> = segments.collect();
    to_json(&background.run(py, |progress| {
        let mut terms = Vec::new();
        for path in glossaries {
            terms.extend(read_terms(Input::open(path)?, &pair.into())?);
        }
        let checker = skipped.into_iter().fold(Checker::new(pair), Checker::skip);
        let checker = checker.glossary(terms);
        let check = |(index, &segment): (usize, &Segment<&str>)| {
            progress.proceed()?;
            let fits = TooLong::check(segment.source).and(TooLong::check(segment.mt));
            fits.map_err(|cause| Error::TooLong { index, cause })?;
            Ok(checker.check(segment))
        };
        let all = segments.par_iter().enumerate().map(check);
        let mut all: Vec<_> = all.collect::<Result<_, Error>>()?;
        if checker.runs(Check::Consistency) {
            let mut seen = Consistency::default();
            for (findings, &segment) in all.iter_mut().zip(&segments) {
                findings.extend(seen.check(segment));
            }
        }
        Ok(all)
    })?)
}
