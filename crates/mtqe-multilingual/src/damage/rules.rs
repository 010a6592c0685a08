//! The tables of negations and of words that exclude each other.

use mtqe_text::tokenize;

/// For each language: rewrites that take a negation away, and rewrites that add one.
const NEGATIONS: &str = include_str!("negations.tsv");
/// On each line, English words of which any one contradicts the others.
const CONTRASTS: &str = include_str!("contrasts.txt");

/// Tokens in lower case, and what replaces them.
pub(super) struct Rewrite {
    pub(super) old: Vec<String>,
    pub(super) new: Vec<String>,
}

#[derive(Default)]
pub(super) struct Rules {
    pub(super) affirming: Vec<Rewrite>,
    pub(super) negating: Vec<Rewrite>,
    pub(super) contrasting: Vec<Rewrite>,
}

impl Rules {
    pub(super) fn of(code: &str) -> Self {
        let mut rules = Self::default();
        let mut rows = NEGATIONS.lines().filter_map(|row| row.split_once('\t'));
        if let Some((_, row)) = rows.find(|(language, _)| *language == code) {
            let (affirming, negating) = row.split_once('\t').unwrap_or((row, ""));
            [rules.affirming, rules.negating] = [affirming, negating].map(|cell| {
                let pairs = cell.split('|').filter_map(|pair| pair.split_once('>'));
                pairs.map(|(old, new)| Rewrite::new(old, new)).collect()
            });
        }
        for line in CONTRASTS.lines().filter(|_| code == "en") {
            for old in line.split(' ') {
                let others = line.split(' ').filter(|&new| new != old);
                rules
                    .contrasting
                    .extend(others.map(|new| Rewrite::new(old, new)));
            }
        }
        rules
    }
}

impl Rewrite {
    fn new(old: &str, new: &str) -> Self {
        let tokens = |text: &str| {
            tokenize(text)
                .iter()
                .map(|token| token.text.to_string())
                .collect()
        };
        Self {
            old: tokens(&old.to_lowercase()),
            new: tokens(new),
        }
    }
}
