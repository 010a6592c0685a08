//! Looks through a job's files before any scoring, and settles their languages.

use mtqe_formats::{Languages, Options, Reader};
use mtqe_language::LanguagePair;

use crate::input::Source;
use crate::output::plan::Surveyed;
use crate::{Error, Inputs, Output, Triage};

/// The inputs that can be scored, and why each of the others cannot.
pub(crate) struct Survey<'s> {
    pub(crate) inputs: Vec<Surveyed<'s>>,
    pub(crate) left_out: Vec<Error>,
}

impl Triage<'_> {
    pub(crate) fn survey<'s>(
        &self,
        inputs: &Inputs,
        sources: &'s [Source],
        output: &Output,
    ) -> Result<Survey<'s>, Error> {
        let read_all = |languages| self.survey_in(languages, inputs, sources, output);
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

    /// Files of another pair are left out, with the reason, unless all are.
    fn survey_in<'s>(
        &self,
        languages: Option<Languages>,
        inputs: &Inputs,
        sources: &'s [Source],
        output: &Output,
    ) -> Result<Survey<'s>, Error> {
        let (mut surveyed, mut left_out, mut rows) = (Vec::<Surveyed>::new(), Vec::new(), 0);
        for source in sources {
            self.progress.proceed()?;
            let rows_before = if output.folder().is_none() { rows } else { 0 };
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
                    input
                        .notices
                        .iter()
                        .for_each(|notice| self.progress.notice(notice));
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
            .is_ok_and(|input| input.is_xliff() || !has_other(input));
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
        let check = |&pair: &LanguagePair| self.model.estimator().check_pair(pair);
        match input.pairs.iter().try_for_each(check) {
            Err(cause) if self.fixed_pair()?.is_none() => Err(Error::NotCovered {
                file: input.source.file.name(),
                cause,
            }),
            _ => Ok(input),
        }
    }
}
