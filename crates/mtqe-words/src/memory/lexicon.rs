//! Which source word each word of a translation renders, and how well.

use mtqe_align::{Aligner, Partner, WordAlignment};
use mtqe_core::{Cancelled, Progress};
use mtqe_store::Stored;
use serde::{Deserialize, Serialize};

use crate::form::{Form, Shape, mix};
use crate::math::mean;
use crate::sample::Sample;
use crate::table::{Table, entry};

/// The features of a position: 16 of its own, then 8 of its sentence.
pub(super) const WIDTH: usize = 24;
const MAX_FREQUENCY: u32 = 1 << 20;
const SOURCE: u64 = 1;
const TARGET: u64 = 2;
/// Below this, a translation probability is as good as none.
const FLOOR: f32 = 1e-3;

#[derive(Serialize, Deserialize)]
pub(crate) struct Lexicon {
    aligner: Aligner,
    /// How often each word was seen on each side, which says how far to trust the aligner.
    frequencies: Table,
}

#[derive(Clone)]
pub(super) struct Linked {
    pub(super) links: Vec<Option<usize>>,
    /// A row for each position.
    pub(super) features: Vec<f32>,
}

impl Lexicon {
    /// Learns from the post-edits, or from the MT where there is none.
    pub(crate) fn fit<'a>(
        samples: impl Iterator<Item = &'a Sample<'a>>,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let sides = |sample: &'a Sample| {
            (
                &sample.sentence.source,
                sample.post_edit.as_ref().unwrap_or(&sample.sentence.mt),
            )
        };
        let pairs: Vec<_> = samples.map(sides).collect();
        let occurrences = pairs
            .iter()
            .flat_map(|(source, target)| keys(SOURCE, source).chain(keys(TARGET, target)));
        let hashed = pairs
            .iter()
            .map(|(source, target)| (words(source), words(target)));
        Ok(Self {
            aligner: Aligner::train_hashed(hashed, progress)?,
            frequencies: Table::reduce(occurrences.map(|key| entry(key, 0)).collect(), |group| {
                Some(group.len().min(MAX_FREQUENCY as usize) as u32)
            }),
        })
    }

    /// The source position of each word of `target`.
    pub(crate) fn links(&self, source: &[Form], target: &[Form]) -> Vec<Option<usize>> {
        positions(&self.align(source, target))
    }

    pub(super) fn describe(&self, source: &[Form], mt: &[Form]) -> Linked {
        let alignment = self.align(source, mt);
        let links = positions(&alignment);
        let of_source = Side::new(&alignment.for_source, self.familiarity(SOURCE, source));
        let of_mt = Side::new(&alignment.for_target, self.familiarity(TARGET, mt));
        // A source word that nothing renders is missed near where the word before it went.
        let (mut omitted, mut place) = (vec![0.0f32; mt.len() + 1], 0);
        for (word, partner) in alignment.for_source.iter().enumerate() {
            match partner.position.filter(|&at| links[at] == Some(word)) {
                Some(at) => place = at + 1,
                None => omitted[place] += 1.0 - of_source.strength[word],
            }
        }
        let jumps = jumps(&links);
        let of_sentence = [
            &of_source.summary()[..],
            &of_mt.summary(),
            &[
                mean(jumps.iter().map(|jump| jump.abs())),
                mean(omitted.iter().copied()),
            ],
        ]
        .concat();
        let mut features = Vec::new();
        for (position, omitted) in omitted.iter().enumerate() {
            let partner = alignment
                .for_target
                .get(position)
                .copied()
                .unwrap_or_default();
            let link = partner.position;
            let own = |values: &[f32]| values.get(position).copied().unwrap_or(0.0);
            let linked = |values: &[f32]| link.map_or(0.0, |link| values[link]);
            let sharing = links
                .iter()
                .filter(|&&other| link.is_some() && other == link);
            let choosing = alignment
                .for_source
                .iter()
                .filter(|other| other.position == Some(position));
            let place = |at: usize, of: &[Form]| (at as f32 + 0.5) / of.len() as f32;
            features.extend([
                own(&of_mt.strength),
                own(&of_mt.familiarity),
                linked(&of_source.strength),
                linked(&of_source.familiarity),
                partner.posterior,
                partner.probability,
                f32::from(
                    link.is_some_and(|link| alignment.for_source[link].position == Some(position)),
                ),
                (sharing.count() as f32).ln_1p(),
                (choosing.count() as f32).ln_1p(),
                own(&jumps),
                own(&jumps).abs(),
                link.map_or(0.0, |link| place(link, source) - place(position, mt)),
                omitted.ln_1p(),
            ]);
            let beside = |offset| Form::near(source, link.unwrap_or(usize::MAX / 2), offset);
            features.extend(
                [-1, 0, 1].map(|offset| f32::from(beside(offset).shape == Shape::Capitalised)),
            );
            features.extend(&of_sentence);
        }
        Linked { links, features }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.aligner.validate().is_ok()
            && self
                .frequencies
                .values()
                .all(|count| (1..=MAX_FREQUENCY).contains(&count))
    }

    fn align(&self, source: &[Form], target: &[Form]) -> WordAlignment {
        self.aligner.align_hashed(&words(source), &words(target))
    }

    /// From 0 for an unseen word towards 1 for a frequent one.
    fn familiarity(&self, side: u64, forms: &[Form]) -> Vec<f32> {
        let frequencies = self
            .frequencies
            .get_all(&keys(side, forms).collect::<Vec<_>>());
        frequencies
            .into_iter()
            .map(|count| 1.0 - (1.0 + count as f32).powf(-0.4))
            .collect()
    }
}

/// For each word of one side, from 0 to 1: how well its partner renders it, and how well it is known.
struct Side {
    strength: Vec<f32>,
    familiarity: Vec<f32>,
}

impl Side {
    fn new(partners: &[Partner], familiarity: Vec<f32>) -> Self {
        let strength = |partner: &Partner| 1.0 - partner.probability.max(FLOOR).ln() / FLOOR.ln();
        Self {
            strength: partners.iter().map(strength).collect(),
            familiarity,
        }
    }

    /// The two means, and the share of words that are well known and yet have no partner.
    fn summary(&self) -> [f32; 3] {
        let words = self.strength.iter().zip(&self.familiarity);
        [
            mean(self.strength.iter().copied()),
            mean(self.familiarity.iter().copied()),
            mean(words.map(|(strength, familiarity)| familiarity * (1.0 - strength).powi(2))),
        ]
    }
}

/// How far each link is from following the last, on a signed logarithmic scale.
fn jumps(links: &[Option<usize>]) -> Vec<f32> {
    let mut expected = 0.0;
    let jump = |link: &Option<usize>| {
        let Some(link) = link else { return 0.0 };
        let jump = *link as f32 - std::mem::replace(&mut expected, *link as f32 + 1.0);
        jump.abs().ln_1p().copysign(jump)
    };
    links.iter().map(jump).collect()
}

fn positions(alignment: &WordAlignment) -> Vec<Option<usize>> {
    alignment
        .for_target
        .iter()
        .map(|partner| partner.position)
        .collect()
}

fn words(forms: &[Form]) -> Vec<u64> {
    forms.iter().map(|form| form.word).collect()
}

fn keys(side: u64, forms: &[Form]) -> impl Iterator<Item = u64> {
    forms.iter().map(move |form| mix(&[side, form.word]))
}
