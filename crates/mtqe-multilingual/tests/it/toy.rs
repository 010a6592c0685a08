//! A toy task for the tiny BERT: a translation is its source, unless a negation is lost or added.

use std::sync::Arc;

use mtqe_encoder::{Hub, ModelSource};
use mtqe_multilingual::{Encoder, Harm, Lesson, Model, Options, Segment, Set, Silent, Tags};

const WORDS: [&str; 9] = [
    "red", "blue", "big", "small", "cat", "dog", "bird", "fish", "tea",
];

pub(crate) fn source() -> ModelSource {
    ModelSource::Folder("../../fixtures/tiny-bert".into())
}

pub(crate) fn encoder() -> Arc<Encoder> {
    Encoder::shared(&Hub::from_env(), &source(), &Silent).unwrap()
}

/// Every second one is wrong.
pub(crate) fn lessons(count: usize) -> Vec<Lesson> {
    let lesson = |index: usize| {
        let number = index * 7919;
        let mut words: Vec<&str> = (0..4)
            .map(|digit| WORDS[number / 9_usize.pow(digit) % 9])
            .collect();
        words.push(".");
        let mut negated = words.clone();
        negated.insert(index / 4 % 4, "not");
        let [source, mt] = [
            [&words, &words],
            [&negated, &words],
            [&negated, &negated],
            [&words, &negated],
        ][index % 4];
        let tags = |word: &&str| {
            let is_wrong = *word == "not" && source != mt;
            Tags {
                edited: Some(is_wrong.into()),
                is_wrong: Some(is_wrong),
                harm: is_wrong.then_some(Harm::Negation),
            }
        };
        let risk = f32::from(source != mt);
        Lesson {
            tags: Segment::new(source, mt).map(|side| side.iter().map(tags).collect()),
            hter: Some(0.05 + 0.2 * risk),
            rating: Some(-risk),
            risk: Some(risk),
            ..Lesson::new(source, mt)
        }
    };
    (0..count).map(lesson).collect()
}

pub(crate) fn train(lessons: Vec<Lesson>, epochs: usize) -> Model {
    let set = Set {
        lessons,
        ..Set::default()
    };
    let options = Options {
        members: 1,
        epochs,
        seed: 1,
    };
    Model::train(&encoder(), &[set], &options, &Silent).unwrap()
}
