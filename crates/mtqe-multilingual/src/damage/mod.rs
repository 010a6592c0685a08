//! Makes lessons from good translations, by putting errors of meaning into them.
//!
//! Either side is damaged, and either can be the source. A word dropped from the source is a word
//! added to the translation, so the damaged side is mostly fluent, as real errors are.

mod edit;
mod lexicon;
mod phrases;
mod rules;

use std::collections::HashMap;
use std::ops::Range;

use mtqe_core::{Harm, Progress, Segment, Side};
use mtqe_encoder::{Encoded, Encoder};
use mtqe_language::Language;
use mtqe_store::Fingerprint;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use self::edit::{Damager, Edit};
use self::lexicon::Lexicon;
pub use self::phrases::phrases;
use crate::Error;
use crate::alignment::Alignment;
use crate::lesson::{Lesson, Tags};

/// Editors change a little of even a good translation.
const GOOD_HTER: f32 = 0.08;
/// Some damage is harmless by chance.
const DAMAGED_RISK: f32 = 0.95;
/// The chance that a text in another language than English is damaged.
const DAMAGE_OTHERS: f64 = 0.5;
/// An English text gets one more damaged copy for so many translations,
const TRANSLATIONS_PER_COPY: usize = 4;
/// and each copy is set beside up to so many of them.
const PARTNERS: usize = 2;
/// The chances, for each damaged pair, of a lesson on the intact pair, and on a gross failure.
const SHOW_INTACT: f64 = 0.85;
const SHOW_GROSS: f64 = 0.06;

/// A text with fewer tokens is a label or a name.
const SHORT_TOKENS: usize = 4;

/// One text, in two or more languages.
pub type Translations = Vec<Text>;

/// A text of tokens.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Text {
    /// Its language, which tells how to negate it.
    pub language: Language,
    /// Its tokens.
    pub tokens: Vec<String>,
}

impl Text {
    fn is_english(&self) -> bool {
        self.language.code() == "en"
    }
}

/// Intact and damaged pairs from `corpus`. They depend on the corpus and the encoder alone.
pub fn lessons(
    encoder: &Encoder,
    corpus: &[Translations],
    progress: &dyn Progress,
) -> Result<Vec<Lesson>, Error> {
    let encoded = encode(encoder, corpus, progress)?;
    let mut by_language: HashMap<&str, Vec<&Text>> = HashMap::new();
    for text in corpus.iter().flatten() {
        by_language
            .entry(text.language.code())
            .or_default()
            .push(text);
    }
    let lexicon = |(code, texts)| (code, Lexicon::new(encoder, code, texts));
    let lexicons: HashMap<_, _> = by_language.into_par_iter().map(lexicon).collect();
    let of_group = |(texts, encoded): (&Translations, &Vec<Encoded>)| {
        let seed = Fingerprint::of(&texts.first().map(|text| &text.tokens)).to_string();
        let mut group = Group {
            texts,
            encoded,
            lexicons: &lexicons,
            random: ChaCha8Rng::from_seed(seed.as_bytes().try_into().expect("it has 32 digits")),
            lessons: Vec::new(),
        };
        if texts.len() > 1 && texts.iter().all(|text| !text.tokens.is_empty()) {
            group.fill();
        }
        group.lessons
    };
    Ok(corpus
        .par_iter()
        .zip(&encoded)
        .flat_map_iter(of_group)
        .collect())
}

fn encode(
    encoder: &Encoder,
    corpus: &[Translations],
    progress: &dyn Progress,
) -> Result<Vec<Vec<Encoded>>, Error> {
    let tokens: Vec<Vec<&str>> = (corpus.iter().flatten())
        .map(|text| text.tokens.iter().map(AsRef::as_ref).collect())
        .collect();
    let texts: Vec<&[&str]> = tokens.iter().map(Vec::as_slice).collect();
    let mut encoded = encoder.encode_tokens(&texts, progress)?.into_iter();
    Ok((corpus
        .iter()
        .map(|group| encoded.by_ref().take(group.len()).collect()))
    .collect())
}

