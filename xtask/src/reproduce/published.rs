//! The figures that the paper reports, to print beside ours.

/// Each statistic of the training rows, for HTER and for BLEU.
pub const TABLE_1: [(&str, [f64; 2]); 7] = [
    ("mean", [25.79, 0.61]),
    ("std", [20.59, 0.24]),
    ("min", [0.0, 0.07]),
    ("25%", [9.10, 0.42]),
    ("50%", [23.08, 0.60]),
    ("75%", [38.46, 0.80]),
    ("max", [100.0, 1.0]),
];

pub const HTER_BLEU_PEARSON: f64 = -0.8423;
pub const HTER_BIGRAM_PEARSON: f64 = -0.943;

/// Each row's Pearson, MAE and RMSE, on dev (Table 2) and on test (Table 3).
pub const TABLES_2_AND_3: [(&str, [[f64; 3]; 2]); 5] = [
    ("baseline", [[0.387, 13.83, 18.98], [0.370, 13.43, 18.05]]),
    ("syntax", [[0.438, 13.50, 18.51], [0.445, 12.95, 17.44]]),
    ("web-lm", [[0.469, 13.30, 18.24], [0.489, 12.72, 17.01]]),
    (
        "pseudo-refs",
        [[0.519, 12.75, 17.71], [0.530, 12.28, 16.51]],
    ),
    ("all", [[0.530, 12.60, 17.35], [0.525, 12.30, 16.41]]),
];

/// The ten features of section 4.6, in its order and under our names.
pub const IMPORTANT_FEATURES: [&str; 10] = [
    "pseudo-refs.pseudo_p2",
    "baseline.src_trigrams_q4",
    "baseline.src_lm",
    "syntax.parse_score_gap",
    "pseudo-refs.pseudo_bleu",
    "baseline.src_bigrams_q4",
    "pseudo-refs.back_bleu",
    "combinations.lm",
    "web-lm.mt",
    "baseline.src_translations",
];

/// The training row of section 4.7, counted from 1, and the HTER that the paper predicts for it.
pub const DISCUSSED_ROW: (usize, f64) = (8008, 7.899);
