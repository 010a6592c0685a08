//! The models of a server, and which of them a request is for.

use axum::http::StatusCode;
use mtqe_listener::Refusal;
use mtqe_triage::{LanguagePair, Triage};

use crate::Error;

/// In the order of the server's models.
pub(crate) struct Catalogue(Vec<Entry>);

struct Entry {
    name: String,
    /// Its languages, unless it takes any.
    pair: Option<LanguagePair>,
}

impl Catalogue {
    pub(crate) fn new(models: &[(String, Triage)]) -> Result<Self, Error> {
        let mut entries = Vec::<Entry>::new();
        for (name, triage) in models {
            if entries.iter().any(|entry| entry.name == *name) {
                return Err(Error::SameName(name.clone()));
            }
            let info = triage.model().estimator().info();
            entries.push(Entry {
                name: name.clone(),
                pair: (!info.is_multilingual).then(|| info.pair.bare()),
            });
        }
        Ok(Self(entries))
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.0.iter().map(|entry| &*entry.name).collect()
    }

    /// The index of the model that is named, or else of the only one that fits best. It does not
    /// guess, since another team's model would ship what should not.
    pub(crate) fn choose(
        &self,
        name: Option<&str>,
        pair: Option<LanguagePair>,
    ) -> Result<usize, Refusal> {
        let pair = pair.map(|pair| pair.bare());
        let mut fitting: Vec<_> = (self.0.iter().enumerate())
            .filter(|(_, entry)| name.is_none_or(|name| entry.name == name))
            .filter(|(_, entry)| pair.is_none() || entry.pair.is_none() || entry.pair == pair)
            .collect();
        if pair.is_some() && fitting.iter().any(|(_, entry)| entry.pair == pair) {
            fitting.retain(|(_, entry)| entry.pair == pair);
        }
        let (status, cause) = match (&fitting[..], name, pair) {
            ([(index, _)], ..) => return Ok(*index),
            ([], None, Some(pair)) => (StatusCode::NOT_FOUND, format!("no model is for {pair}")),
            ([], _, Some(pair)) => (
                StatusCode::NOT_FOUND,
                format!("no model of this name is for {pair}"),
            ),
            ([], ..) => (StatusCode::NOT_FOUND, "no model has this name".into()),
            (_, _, Some(pair)) => (
                StatusCode::UNPROCESSABLE_ENTITY,
                format!("several models are for {pair}, so give `model`"),
            ),
            _ => (
                StatusCode::UNPROCESSABLE_ENTITY,
                "there are several models, so give `pair` or `model`".into(),
            ),
        };
        let describe = |Entry { name, pair }: &Entry| match pair {
            Some(pair) => format!("`{name}` ({pair})"),
            None => format!("`{name}` (any pair)"),
        };
        let all: Vec<_> = self.0.iter().map(describe).collect();
        let message = format!("{cause}; this server has {}", all.join(", "));
        Err(Refusal::new(status, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_of_the_pair_goes_before_one_for_any() {
        let entries = [
            ("any", ""),
            ("fr", "en-fr"),
            ("law", "en-de"),
            ("it", "en-de"),
        ];
        let catalogue = Catalogue(Vec::from(entries.map(|(name, pair)| Entry {
            name: name.into(),
            pair: pair.parse().ok(),
        })));
        for (name, pair, expected) in [
            (None, "", None),
            (None, "en-US:fr-CA", Some(1)),
            (None, "en-ja", Some(0)),
            (None, "en-de", None),
            (Some("law"), "", Some(2)),
            (Some("any"), "en-fr", Some(0)),
            (Some("law"), "en-fr", None),
            (Some("other"), "", None),
        ] {
            let chosen = catalogue.choose(name, pair.parse().ok());
            assert_eq!(chosen.ok(), expected, "{name:?} {pair}");
        }
    }
}
