//! A generated language pair. Source word `sa` is `ta` in a post-edit, and the MT system sometimes
//! writes a word that starts with `x` in its place.

use mtqe_words::{Example, Segment};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) type Row<'a> = Example<Vec<&'a str>>;

const SOURCE: [&str; 16] = [
    "sa", "sb", "sc", "sd", "se", "sf", "sg", "sh", "si", "sj", "sk", "sl", "sm", "sn", "so", "sp",
];
const TARGET: [&str; 16] = [
    "ta", "tb", "tc", "td", "te", "tf", "tg", "th", "ti", "tj", "tk", "tl", "tm", "tn", "to", "tp",
];
const WRONG: [&str; 6] = ["xa", "xb", "xc", "xd", "xe", "xf"];

pub(crate) fn rows(count: usize, seed: u64) -> Vec<Row<'static>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let row = |_| {
        let (len, error_rate) = (random.random_range(5..9), random.random_range(0.0..0.4));
        let words = rand::seq::index::sample(&mut random, SOURCE.len(), len);
        let side = |side: [&'static str; 16]| {
            words
                .iter()
                .map(|word| side[word])
                .chain(["."])
                .collect::<Vec<_>>()
        };
        let mut mt = side(TARGET);
        for word in &mut mt[..len] {
            if random.random_bool(error_rate) {
                *word = WRONG.choose(&mut random).expect("there are wrong words");
            }
        }
        Row {
            segment: Segment {
                source: side(SOURCE),
                mt,
            },
            post_edit: Some(side(TARGET)),
            hter: None,
        }
    };
    (0..count).map(row).collect()
}

pub(crate) fn segments<'a>(rows: &[Row<'a>]) -> Vec<Segment<Vec<&'a str>>> {
    rows.iter().map(|row| row.segment.clone()).collect()
}
