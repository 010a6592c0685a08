//! Segments that a program hands over as JSON objects.

use mtqe_formats::{Languages, Objects, Options, Problem, Row, Skip};

use crate::{Error, Triage};

impl Triage<'_> {
    /// Reads the text of each JSON object as a line of JSON Lines is read, for
    /// [`judge`](Self::judge). One that cannot be scored has an [`Error::Segment`] of its own.
    ///
    /// The whole call fails only if the model does not know the stated [`pair`](Self::pair).
    pub fn read_json<'j>(
        &self,
        objects: impl IntoIterator<Item = &'j str>,
    ) -> Result<Vec<Result<Row, Error>>, Error> {
        let objects: Vec<_> = objects.into_iter().collect();
        let languages = self.fixed_pair()?.map(Languages::from);
        let rows = self.read_json_in(languages, &objects);
        // As among files, a stated pair overrides only where nothing is in it.
        let is_stray = |row: &Row| row.skip == Some(Skip::OtherPair);
        if self.pair.is_some() && rows.iter().flatten().all(is_stray) {
            return Ok(self.read_json_in(languages.map(Languages::overriding), &objects));
        }
        Ok(rows)
    }

    fn read_json_in(
        &self,
        languages: Option<Languages>,
        objects: &[&str],
    ) -> Vec<Result<Row, Error>> {
        let mut reader = Objects::new(Options {
            languages,
            ..Options::default()
        });
        let read = |(index, json)| {
            let bad = |cause| Error::Segment { index, cause };
            let row = reader
                .read(json)
                .map_err(|problem| bad(describe(problem)))?;
            if row.skip.is_none() {
                let pair = self.pair_of(&row, self.pair.unwrap_or(self.usual_pair()));
                let known = self.model.estimator().check_pair(pair);
                known.map_err(|error| bad(error.to_string()))?;
            }
            Ok(row)
        };
        objects.iter().copied().enumerate().map(read).collect()
    }
}

/// With a remedy for an object, where the problem's own is for a file.
fn describe(problem: Problem) -> String {
    let remedy = r#"give a segment as {"src": "...", "mt": "..."}"#;
    match problem {
        Problem::Json(cause) => format!("{cause}; {remedy}"),
        Problem::MissingColumn { role, .. } => format!("it has no {role}; {remedy}"),
        other => other.to_string(),
    }
}
