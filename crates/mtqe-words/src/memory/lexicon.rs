//! Which source word each word of a translation renders, and how well.

use mtqe_align::{Aligner, Partner, WordAlignment};
use mtqe_core::{Cancelled, Progress, Side};
use mtqe_learn::mean;
use mtqe_store::Stored;
use serde::{Deserialize, Serialize};

use super::coverage::{self, Coverage};
use super::edition::Edition;
use super::frequencies::Frequencies;
use crate::form::{Form, Shape};
use crate::privacy::Privacy;
use crate::sample::Sample;

/// Below this, a translation probability is as good as none.
const FLOOR: f32 = 1e-3;

/// The features of a position: its own, then its sentence's.
pub(super) fn width(edition: Edition) -> usize {
    match edition {
        Edition::First => 16 + 8,
        Edition::Second => (16 + 5) + (8 + 2 + 2 * coverage::SUMMARY),
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Lexicon {
    aligner: Aligner,
    /// They say how far to trust the aligner.
    frequencies: Frequencies,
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
        samples: impl Iterator<Item = &'a Sample<'a>> + Clone,
        privacy: Privacy,
        progress: &dyn Progress,
    ) -> Result<Self, Cancelled> {
        let sides = |sample: &'a Sample| {
            let target = sample.post_edit.as_ref().unwrap_or(&sample.sentence.mt);
            [(Side::Source, &sample.sentence.source), (Side::Mt, target)]
                .map(|(side, forms)| (side, &forms[..], sample.source_id))
        };
        let frequencies = Frequencies::new(samples.clone().flat_map(sides), privacy);
        let pairs = samples.map(|sample| {
            let [source, target] = sides(sample)
                .map(|(side, forms, _)| frequencies.units(side, forms, Edition::Second));
            (
                source,
                target,
                (!privacy.keeps_all()).then_some(sample.source_id),
            )
        });
        Ok(Self {
            aligner: Aligner::train_private_hashed(pairs, progress)?,
            frequencies,
        })
    }

    /// The source position of each word of `target`, for training.
    pub(crate) fn links(&self, source: &[Form], target: &[Form]) -> Vec<Option<usize>> {
        let units = |side, forms| self.frequencies.units(side, forms, Edition::Second);
        positions(
            &(self.aligner).align_hashed(&units(Side::Source, source), &units(Side::Mt, target)),
        )
    }

    pub(super) fn describe(&self, source: &[Form], mt: &[Form], edition: Edition) -> Linked {
        let known_source = self.frequencies.look_up(Side::Source, source, edition);
        let known_mt = self.frequencies.look_up(Side::Mt, mt, edition);
        let alignment = (self.aligner).align_hashed(&known_source.units, &known_mt.units);
        let links = positions(&alignment);
        let of_source = Strengths::new(&alignment.for_source, known_source.familiarity);
        let of_mt = Strengths::new(&alignment.for_target, known_mt.familiarity);
        // A source word that nothing renders is missed near where the word before it went.
        let (mut omitted, mut place) = (vec![0.0f32; mt.len() + 1], 0);
        for (word, partner) in alignment.for_source.iter().enumerate() {
            match partner.position.filter(|&at| links[at] == Some(word)) {
                Some(at) => place = at + 1,
                None => omitted[place] += 1.0 - of_source.strength[word],
            }
        }
        let jumps = jumps(&links);
        let mut of_sentence = [
            &of_source.summary()[..],
            &of_mt.summary(),
            &[
                mean(jumps.iter().map(|jump| jump.abs())),
                mean(omitted.iter().copied()),
            ],
        ]
        .concat();
        let coverage = (edition == Edition::Second).then(|| {
            let in_source = Coverage::new(source, mt, &of_source.strength);
            let in_mt = Coverage::new(mt, source, &of_mt.strength);
            of_sentence.extend([in_source.summary(source), in_mt.summary(mt)].as_flattened());
            let words = [&known_source.word_familiarity, &known_mt.word_familiarity];
            of_sentence.extend(words.map(|words| mean(words.iter().copied())));
            (in_source, in_mt)
        });
        let mut features = Vec::with_capacity(omitted.len() * width(edition));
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
            if let Some((in_source, in_mt)) = &coverage {
                features.extend([
                    own(&in_mt.likeness),
                    own(&in_mt.cover),
                    own(&known_mt.word_familiarity),
                    linked(&in_source.likeness),
                    linked(&known_source.word_familiarity),
                ]);
            }
            features.extend(&of_sentence);
        }
        Linked { links, features }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.aligner.validate().is_ok() && self.frequencies.is_sound()
    }
}

/// For each word of one side, from 0 to 1: how well its partner renders it, and how well it is known.
struct Strengths {
    strength: Vec<f32>,
    familiarity: Vec<f32>,
}

impl Strengths {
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
