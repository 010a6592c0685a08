//! Section 3.2.2: the shape of both dependency trees, their word classes and the parser's scores.

use std::collections::HashSet;

use crate::column::Feature;
use crate::tally::{count, mean};
use crate::{Column, Group};

/// What the syntactic features are computed from.
#[derive(Clone, Copy, Debug)]
pub struct Syntax<'a> {
    /// The English source.
    pub source: Tree<'a>,
    /// The German translation.
    pub mt: Tree<'a>,
}

/// A sentence in Universal Dependencies, as parallel columns, from any parser.
#[derive(Clone, Copy, Debug)]
pub struct Tree<'a> {
    /// The tokens.
    pub words: &'a [String],
    /// Universal part-of-speech tags.
    pub tags: &'a [String],
    /// Each word's head, counted from 0. The root has none.
    pub heads: &'a [Option<usize>],
    /// Each word's relation to its head, with its subtype.
    pub relations: &'a [String],
    /// The parser's score for the tree, per word.
    pub score: f64,
}

impl Syntax<'_> {
    /// The values of [`Group::Syntax`].
    pub fn values(&self) -> Vec<f64> {
        let side = |tree| SIDE_FEATURES.iter().map(move |feature| feature.2(tree));
        (side(&self.source).chain(side(&self.mt)))
            .chain(PAIR_FEATURES.iter().map(|feature| feature.2(self)))
            .collect()
    }
}

type MeasureSide = fn(&Tree) -> f64;
type MeasurePair = fn(&Syntax) -> f64;

#[rustfmt::skip]
const SIDE_FEATURES: &[Feature<MeasureSide>] = &[
    ("width", "dependents of the root word",
        |t| t.heads.iter().flatten().filter(|&&head| t.heads.get(head) == Some(&None)).count() as f64),
    ("depth", "most levels below the root word", |t| t.depths().fold(0.0, f64::max)),
    ("mean_depth", "mean levels below the root word", |t| mean(t.depths())),
    ("internal", "share of words with dependents", |t| {
        let heads = t.heads_of(|_| true);
        mean((0..t.heads.len()).map(|word| heads.contains(&word)))
    }),
    ("verbs", "verbs", |t| count(t.tags, is_verb)),
    ("verbs_with_subjects", "verbs with a subject of their own",
        |t| t.heads_of(is_subject).into_iter().filter(|&word| is_verb(t.tag(word))).count() as f64),
    ("nouns", "nouns and names", |t| count(t.tags, |tag| matches!(tag, "NOUN" | "PROPN"))),
    ("subjects", "subjects", |t| count(t.relations, is_subject)),
    ("verb_first", "whether a verb comes first", |t| is_verb(t.tag(0)).into()),
    ("conjunctions", "conjunctions", |t| count(t.tags, |tag| matches!(tag, "CCONJ" | "SCONJ"))),
    ("parse_score", "the parser's score, per word", |t| t.score),
];

#[rustfmt::skip]
const PAIR_FEATURES: &[Feature<MeasurePair>] = &[
    ("polite_imperative", "whether an English imperative became a polite German one",
        |s| (s.source.has_imperative() && has_polite_imperative(s.mt.words)).into()),
    ("src_relative_clauses", "source: relative clauses",
        |s| count(s.source.relations, |relation| relation.ends_with(":relcl"))),
    ("src_attributive_clauses", "source: other clauses that modify a noun",
        |s| count(s.source.relations, |relation| relation == "acl")),
    ("parse_score_gap", "the source's parse score minus the translation's",
        |s| s.source.score - s.mt.score),
];

pub(crate) fn columns() -> Vec<Column> {
    [
        Group::Syntax.describe_for(("src", "source"), SIDE_FEATURES),
        Group::Syntax.describe_for(("mt", "translation"), SIDE_FEATURES),
        Group::Syntax.describe(PAIR_FEATURES),
    ]
    .concat()
}

impl Tree<'_> {
    fn tag(&self, word: usize) -> &str {
        self.tags.get(word).map_or("", String::as_str)
    }

    fn depths(&self) -> impl Iterator<Item = f64> {
        let parent = |&word: &usize| *self.heads.get(word)?;
        (0..self.heads.len()).map(move |word| {
            let ancestors = std::iter::successors(parent(&word), parent);
            // The bound ends the walk if the heads form a cycle.
            ancestors.take(self.heads.len()).count() as f64
        })
    }

    /// The words, from 0, that have a dependent whose relation passes `test`.
    fn heads_of(&self, test: impl Fn(&str) -> bool) -> HashSet<usize> {
        (self.heads.iter().zip(self.relations))
            .filter(|(_, relation)| test(relation))
            .filter_map(|(head, _)| *head)
            .collect()
    }

    /// A leading verb, or a main verb with no subject, that is no participle.
    fn has_imperative(&self) -> bool {
        let with_subject = self.heads_of(is_subject);
        let mut words = self.words.iter().zip(self.heads).enumerate();
        words.any(|(index, (word, &head))| {
            self.tag(index) == "VERB"
                && (index == 0 || (head.is_none() && !with_subject.contains(&index)))
                && !word.ends_with("ing")
        })
    }
}

/// A clause that opens with a word in `-n` and `Sie`. The German treebanks hold too few
/// imperatives to learn them, so this is a rule on the words.
fn has_polite_imperative(words: &[String]) -> bool {
    const NOT_IMPERATIVES: [&str; 8] = [
        "wenn", "wann", "dann", "denn", "sofern", "können", "müssen", "sollten",
    ];
    (1..words.len()).any(|index| {
        let verb = &words[index - 1];
        let opens_clause =
            index == 1 || matches!(words[index - 2].as_str(), "," | ":" | "." | "und" | "oder");
        words[index] == "Sie"
            && opens_clause
            && verb.ends_with('n')
            && !NOT_IMPERATIVES.contains(&verb.to_lowercase().as_str())
    })
}

fn is_verb(tag: &str) -> bool {
    matches!(tag, "VERB" | "AUX")
}

fn is_subject(relation: &str) -> bool {
    relation.starts_with("nsubj") || relation.starts_with("csubj")
}
