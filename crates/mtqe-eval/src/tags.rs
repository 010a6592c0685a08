use serde::{Deserialize, Serialize};

use crate::correlation::sorted_by_value;
use crate::error::{Error, check_column, check_length, check_rows};

/// How well predicted word tags match the true ones. Throughout, `true` means BAD.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TagScores {
    /// F1 of the OK class.
    pub f1_ok: f64,
    /// F1 of the BAD class.
    pub f1_bad: f64,
    /// The product of the two, WMT16's word-level metric.
    pub f1_mult: f64,
    /// Matthews' correlation; 0, its limit, when every word gets the same prediction.
    pub mcc: f64,
}

impl TagScores {
    /// Scores predicted tags. The true tags must hold both classes.
    pub fn new(predicted_bad: &[bool], is_bad: &[bool]) -> Result<Self, Error> {
        check_length("predictions", predicted_bad.len(), is_bad.len())?;
        let mut confusion = Confusion::all_predicted_bad(is_bad)?;
        let predicted_ok = predicted_bad.iter().zip(is_bad).filter(|&(&bad, _)| !bad);
        predicted_ok.for_each(|(_, &bad)| confusion.predict_ok(bad));
        Ok(confusion.scores())
    }

    /// Scores the tags that mark a word BAD when its probability is at least `threshold`.
    pub fn at_threshold(p_bad: &[f64], is_bad: &[bool], threshold: f64) -> Result<Self, Error> {
        check_column("predictions", p_bad, is_bad.len())?;
        let predicted_bad: Vec<bool> = p_bad.iter().map(|&p| p >= threshold).collect();
        Self::new(&predicted_bad, is_bad)
    }
}

/// The threshold for [`TagScores::at_threshold`] with the highest F1-mult, and its scores.
///
/// Every distinct probability is tried, and the lowest of equally good ones wins. Choose the
/// threshold on other rows than those you report.
pub fn best_threshold(p_bad: &[f64], is_bad: &[bool]) -> Result<(f64, TagScores), Error> {
    best_by(p_bad, is_bad, |scores| scores.f1_mult)
}

/// As [`best_threshold`], for Matthews' correlation.
pub fn best_mcc_threshold(p_bad: &[f64], is_bad: &[bool]) -> Result<(f64, TagScores), Error> {
    best_by(p_bad, is_bad, |scores| scores.mcc)
}

/// The area under the ROC curve: the chance that a bad item scores above a good one, with half for
/// a tie.
pub fn auc(p_bad: &[f64], is_bad: &[bool]) -> Result<f64, Error> {
    check_column("predictions", p_bad, is_bad.len())?;
    let all = Confusion::all_predicted_bad(is_bad)?;
    let (mut good_below, mut wins) = (0.0, 0.0);
    for tied in sorted_by_value(p_bad, is_bad.iter()).chunk_by(|a, b| a.0 == b.0) {
        let bad = tied.iter().filter(|item| *item.1).count() as f64;
        let good = tied.len() as f64 - bad;
        wins += bad * (good_below + good / 2.0);
        good_below += good;
    }
    Ok(wins / (all.true_bad * all.false_bad))
}

fn best_by(
    p_bad: &[f64],
    is_bad: &[bool],
    measure: fn(&TagScores) -> f64,
) -> Result<(f64, TagScores), Error> {
    check_column("predictions", p_bad, is_bad.len())?;
    let mut confusion = Confusion::all_predicted_bad(is_bad)?;
    let words = sorted_by_value(p_bad, is_bad.iter());
    let mut best = (words[0].0, confusion.scores());
    for tied in words.chunk_by(|a, b| a.0 == b.0) {
        let scores = confusion.scores();
        if measure(&scores) > measure(&best.1) {
            best = (tied[0].0, scores);
        }
        tied.iter().for_each(|&(_, &bad)| confusion.predict_ok(bad));
    }
    Ok(best)
}

/// Word counts, named by the prediction and whether it is right.
struct Confusion {
    true_bad: f64,
    false_bad: f64,
    true_ok: f64,
    false_ok: f64,
}

impl Confusion {
    fn all_predicted_bad(is_bad: &[bool]) -> Result<Self, Error> {
        check_rows("scoring word tags", is_bad.len(), 2)?;
        let bad = is_bad.iter().filter(|&&bad| bad).count();
        let ok = is_bad.len() - bad;
        if bad == 0 || ok == 0 {
            return Err(Error::Constant { what: "true tags" });
        }
        Ok(Self {
            true_bad: bad as f64,
            false_bad: ok as f64,
            true_ok: 0.0,
            false_ok: 0.0,
        })
    }

    /// Changes one word's prediction from BAD to OK.
    fn predict_ok(&mut self, is_bad: bool) {
        if is_bad {
            self.true_bad -= 1.0;
            self.false_ok += 1.0;
        } else {
            self.false_bad -= 1.0;
            self.true_ok += 1.0;
        }
    }

    fn scores(&self) -> TagScores {
        let Self {
            true_bad,
            false_bad,
            true_ok,
            false_ok,
        } = *self;
        let f1 = |right: f64| 2.0 * right / (2.0 * right + false_bad + false_ok);
        let (f1_ok, f1_bad) = (f1(true_ok), f1(true_bad));
        let margins = (true_bad + false_bad)
            * (true_bad + false_ok)
            * (true_ok + false_bad)
            * (true_ok + false_ok);
        let covariance = true_bad * true_ok - false_bad * false_ok;
        let mcc = if margins > 0.0 {
            covariance / margins.sqrt()
        } else {
            0.0
        };
        TagScores {
            f1_ok,
            f1_bad,
            f1_mult: f1_ok * f1_bad,
            mcc,
        }
    }
}