struct Group<'a> {
    texts: &'a [Text],
    encoded: &'a [Encoded],
    lexicons: &'a HashMap<&'a str, Lexicon<'a>>,
    random: ChaCha8Rng,
    lessons: Vec<Lesson>,
}

impl Group<'_> {
    fn fill(&mut self) {
        let english = self.texts.iter().position(Text::is_english);
        let mut affirmed = Vec::new();
        for (at, text) in self.texts.iter().enumerate() {
            let copies = match text.is_english() {
                true => 1 + self.texts.len() / TRANSLATIONS_PER_COPY,
                false => usize::from(self.random.random_bool(DAMAGE_OTHERS)),
            };
            let mut damager = Damager {
                lexicon: &self.lexicons[text.language.code()],
                tokens: &text.tokens,
                random: &mut self.random,
            };
            let mut edits: Vec<Edit> = (0..copies).filter_map(|_| damager.any()).collect();
            // Few texts have a negation to lose, so each of those loses it.
            let affirmation = damager.affirm();
            affirmed.extend(affirmation.as_ref().map(|edit| edit.apply(&text.tokens)));
            edits.extend(affirmation);
            for edit in edits {
                let others: Vec<usize> =
                    (0..self.texts.len()).filter(|&other| other != at).collect();
                let partners: Vec<usize> = match english {
                    Some(english) if english != at && self.random.random_bool(0.6) => vec![english],
                    _ => {
                        let count = if text.is_english() { PARTNERS } else { 1 };
                        others
                            .choose_multiple(&mut self.random, count)
                            .copied()
                            .collect()
                    }
                };
                partners
                    .into_iter()
                    .for_each(|partner| self.add(at, &edit, partner));
            }
        }
        // Two texts that each lost their one negation agree again.
        for pair in affirmed.chunks_exact(2).take(PARTNERS) {
            self.lessons.push(intact(&pair[0], &pair[1]));
        }
        self.add_name(english);
    }

    /// The lesson of text `at` with `edit` beside text `partner`, and perhaps its contrasts.
    fn add(&mut self, at: usize, edit: &Edit, partner: usize) {
        let [own, other] = [at, partner].map(|index| &self.texts[index].tokens);
        let alignment = Alignment::new(Segment::new(&self.encoded[partner], &self.encoded[at]));
        let counterparts = self.counterparts(&alignment, [partner, at], &edit.old);
        // A free translation may lack those words too.
        if counterparts.is_empty() && !edit.old.is_empty() && edit.harm != Harm::Negation {
            return;
        }
        let damaged = edit.apply(own);
        if damaged == *own || damaged.is_empty() {
            return;
        }
        let new = edit.old.start..edit.old.start + edit.new.len();
        let changed = edit.old.len().max(edit.new.len()) as f32 / own.len() as f32;
        let tag = |is_wrong: bool| tags(is_wrong.then_some(edit.harm));
        let mut lesson = Lesson {
            tags: Segment::new(
                (0..other.len())
                    .map(|at| tag(counterparts.contains(&at)))
                    .collect(),
                (0..damaged.len())
                    .map(|at| tag(new.contains(&at)))
                    .collect(),
            ),
            hter: Some((GOOD_HTER + changed).min(1.0)),
            risk: Some(DAMAGED_RISK),
            ..Lesson::new(other, &damaged)
        };
        let (mut source, mut mt) = (partner, at);
        if self.random.random() {
            std::mem::swap(&mut lesson.tokens.source, &mut lesson.tokens.mt);
            std::mem::swap(&mut lesson.tags.source, &mut lesson.tags.mt);
            (source, mt) = (mt, source);
            lesson.hter = lesson
                .hter
                .filter(|_| changed < 0.3 || edit.old.len() == edit.new.len());
        }
        self.lessons.push(lesson);
        let [source, mt] = [source, mt].map(|index| &self.texts[index]);
        if self.random.random_bool(SHOW_INTACT) {
            self.lessons.push(intact(&source.tokens, &mt.tokens));
        }
        if self.random.random_bool(
            SHOW_GROSS
                * if mt.tokens.len() < SHORT_TOKENS {
                    3.0
                } else {
                    1.0
                },
        ) {
            let mut damager = Damager {
                lexicon: &self.lexicons[mt.language.code()],
                tokens: &mt.tokens,
                random: &mut self.random,
            };
            let edit = damager.gross(&source.tokens);
            self.lessons
                .extend(gross(&source.tokens, &mt.tokens, &edit));
        }
    }

    /// The tokens of the first text that translate tokens `old` of the second.
    fn counterparts(
        &self,
        alignment: &Alignment,
        texts: [usize; 2],
        old: &Range<usize>,
    ) -> Vec<usize> {
        let [others, own] = texts.map(|index| &self.encoded[index].spans);
        let is_old = |subword: usize| own[subword].clone().any(|token| old.contains(&token));
        let matched: Vec<usize> = (0..others.len())
            .filter(|&at| is_old(alignment.best.source[at]))
            .collect();
        let is_sure = matched
            .iter()
            .any(|&at| alignment.is_mutual(Side::Source, at));
        let tokens = matched.into_iter().flat_map(|at| others[at].clone());
        tokens.filter(|_| is_sure).collect()
    }

    /// A name that a translation kept is a right copy on its own too.
    fn add_name(&mut self, english: Option<usize>) {
        let Some(english) = english else { return };
        let tokens = &self.texts[english].tokens;
        let other = &self.texts[(english + 1) % self.texts.len()].tokens;
        let names = self.lexicons["en"].names_in(tokens);
        let is_kept = |name: &&Range<usize>| {
            tokens[(*name).clone()]
                .iter()
                .all(|word| other.contains(word))
        };
        if let Some(name) = names
            .iter()
            .find(is_kept)
            .filter(|_| self.random.random_bool(0.5))
        {
            let name = &tokens[name.clone()];
            self.lessons.push(intact(name, name));
        }
    }
}

