use std::sync::Mutex;

use mtqe_translate::{ScoreOptions, Scored, Silent, T5};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::random_model::{RandomModel, on_threads, sentence};
use crate::reference;

const PROMPT: usize = 4;

fn score(model: &T5, pairs: &[(&str, &str)]) -> Vec<Scored> {
    let options = ScoreOptions {
        layers: vec![2, 1],
        source_states: true,
    };
    model.score(pairs, &options, &Silent).unwrap()
}

/// `tolerance` is for 8-bit weights. A CPU without VNNI gets 7, which doubles their rounding error.
#[track_caller]
fn assert_near(ours: &[f32], expected: &[f32], tolerance: f32) {
    let tolerance = tolerance * f32::from(i8::MAX) / mtqe_nn::linear::weight_limit();
    assert_eq!(ours.len(), expected.len());
    for (ours, expected) in ours.iter().zip(expected) {
        assert!(
            (ours - expected).abs() < tolerance,
            "{ours} is not {expected}"
        );
    }
}

fn check_against_f32(random: &RandomModel, source: &str, target: &str) {
    let scored = score(&random.load().unwrap(), &[(source, target)]).remove(0);
    let expected = reference::run(random, source, target);
    let text = PROMPT..expected.source_states.len() - 1;
    let source_states = expected.source_states[text.clone()].concat();
    assert_near(scored.source_states.as_slice(), &source_states, 0.15);
    assert_near(scored.states.as_slice(), &expected.states.concat(), 0.15);
    assert_eq!(scored.layer_states[0], scored.states);
    assert_ne!(scored.layer_states[1], scored.states);
    assert_eq!(scored.layer_states[1].len(), scored.target.len());

    let mut coverage = vec![0.0; text.len()];
    for (index, (distribution, token)) in expected.predictions.iter().enumerate() {
        let ours = &scored.target[index];
        let given = distribution[*token].ln();
        let best = distribution.iter().copied().fold(0.0, f32::max).ln();
        let entropy = distribution.iter().map(|p| -p * p.ln()).sum();
        let figures = [ours.log_probability, ours.margin, ours.entropy];
        assert_near(&figures, &[given, best - given, entropy], 0.25);

        let weights = &expected.attention[index][text.clone()];
        let total: f32 = weights.iter().sum();
        let most = weights
            .iter()
            .fold(0.0, |most, weight| (weight / total).max(most));
        let attended = ours.attended.map_or(0.0, |at| weights[at] / total);
        let figures = [ours.attention, attended, ours.source_share];
        assert_near(&figures, &[most, most, total / 2.0], 0.03);
        if !ours.span.is_empty() {
            coverage
                .iter_mut()
                .zip(weights)
                .for_each(|(sum, weight)| *sum += weight / total);
        }
    }
    let ours: Vec<f32> = scored
        .source
        .iter()
        .map(|subword| subword.coverage)
        .collect();
    // A sum over the whole target. Without VNNI, this model's dense activations lose a bit too.
    assert_near(&ours, &coverage, 0.12);
}

#[test]
fn agrees_with_plain_f32() {
    for is_flan in [false, true] {
        let random = RandomModel::new(is_flan);
        for (source, target) in [(0, 0), (0, 2), (3, 0), (14, 18)] {
            check_against_f32(&random, &sentence(1, source), &sentence(2, target));
        }
    }
}

#[test]
fn batch_order_and_threads_change_nothing() {
    let model = RandomModel::new(false).load().unwrap();
    assert_eq!(score(&model, &[]), []);
    let texts: Vec<_> = (0..31).map(|seed| sentence(seed, seed % 9)).collect();
    let mut pairs: Vec<(&str, &str)> = texts.windows(2).map(|two| (&*two[0], &*two[1])).collect();
    let alone: Vec<_> = on_threads(1, || {
        pairs
            .iter()
            .flat_map(|&pair| score(&model, &[pair]))
            .collect()
    });
    pairs.reverse();
    let reports = Mutex::new(Vec::new());
    let report = |_, done, total| reports.lock().unwrap().push((done, total));
    let options = ScoreOptions {
        layers: vec![2, 1],
        source_states: true,
    };
    let is_same = |index: usize, scored| scored == alone[29 - index];
    let same = on_threads(3, || model.score_with(&pairs, &options, &report, is_same));
    assert_eq!(same.unwrap(), [true; 30]);
    let reports = reports.into_inner().unwrap();
    assert!(reports.len() > 1 && reports.is_sorted() && reports.ends_with(&[(30, 30)]));
}

#[test]
fn spans_point_into_the_given_text() {
    let model = RandomModel::new(false).load().unwrap();
    // The text, its subwords, and a text that the model must read as the same.
    for (text, subwords, same) in [
        (" \t", &[][..], ""),
        ("  w1\u{a0}w2\r\n", &["w1", "w2"], "w1 w2"),
        ("Änb", &["Än", "b"], "änb"),
        ("A\u{308}n w1", &["A\u{308}n", "w1"], "än w1"),
        ("w1{a\\Ö}", &["w1", "{", "a", "\\", "Ö", "}"], "w1(a/ö)"),
        ("a日本", &["a", "a", "日本"], "a#"),
        ("w1</s>", &["w1", "</s>"], "w1#"),
    ] {
        let scored = score(&model, &[(text, text), (same, same)]);
        let spans = model.subwords(text).unwrap();
        assert_eq!(
            Vec::from_iter(spans.iter().map(|span| &text[span.clone()])),
            subwords
        );
        assert!(
            scored[0]
                .source
                .iter()
                .map(|subword| &subword.span)
                .eq(&spans)
        );
        let end = text.len()..text.len();
        let target_spans = scored[0].target.iter().map(|subword| &subword.span);
        assert!(target_spans.eq(spans.iter().chain([&end])));
        assert_eq!(scored[0].states, scored[1].states, "{text}");
    }
}

#[test]
fn any_text_has_valid_spans() {
    let model = RandomModel::new(false).load().unwrap();
    let parts = [
        "w1", " ", "İ", "ﬃ", "\u{308}", "¨", "\0", "▁", "😀", "<unk>", "\u{feff}", "Ä",
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..500 {
        let count = random.random_range(0..8);
        let text: String = (0..count)
            .map(|_| *parts.choose(&mut random).unwrap())
            .collect();
        let spans = model.subwords(&text).unwrap();
        assert!(spans.is_sorted_by_key(|span| span.start), "{text:?}");
        assert!(
            spans.into_iter().all(|span| text.get(span).is_some()),
            "{text:?}"
        );
    }
}

#[test]
fn refuses_long_texts_and_missing_layers() {
    let model = RandomModel::new(false).load().unwrap();
    let long = sentence(0, T5::MAX_SUBWORDS + 1);
    for (pairs, layers, message) in [
        (
            &[("", ""), ("w1", &*long), (&*long, "")][..],
            vec![],
            "target of pair 2 has 501",
        ),
        (
            &[(&*long, "")],
            vec![],
            "source of pair 1 has 501 subwords, and at most 500",
        ),
        (&[], vec![0], "no decoder layer 0"),
        (
            &[],
            vec![1, 3],
            "no decoder layer 3; this model has layers 1 to 2",
        ),
    ] {
        let options = ScoreOptions {
            layers,
            ..ScoreOptions::default()
        };
        let error = model.score(pairs, &options, &Silent).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
