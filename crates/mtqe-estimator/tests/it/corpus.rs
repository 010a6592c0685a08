//! Generated rows from English into a script without spaces, with errors that an editor mends.

use mtqe_estimator::{Example, Kind, Segment, Trainer};
use rand::{Rng, SeedableRng};

#[rustfmt::skip]
const WORDS: [(&str, &str); 12] = [
    ("red", "红"), ("blue", "蓝"), ("big", "大"), ("small", "小"), ("cat", "猫"), ("dog", "狗"),
    ("bird", "鸟"), ("fish", "鱼"), ("tea", "茶"), ("water", "水"), ("book", "书"), ("door", "门"),
];
const WRONG: [&str; 3] = ["错", "误", "乱"];

/// Sources, translations and post-edits.
pub(crate) fn texts(count: usize, seed: u64) -> Vec<[String; 3]> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let text = |_| {
        let (len, error_rate) = (random.random_range(5..9), random.random_range(0.0..0.4));
        let [mut source, mut mt, mut post_edit] = [const { String::new() }; 3];
        for word in rand::seq::index::sample(&mut random, WORDS.len(), len) {
            let (english, right) = WORDS[word];
            let wrong = WRONG[random.random_range(0..WRONG.len())];
            source += &format!("{english} ");
            mt += if random.random_bool(error_rate) {
                wrong
            } else {
                right
            };
            // The editor also has whims, which no model can foresee.
            post_edit += if random.random_bool(0.15) {
                "的"
            } else {
                right
            };
        }
        [
            source.trim_end().to_owned() + ".",
            mt + "。",
            post_edit + "。",
        ]
    };
    (0..count).map(text).collect()
}

pub(crate) fn rows(texts: &[[String; 3]]) -> Vec<Example<&str>> {
    (texts.iter())
        .map(|[source, mt, post_edit]| Example {
            segment: Segment::new(&**source, mt),
            post_edit: Some(post_edit),
            hter: None,
        })
        .collect()
}

pub(crate) fn segments(texts: &[[String; 3]]) -> Vec<Segment<&str>> {
    rows(texts).iter().map(|row| row.segment).collect()
}

pub(crate) fn trainer() -> Trainer<'static> {
    Trainer::new(Kind::Fast, "en-zh".parse().expect("a valid pair"))
}
