//! Looks through a job's files before any scoring, and settles their languages.

use mtqe_checks::{Check, identify_pair};
use mtqe_core::{Segment, Side};
use mtqe_formats::{Languages, Options, Reader, Row};
use mtqe_language::{Language, LanguagePair};

use crate::input::Source;
use crate::output::plan::Surveyed;
use crate::{Error, Inputs, Triage};

/// The rows of each input that tell the languages of a job, and the most bytes of each.
pub(crate) const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 600;

/// The inputs that can be scored, and why each of the others cannot.
pub(crate) struct Survey<'s> {
    pub(crate) inputs: Vec<Surveyed<'s>>,
    pub(crate) left_out: Vec<Error>,
}

/// The languages of a job.
pub(crate) struct JobPairs {
    /// For whatever a row does not declare.
    pub(crate) pair: LanguagePair,
    /// Every pair that a row is scored in.
    pub(crate) pairs: Vec<LanguagePair>,
    /// Some rows have both their languages from the text.
    pub(crate) is_identified: bool,
}

impl Triage<'_> {
    pub(crate) fn survey<'s>(
        &self,
        inputs: &Inputs,
        sources: &'s [Source],
        shares_output: bool,
    ) -> Result<Survey<'s>, Error> {
        let read_all = |languages| self.survey_in(languages, inputs, sources, shares_output);
        let Some(pair) = self.fixed_pair()? else {
            return read_all(None);
        };
        // A stated pair overrides only where nothing is in it. Among files that are, one of another
        // pair is a stray. A pipe cannot be tried both ways.
        let can_try = self.pair.is_none() || sources.iter().all(Source::can_be_reread);
        match can_try.then(|| read_all(Some(pair.into()))) {
            Some(Ok(found)) => Ok(found),
            Some(Err(error)) if self.pair.is_none() || !error.is_other_pair() => Err(error),
            _ => read_all(Some(Languages::from(pair).overriding())),
        }
    }

    pub(crate) fn job_pairs(&self, inputs: &[Surveyed]) -> Result<JobPairs, Error> {
        // Rows that declare one side may each be in another language there, so the others decide.
        let has_silent = inputs.iter().any(|input| input.has_silent_rows);
        let telling = (inputs.iter()).filter(|input| input.has_silent_rows || !has_silent);
        let sample = telling.flat_map(|input| &input.undeclared);
        let sample: Vec<_> = sample.map(|text| text.map(String::as_str)).collect();
        let pair = self.job_pair(&sample)?;
        let is_fixed = self.fixed_pair()?.is_some();
        if is_fixed
            && self.runs(Check::Language)
            && let Some(told) = identify_pair(&sample, Some(pair.bare()))
            && told != pair.bare()
        {
            self.progress.notice(&format!(
                "The text seems to be {told}, and is read as {pair}. Short segments in a wrong language can ship."
            ));
        }
        let mut pairs = Vec::from_iter(has_silent.then_some(pair));
        for declared in inputs.iter().flat_map(|input| declared_pairs(input, pair)) {
            let declared = self.settle(Some(declared), pair);
            pairs.extend((!pairs.contains(&declared)).then_some(declared));
        }
        Ok(JobPairs {
            pair,
            pairs,
            is_identified: has_silent && !is_fixed,
        })
    }

    /// Files of another pair are left out, with the reason, unless all are.
    fn survey_in<'s>(
        &self,
        languages: Option<Languages>,
        inputs: &Inputs,
        sources: &'s [Source],
        shares_output: bool,
    ) -> Result<Survey<'s>, Error> {
        let (mut surveyed, mut left_out, mut rows) = (Vec::<Surveyed>::new(), Vec::new(), 0);
        for source in sources {
            self.progress.proceed()?;
            let rows_before = if shares_output { rows } else { 0 };
            let look = |languages| {
                let options: Options = inputs.options_for(languages);
                let reader: Reader = inputs.read(source, &options)?;
                Surveyed::new(source, options, reader, rows_before)
            };
            let found = match languages {
                Some(_) => look(languages),
                None => self.prefer_usual(source, look),
            };
            match found.and_then(|input| self.require_known(input)) {
                Err(error) if error.is_other_pair() => left_out.push(error),
                input => {
                    let input = surveyed.push_mut(input?);
                    // A program that makes many calls need not hear its own keys back from each.
                    if source.file.content.is_none() {
                        (input.notices.iter()).for_each(|notice| self.progress.notice(notice));
                    }
                    rows += input.rows.unwrap_or(0);
                }
            }
        }
        if surveyed.is_empty() && !left_out.is_empty() {
            return Err(left_out.swap_remove(0));
        }
        Ok(Survey {
            inputs: surveyed,
            left_out,
        })
    }

    /// Reads a file in the languages that it declares. A table or a memory may hold more than two,
    /// and then the model's usual pair is taken if it is among them.
    fn prefer_usual<'s>(
        &self,
        source: &Source,
        look: impl Fn(Option<Languages>) -> Result<Surveyed<'s>, Error>,
    ) -> Result<Surveyed<'s>, Error> {
        let (usual, declared) = (self.usual_pair(), look(None));
        let has_other = |input: &Surveyed| input.pairs.iter().any(|pair| pair.bare() != usual);
        let is_settled = declared
            .as_ref()
            .is_ok_and(|input| input.has_one_target() || !has_other(input));
        if is_settled || !source.can_be_reread() {
            return declared;
        }
        match look(Some(usual.into())) {
            Ok(input) if input.scorable >= declared.as_ref().map_or(0, |all| all.scorable) => {
                Ok(input)
            }
            _ => declared,
        }
    }

    fn require_known<'s>(&self, input: Surveyed<'s>) -> Result<Surveyed<'s>, Error> {
        let check = |pair| self.model.estimator().check_pair(pair);
        let checked = declared_pairs(&input, self.usual_pair()).try_for_each(check);
        match checked {
            Err(cause) if self.fixed_pair()?.is_none() => Err(Error::NotCovered {
                file: input.source.file.name(),
                cause,
            }),
            _ => Ok(input),
        }
    }
}

/// The pairs that `input` declares, with the side that it does not from the `job`.
fn declared_pairs(input: &Surveyed, job: LanguagePair) -> impl Iterator<Item = LanguagePair> {
    let completed = (input.lone_languages.iter()).map(move |&lone| complete(lone, job));
    input.pairs.iter().copied().chain(completed)
}

pub(crate) fn complete((side, language): (Side, Language), job: LanguagePair) -> LanguagePair {
    match side {
        Side::Source => LanguagePair::new(language, *job.target()),
        Side::Mt => LanguagePair::new(*job.source(), language),
    }
}

/// As much of `row` as helps to tell its languages.
pub(crate) fn sample(row: &Row) -> Segment<&str> {
    let [source, mt] =
        [&row.source, &row.mt].map(|text| &text[..text.floor_char_boundary(SAMPLE_BYTES)]);
    Segment::new(source, mt)
}
