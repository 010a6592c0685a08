//! From analyses to feature values: the one path for training rows and for new text.

use mtqe_core::Side;
use mtqe_features::{Group, Matrix, Miscellaneous, PseudoRefs, Syntax, Tree, WebLm};
use mtqe_parser::Parse;
use mtqe_text::{Tokenization, find_urls, is_quote};
use rayon::prelude::*;

use crate::Error;
use crate::analysers::alignment::Links;
use crate::analysers::web_lm::GermanScores;
use crate::preprocess::{Prepared, Preprocessor};

/// Segments, and each analysis of them on demand, with one entry for each segment.
pub(crate) trait Analyses {
    fn preprocessor(&self) -> &Preprocessor;
    fn segments(&self) -> &[Prepared<'_>];
    fn baseline(&self) -> Result<Vec<Vec<f64>>, Error>;
    fn parses(&self, side: Side) -> Result<Vec<Parse>, Error>;
    fn english_lm(&self) -> Result<Vec<Vec<f32>>, Error>;
    fn german_lm(&self) -> Result<Vec<GermanScores>, Error>;
    /// Raw translations of `side` into the other language.
    fn translations(&self, side: Side) -> Result<Vec<String>, Error>;
    fn alignments(&self) -> Result<Vec<Links>, Error>;
}

/// Joins the matrices of `groups`, and adds the combinations if they are among them.
pub(crate) fn join(
    rows: usize,
    groups: &[Group],
    mut matrix_of: impl FnMut(Group) -> Result<Matrix, Error>,
) -> Result<Matrix, Error> {
    let mut matrix = Matrix::empty(rows);
    for group in Group::PAPER
        .into_iter()
        .filter(|group| groups.contains(group))
    {
        matrix = match group {
            Group::Combinations => matrix.with_combinations()?,
            _ => matrix.join(&matrix_of(group)?)?,
        };
    }
    Ok(matrix)
}

pub(crate) fn of_group(group: Group, analyses: &impl Analyses) -> Result<Matrix, Error> {
    let segments = analyses.segments();
    let each = |values: &(dyn Fn(usize, &Prepared) -> Vec<f64> + Sync)| -> Vec<_> {
        let rows = segments.par_iter().enumerate();
        rows.map(|(row, segment)| values(row, segment)).collect()
    };
    let rows = match group {
        Group::Baseline => analyses.baseline()?,
        Group::Syntax => {
            let english = analyses.parses(Side::Source)?;
            let german = analyses.parses(Side::Mt)?;
            each(&|row, segment| {
                let source = tree(&segment.source.tokens, &english[row]);
                let mt = tree(&segment.mt.tokens, &german[row]);
                Syntax { source, mt }.values()
            })
        }
        Group::WebLm => {
            let (english, german) = (analyses.english_lm()?, analyses.german_lm()?);
            each(&|row, _| web_lm(&english[row], &german[row]))
        }
        Group::PseudoRefs => {
            let forward = analyses.translations(Side::Source)?;
            let back = analyses.translations(Side::Mt)?;
            let preprocessor = analyses.preprocessor();
            each(&|row, segment| pseudo_refs(preprocessor, segment, &forward[row], &back[row]))
        }
        Group::Misc => {
            let alignments = analyses.alignments()?;
            each(&|row, segment| miscellaneous(segment, &alignments[row]))
        }
        Group::Combinations | Group::Extra => return Ok(Matrix::empty(segments.len())),
    };
    Ok(Matrix::new(group.columns(), &rows)?)
}

fn tree<'a>(words: &'a [String], parse: &'a Parse) -> Tree<'a> {
    Tree {
        words,
        tags: &parse.tags,
        heads: &parse.heads,
        relations: &parse.labels,
        score: parse.score,
    }
}

fn web_lm(english: &[f32], german: &GermanScores) -> Vec<f64> {
    let scores = WebLm {
        source: english,
        mt: &german.whole,
        mt_split: &german.split,
        mt_unpunctuated: &german.unpunctuated,
        mt_unigrams: &german.unigrams,
        rare_threshold: german.rare_threshold,
    };
    scores.values()
}

fn pseudo_refs(steps: &Preprocessor, segment: &Prepared, forward: &str, back: &str) -> Vec<f64> {
    let forward = steps.german(&Tokenization::Raw.words(forward)).tokens;
    let back = steps.english(&Tokenization::Raw.words(back)).tokens;
    let texts = PseudoRefs {
        source: &with_plain_quotes(&segment.source.tokens),
        mt: &with_plain_quotes(&segment.mt.tokens),
        pseudo_reference: &with_plain_quotes(&forward),
        back_translation: &with_plain_quotes(&back),
    };
    texts.values()
}

/// Two systems that differ only in their style of quotation mark agree.
fn with_plain_quotes(tokens: &[String]) -> Vec<String> {
    let plain = |token: &String| if is_quote(token) { "\"" } else { token }.to_owned();
    tokens.iter().map(plain).collect()
}

fn miscellaneous(segment: &Prepared, alignment: &Links) -> Vec<f64> {
    let evidence = Miscellaneous {
        source: &segment.source,
        mt: &segment.mt,
        has_url: !find_urls(&segment.original.source).is_empty(),
        alignment,
    };
    evidence.values()
}
