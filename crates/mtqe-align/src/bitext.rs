//! A training corpus, indexed once so that the rounds of EM hash nothing.

use foldhash::HashMap;

use crate::grid::Shape;

/// A cell whose word pair is not learnt from.
pub(crate) const WITHHELD: u32 = u32::MAX;

/// Words and word pairs are numbered in order of first occurrence, which keeps training
/// repeatable whatever the hash maps' seeds.
#[derive(Default)]
pub(crate) struct Bitext {
    pub(crate) source: Side,
    pub(crate) target: Side,
    /// The source and target word of each pair that occurs in some sentence.
    pub(crate) pairs: Vec<[u32; 2]>,
    pub(crate) sentences: Vec<Sentence>,
}

#[derive(Default)]
pub(crate) struct Side {
    /// Each word's hash.
    pub(crate) words: Vec<u64>,
    pub(crate) frequencies: Vec<u64>,
    ids: HashMap<u64, u32>,
}

pub(crate) struct Sentence {
    pub(crate) source: Vec<u32>,
    pub(crate) target: Vec<u32>,
    pub(crate) shape: Shape,
    /// The word pair in each cell of `shape`, or [`WITHHELD`].
    pub(crate) cells: Vec<u32>,
}

impl Bitext {
    /// A pair with an empty side says nothing about translation and only adds its words.
    pub(crate) fn new(
        pairs: impl IntoIterator<Item = (impl AsRef<[u64]>, impl AsRef<[u64]>)>,
    ) -> Self {
        let mut bitext = Self::default();
        // A small map for each target word stays in the cache while its row is filled.
        let mut pair_ids: Vec<HashMap<u32, u32>> = Vec::new();
        for (source, target) in pairs {
            let source = bitext.source.add(source.as_ref());
            let target = bitext.target.add(target.as_ref());
            if source.is_empty() || target.is_empty() {
                continue;
            }
            pair_ids.resize_with(bitext.target.words.len(), HashMap::default);
            let shape = Shape::new(source.len(), target.len());
            let mut cells = Vec::with_capacity(shape.width * target.len());
            for (row, &target_word) in target.iter().enumerate() {
                let ids = &mut pair_ids[target_word as usize];
                cells.extend(source[shape.columns(row)].iter().map(|&source_word| {
                    *ids.entry(source_word).or_insert_with(|| {
                        bitext.pairs.push([source_word, target_word]);
                        bitext.pairs.len() as u32 - 1
                    })
                }));
            }
            bitext.sentences.push(Sentence {
                source,
                target,
                shape,
                cells,
            });
        }
        bitext
    }
}

impl Side {
    /// Numbers the words in the order of their hashes. Returns each old number's new one.
    pub(crate) fn sort(&mut self) -> Vec<u32> {
        let mut order: Vec<usize> = (0..self.words.len()).collect();
        order.sort_unstable_by_key(|&old| self.words[old]);
        self.frequencies = order.iter().map(|&old| self.frequencies[old]).collect();
        let unsorted = self.words.clone();
        self.words.sort_unstable();
        self.ids = self.words.iter().copied().zip(0..).collect();
        unsorted.iter().map(|word| self.ids[word]).collect()
    }

    fn add(&mut self, words: &[u64]) -> Vec<u32> {
        let add = |&word: &u64| {
            let id = *self.ids.entry(word).or_insert_with(|| {
                self.words.push(word);
                self.frequencies.push(0);
                self.words.len() as u32 - 1
            });
            self.frequencies[id as usize] += 1;
            id
        };
        words.iter().map(add).collect()
    }
}
