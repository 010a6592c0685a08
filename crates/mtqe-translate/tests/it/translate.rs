use mtqe_translate::{ScoreOptions, Silent, T5, Translator};

use crate::random_model::{RandomModel, on_threads, sentence};

fn translate(model: &T5, sentences: &[&str]) -> Vec<String> {
    model.translate(sentences, &Silent).unwrap()
}

#[test]
fn blank_text_stays_blank() {
    let model = RandomModel::new(false).load().unwrap();
    assert!(translate(&model, &[]).is_empty());
    assert_eq!(translate(&model, &["", " \t"]), ["", ""]);
}

#[test]
fn each_subword_is_the_best_in_forced_scoring() {
    for is_flan in [false, true] {
        let model = RandomModel::new(is_flan).load().unwrap();
        let source = sentence(3, 6);
        let target = translate(&model, &[&source]).remove(0);
        let scored = model.score(&[(&source, &target)], &ScoreOptions::default(), &Silent);
        let mut subwords = scored.unwrap().remove(0).target;
        subwords.pop();
        assert!(!subwords.is_empty());
        assert!(
            subwords.iter().all(|subword| subword.margin == 0.0),
            "{subwords:?}"
        );
    }
}

#[test]
fn batch_order_and_threads_change_nothing() {
    let model = RandomModel::new(true).load().unwrap();
    let texts: Vec<_> = (0..11).map(|seed| sentence(seed, seed % 3)).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let alone: Vec<_> = on_threads(1, || {
        texts
            .iter()
            .flat_map(|text| translate(&model, &[text]))
            .collect()
    });
    assert_ne!(alone[1], alone[2]);
    let reversed: Vec<_> = texts.into_iter().rev().collect();
    let together = on_threads(3, || translate(&model, &reversed));
    assert!(together.iter().rev().eq(&alone));
}

#[test]
fn a_long_text_is_translated_to_its_end() {
    let model = RandomModel::new(false).load().unwrap();
    let (first, second) = (sentence(1, 60), sentence(2, 50));
    let all = translate(&model, &[&first, &format!("{first}\n{second}"), &second]);
    assert_eq!(all[1], format!("{} {}", all[0], all[2]));
}
