//! One concept of a glossary, and the usual words for the status of its terms.

use mtqe_core::Term;

use crate::Problem;
use crate::error::quoted;
use crate::language_names::words;

/// The most pairs of synonyms in one entry.
const PAIRS: usize = 10_000;

/// Where a term has several, the last of these decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Allowed,
    /// The source term stays as it is.
    NotTranslated,
    /// Not decided yet, so neither required nor forbidden.
    Proposed,
    Forbidden,
}

impl Status {
    pub(super) fn of(text: &str) -> Result<Self, Problem> {
        let name = words(&text.to_lowercase()).concat();
        // TBX writes `deprecatedTerm-admn-sts`.
        Ok(
            match name.trim_end_matches("admnsts").trim_end_matches("term") {
                "" | "preferred" | "approved" | "admitted" | "allowed" | "accepted"
                | "required" | "mandatory" | "recommended" | "standard" | "standardized"
                | "legal" | "regulated" | "valid" | "validated" | "active" | "final" | "new"
                | "ok" | "use" | "bevorzugt" | "erlaubt" => Self::Allowed,
                "donottranslate" | "dnt" | "untranslatable" | "nontranslatable" => {
                    Self::NotTranslated
                }
                "proposed" | "draft" | "pending" | "candidate" | "unprocessed" => Self::Proposed,
                "forbidden" | "deprecated" | "superseded" | "notrecommended" | "obsolete"
                | "banned" | "prohibited" | "rejected" | "blocked" | "blacklisted" | "avoid"
                | "donotuse" | "dontuse" | "notallowed" | "disallowed" | "verboten" => {
                    Self::Forbidden
                }
                _ => {
                    return Err(Problem::Glossary(format!(
                        "{} is not a known status; write `preferred`, `admitted`, `forbidden` or \
                     `do not translate`, or leave it blank",
                        quoted(&[text.to_owned()])
                    )));
                }
            },
        )
    }
}

/// A term for each source with each target. A forbidden target needs no source.
pub(super) fn terms(
    sources: &[String],
    targets: &[(String, Status)],
) -> Result<Vec<Term>, Problem> {
    if sources.len() * targets.len() > PAIRS {
        let remedy = format!("the entry has over {PAIRS} pairs of synonyms; split it");
        return Err(Problem::Glossary(remedy));
    }
    let none = [String::new()];
    let sources = if sources.is_empty() { &none } else { sources };
    let pairs = sources
        .iter()
        .flat_map(|source| targets.iter().map(move |target| (source, target)));
    let term = |(source, (target, status)): (&String, &(String, Status))| {
        let is_forbidden = *status == Status::Forbidden;
        let target = match status {
            Status::Proposed => return None,
            Status::NotTranslated if target.is_empty() => source,
            _ => target,
        };
        (!target.is_empty() && (is_forbidden || !source.is_empty())).then(|| Term {
            source: source.clone(),
            target: target.clone(),
            is_forbidden,
        })
    };
    Ok(pairs.filter_map(term).collect())
}

/// A term on one line, with single spaces.
pub(super) fn tidy(term: &str) -> String {
    term.split_whitespace().collect::<Vec<_>>().join(" ")
}
