//! A glossary's required term that is missing, or its forbidden term that is used.

mod compound;
mod grammar;
mod index;
mod required;

use foldhash::{HashMap, HashSet};
use mtqe_core::Side;

use self::grammar::{Form, Grammar};
use self::index::{Fit, Hit, Index, bytes, longest};
use self::required::Required;
use crate::address::{Address, Kind};
use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "terms",
    finds: "With a glossary, a required term that is missing or a forbidden one that is used. \
        Terms are found in any letter case, inflected, in compounds and as separable verbs, but \
        not in irregular forms such as *mice*: add those as synonyms. Of source terms that \
        overlap the longest counts, and a forbidden word inside a required term passes. A short \
        term inside a source's compound may be there by chance, and gives a warning.",
    why: "A fluent synonym names another thing in the product, the contract or the manual.",
    example: Example {
        glossary: &[("tenant", "Mandant")],
        ..Example::new(
            "Delete the tenants.",
            "Löschen Sie die Mieter.",
            "Löschen Sie die Mandanten.",
        )
    },
};

/// The most synonyms that a message lists.
const MOST_LISTED: usize = 5;

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    (!setup.glossary.is_empty()).then(|| Glossary::new(setup))
}

/// The terms, indexed so that a segment costs the same however many there are.
struct Glossary {
    sources: Index,
    /// For each of `sources`, its translations.
    required: HashMap<usize, Vec<Required>>,
    forbidden: Index,
    /// A term of `forbidden`, and the term of `sources` that it is forbidden for, if any.
    bans: HashSet<(usize, Option<usize>)>,
}

impl Rule for Glossary {
    fn check(&self, context: &Context, report: &mut Report) {
        let (source, mt) = (context.prose.source.as_str(), context.prose.mt.as_str());
        let (hits, source_forms) = find(&self.sources, context, Side::Source);
        let hits = longest(hits, &source_forms);
        if hits.is_empty() && self.bans.is_empty() {
            return;
        }
        let (mut banned, mt_forms) = find(&self.forbidden, context, Side::Mt);
        let mut tell = |fit, place, message: String| match fit {
            Fit::Chance => report.warning(place, message),
            _ => report.error(place, message),
        };

        let mut used = Vec::new();
        for hit in &hits {
            let Some(synonyms) = self.required.get(&hit.term) else {
                continue;
            };
            let before = used.len();
            used.extend(
                synonyms
                    .iter()
                    .filter(|term| term.is_in(mt, &mt_forms, &self.forbidden.grammar)),
            );
            if used.len() == before {
                let place = bytes(&source_forms, &hit.words);
                let listed: Vec<_> = synonyms
                    .iter()
                    .take(MOST_LISTED)
                    .map(|term| quote(&term.text))
                    .collect();
                let message = format!(
                    "The glossary requires {} for {}.",
                    listed.join(" or "),
                    quote(&source[place.clone()])
                );
                tell(hit.fit, Place::Prose(Side::Source, place), message);
            }
        }

        let cause = |ban: &Hit| {
            hits.iter()
                .find(|hit| self.bans.contains(&(ban.term, Some(hit.term))))
        };
        banned.retain(|ban| {
            (self.bans.contains(&(ban.term, None)) || cause(ban).is_some())
                && !self.is_excused(ban, &mt_forms, &used)
        });
        for ban in longest(banned, &mt_forms) {
            let place = bytes(&mt_forms, &ban.words);
            let (fit, reason) = match cause(&ban) {
                Some(hit) => (
                    hit.fit,
                    format!(" for {}", quote(&source[bytes(&source_forms, &hit.words)])),
                ),
                None => (ban.fit, String::new()),
            };
            let message = format!(
                "The glossary forbids {}{reason}; replace it.",
                quote(&mt[place.clone()])
            );
            tell(fit, Place::Prose(Side::Mt, place), message);
        }
    }
}

impl Glossary {
    fn new(setup: &Setup) -> Self {
        let mut sources = Index::new(Grammar::of(setup.pair.source()));
        let mut forbidden = Index::new(Grammar::of(setup.pair.target()));
        let (mut required, mut bans) = (HashMap::<_, Vec<_>>::default(), HashSet::default());
        for term in setup.glossary.iter() {
            let (source, target) = (sources.insert(&term.source), term.target.trim());
            if term.is_forbidden {
                bans.extend(forbidden.insert(target).map(|target| (target, source)));
            } else if let Some(source) = source.filter(|_| !target.is_empty()) {
                required
                    .entry(source)
                    .or_default()
                    .push(Required::new(target, &forbidden.grammar));
            }
        }
        Self {
            sources,
            required,
            forbidden,
            bans,
        }
    }

    /// Whether the words of a forbidden term are better read as a required term, or a part of one.
    fn is_excused(&self, ban: &Hit, mt: &[Form], used: &[&Required]) -> bool {
        used.iter().any(|term| {
            let starts = ban.words.end.saturating_sub(term.most_words())..=ban.words.start;
            let places = starts.filter_map(|start| term.at(mt, start, &self.forbidden.grammar));
            let is_closer = ban.fit != Fit::Exact && term.letters() >= ban.letters;
            let mut covers = places.filter(|words| words.end >= ban.words.end);
            covers.any(|words| {
                is_closer || words.len() > ban.words.len() || term.is_exactly(&mt[words])
            })
        })
    }
}

/// The terms of `index` on one side, except inside addresses, and that side's words.
fn find(index: &Index, context: &Context, side: Side) -> (Vec<Hit>, Vec<Form>) {
    let forms = index.grammar.forms(context.prose.side(side).as_str());
    let addresses = context.addresses.side(side);
    let mut hits = index.find(&forms);
    hits.retain(|hit| {
        let place = bytes(&forms, &hit.words);
        let is_around = |address: &Address| {
            address.kind != Kind::ProductCode
                && address.range.start <= place.start
                && address.range != place
        };
        !addresses
            .get(addresses.partition_point(|address| address.range.end < place.end))
            .is_some_and(is_around)
    });
    (hits, forms)
}
