use mtqe_metrics::{Bleu, Chrf, CorpusError, CorpusScore, Smoothing, Ter};

fn all(hypotheses: &[&str], references: &[&[&str]]) -> [Result<CorpusScore, CorpusError>; 4] {
    [
        Bleu::CORPUS.corpus(hypotheses, references),
        Ter::default().corpus(hypotheses, references),
        Chrf::default().corpus(hypotheses, references),
        Chrf::PLUS_PLUS.corpus(hypotheses, references),
    ]
}

#[test]
fn refusals() {
    let unequal = |index, found, expected| CorpusError::UnequalLengths {
        index,
        found,
        expected,
    };
    for (results, error) in [
        (all(&[], &[&[]]), CorpusError::NoHypotheses),
        (all(&["a"], &[]), CorpusError::NoReferences),
        (all(&["a", "b"], &[&["a", "b"], &["a"]]), unequal(1, 1, 2)),
        (all(&["a"], &[&["a", "b"]]), unequal(0, 2, 1)),
    ] {
        assert_eq!(results, [(); 4].map(|()| Err(error.clone())));
    }
}

/// The lines are sacrebleu 2.6.0's, but for the version.
#[test]
fn scores_and_signatures() {
    let hypotheses = ["The kettle boils slowly.", "Open the small valve, please"];
    let first = [
        "The kettle is boiling slowly.",
        "Please open the small valve.",
    ];
    let second = ["A kettle boils slowly.", "Open the valve."];
    let version = format!("mtqe-{}", env!("CARGO_PKG_VERSION"));
    let line =
        |score: Result<CorpusScore, _>| format!("{:.4}", score.unwrap()).replace(&version, "V");
    assert_eq!(
        all(&hypotheses, &[&first, &second]).map(line),
        [
            "BLEU|nrefs:2|case:mixed|eff:no|tok:13a|smooth:exp|version:V = 48.3270",
            "TER|nrefs:2|case:lc|tok:tercom|norm:no|punct:yes|asian:no|version:V = 35.2941",
            "chrF2|nrefs:2|case:mixed|eff:yes|nc:6|nw:0|space:no|version:V = 81.4863",
            "chrF2++|nrefs:2|case:mixed|eff:yes|nc:6|nw:2|space:no|version:V = 76.0189",
        ]
    );
    let floor = Bleu {
        smoothing: Smoothing::Floor(0.1),
        ..Bleu::SENTENCE
    };
    assert!(
        line(floor.corpus(&hypotheses, &[first])).contains("eff:yes|tok:13a|smooth:floor[0.10]|")
    );
    let wer = Ter {
        case_sensitive: true,
        shifts: false,
    };
    assert!(
        line(wer.corpus(&hypotheses, &[first])).ends_with("asian:no|shifts:no|version:V = 60.0000")
    );
}
