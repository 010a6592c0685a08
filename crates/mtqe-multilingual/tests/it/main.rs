//! The network on a toy task. `cargo xtask check multilingual` covers the built-in model.

mod damage;
mod toy;

use std::sync::LazyLock;

use mtqe_multilingual::{Adapter, Harm, Judgement, Model, Segment, Side, Silent, WordReader};
use mtqe_store::Stored;
use mtqe_words::Reader;

static MODEL: LazyLock<Model> = LazyLock::new(|| toy::train(toy::lessons(640), 8));

fn judge_with(model: &Model, pairs: &[(&str, &str)]) -> Vec<Judgement> {
    let tokens = |&(source, mt)| {
        Segment::new(source, mt).map(|text: &&str| text.split_whitespace().collect())
    };
    let segments: Vec<_> = pairs.iter().map(tokens).collect();
    model.judge(&toy::encoder(), &segments, &Silent).unwrap()
}

fn judge(source: &str, mt: &str) -> Judgement {
    judge_with(&MODEL, &[(source, mt)]).remove(0)
}

#[test]
fn it_learns_an_error_and_points_at_it_in_any_sentence() {
    let (plain, negated) = ("tea red dog big .", "tea red not dog big .");
    for text in [plain, negated] {
        assert!(judge(text, text).risk < 0.2, "{text}");
    }
    let [long, long_negated] = [plain, negated].map(|last| format!("cat cat blue fish . {last}"));
    for (source, mt, side, place) in [
        (negated, plain, Side::Source, 2..3),
        (plain, negated, Side::Mt, 2..3),
        (&long, &long_negated, Side::Mt, 7..8),
    ] {
        let judgement = judge(source, mt);
        let suspect = judgement.sentences.last().unwrap().suspect.clone().unwrap();
        assert!(
            judgement.risk > 0.8 && suspect.risk > 0.8,
            "{mt}: {}",
            judgement.risk
        );
        assert!(judgement.p_bad.side(side)[place.start] > 0.5, "{mt}");
        assert_eq!(
            (suspect.harm, suspect.side, suspect.place),
            (Harm::Negation, side, place)
        );
    }
}

#[test]
fn a_judgement_depends_on_its_segment_alone_and_survives_saving() {
    let pairs = [
        ("red cat .", "red not cat ."),
        ("", "dog"),
        ("big tea fish", "tea"),
    ];
    let loaded = Model::from_bytes(&MODEL.to_bytes().unwrap()).unwrap();
    assert_eq!(
        judge_with(&loaded, &pairs),
        pairs.map(|(source, mt)| judge(source, mt))
    );
}

#[test]
fn rules_score_what_needs_no_model_and_long_text_is_read_whole() {
    for (source, mt, hter) in [("cat", "", 100.0), ("12", "12", 0.0)] {
        let judgement = judge(source, mt);
        assert_eq!((judgement.hter, judgement.expected_error), (hter, None));
    }
    let judgement = judge(&"red cat ".repeat(450), &"red cat ".repeat(400));
    assert_eq!(judgement.p_bad.map(Vec::len), Segment::new(900, 800));
    assert_eq!(judgement.sentences.len(), 3);
}

#[test]
fn an_adapter_learns_a_teams_level_and_its_habits() {
    let texts: Vec<_> = toy::lessons(160)
        .iter()
        .map(|lesson| lesson.tokens.map(|side| side.join(" ")))
        .collect();
    let pairs: Vec<_> = texts
        .iter()
        .map(|text| (&*text.source, &*text.mt))
        .collect();
    let judgements = judge_with(&MODEL, &pairs);
    let rows: Vec<_> = judgements.iter().map(|one| (one, one.hter)).collect();
    // This team edits more, and dislikes fish.
    let label = |((_, mt), (_, hter)): (&(&str, &str), &(_, f64))| {
        hter + 20.0 + 15.0 * mt.matches("fish").count() as f64
    };
    let labels: Vec<f64> = pairs.iter().zip(&rows).map(label).collect();
    let (adapter, held_out) =
        Adapter::fit(&rows[..120], &labels[..120], &pairs[..120], &Silent).unwrap();
    let new: Vec<f64> = rows[120..]
        .iter()
        .map(|&(one, hter)| adapter.apply(one, hter))
        .collect();
    for (predicted, labels) in [(&held_out, &labels[..120]), (&new, &labels[120..])] {
        assert!(
            mtqe_eval::mae(predicted, labels).unwrap() < 4.0,
            "{predicted:.0?}"
        );
    }
}

#[test]
fn a_reader_has_a_row_for_each_token_and_the_end() {
    let sentence = Segment::new(vec!["cat"], vec!["\u{200b}", "cats", "."]);
    let reading = WordReader(toy::encoder())
        .read(&[&sentence], &Silent)
        .unwrap()
        .remove(0);
    assert_eq!(reading.states.len(), 4 * 64);
    assert!(
        reading.measures.len().is_multiple_of(4)
            && reading.measures.iter().all(|value| value.is_finite())
    );
}