/// For a token that has this `harm`, or none.
fn tags(harm: Option<Harm>) -> Tags {
    Tags {
        edited: Some(if harm.is_some() { 1.0 } else { GOOD_HTER }),
        is_wrong: Some(harm.is_some()),
        harm,
    }
}

fn intact(source: &[String], mt: &[String]) -> Lesson {
    let right = tags(None);
    Lesson {
        tags: Segment::new(vec![right; source.len()], vec![right; mt.len()]),
        hter: Some(GOOD_HTER),
        risk: Some(0.0),
        ..Lesson::new(source, mt)
    }
}

fn gross(source: &[String], mt: &[String], edit: &Edit) -> Option<Lesson> {
    let damaged = edit.apply(mt);
    let new = edit.old.start..edit.old.start + edit.new.len();
    let tag = |at| tags(new.contains(&at).then_some(edit.harm));
    // The same share of the source has lost its translation.
    let lost = edit.old.start * source.len() / mt.len()..edit.old.end * source.len() / mt.len();
    let source_tag = |at| Tags {
        edited: lost.contains(&at).then_some(1.0).or(tags(None).edited),
        ..Tags::default()
    };
    (damaged != mt && !damaged.is_empty()).then(|| Lesson {
        tags: Segment::new(
            (0..source.len()).map(source_tag).collect(),
            (0..damaged.len()).map(tag).collect(),
        ),
        hter: Some((GOOD_HTER + mtqe_metrics::hter(&damaged, mt) as f32 / 100.0).min(1.0)),
        risk: Some(DAMAGED_RISK),
        ..Lesson::new(source, &damaged)
    })
}
