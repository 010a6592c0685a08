//! The encoder with a tiny random BERT. `cargo xtask check encoder` covers LaBSE.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use mtqe_encoder::{Encoded, Encoder, Error, Fault, Hub, ModelSource, Silent, covers};
use tempfile::TempDir;

const TINY: &str = "../../fixtures/tiny-bert";

/// A copy of the model that no other test shares, with one file changed.
fn copy_with(
    file: &str,
    change: impl Fn(String) -> String,
) -> (TempDir, Result<Arc<Encoder>, Error>) {
    static COPIES: AtomicUsize = AtomicUsize::new(0);
    let folder = TempDir::new().unwrap();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        fs::copy(Path::new(TINY).join(name), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join(file);
    let padding = " ".repeat(COPIES.fetch_add(1, Ordering::Relaxed));
    fs::write(&path, change(fs::read_to_string(&path).unwrap()) + &padding).unwrap();
    let encoder = load(folder.path());
    (folder, encoder)
}

fn load(folder: &Path) -> Result<Arc<Encoder>, Error> {
    Encoder::shared(
        &Hub::from_env(),
        &ModelSource::Folder(folder.into()),
        &Silent,
    )
}

fn fresh() -> (TempDir, Arc<Encoder>) {
    let (folder, encoder) = copy_with("config.json", |text| text);
    (folder, encoder.unwrap())
}

/// The results, and how many texts had to be encoded.
fn encode(encoder: &Encoder, texts: &[&str]) -> (Vec<Encoded>, usize) {
    let count = AtomicUsize::new(0);
    let encoded = encoder.encode(texts, &|_, done, _| count.store(done, Ordering::Relaxed));
    (encoded.unwrap(), count.into_inner())
}

#[test]
fn subwords_and_states_are_those_of_the_transformers_library() {
    let expected = fs::read(Path::new(TINY).join("expected.json")).unwrap();
    let expected: Vec<(String, Vec<u32>, Vec<f32>)> = serde_json::from_slice(&expected).unwrap();
    let (_folder, encoder) = fresh();
    for (text, ids, states) in expected {
        let found = encode(&encoder, &[&text]).0.remove(0);
        assert_eq!(found.ids, ids, "{text}");
        let rows = found.states.to_rows();
        let gaps = rows
            .as_slice()
            .iter()
            .zip(&states)
            .map(|(a, b)| (a - b).abs());
        assert!(gaps.fold(0.0, f32::max) < 0.15, "{text}");
    }
}

#[test]
fn a_result_does_not_depend_on_its_batch_and_equal_texts_are_encoded_once() {
    let [(_first, alone), (_second, together)] = [fresh(), fresh()];
    let (all, count) = encode(&together, &["red dog", "tea", "red  dog", "tea"]);
    assert_eq!(count, 2);
    assert_eq!(all[1], encode(&alone, &["tea"]).0[0]);
    assert_eq!(encode(&together, &["tea", "fish"]).1, 1);
}

#[test]
fn long_text_is_read_to_its_end() {
    let (_folder, encoder) = fresh();
    for (text, subwords) in [("cat dog ".repeat(50), 100), ("x".repeat(250), 250)] {
        let encoded = encode(&encoder, &[&text]).0.remove(0);
        assert_eq!(
            [encoded.ids.len(), encoded.states.to_rows().len()],
            [subwords + 2; 2]
        );
        assert_eq!(encoded.spans[subwords].end, text.trim_end().len());
    }
}

#[test]
fn subwords_know_their_tokens() {
    let (_folder, encoder) = fresh();
    let encoded = encoder.encode_tokens(&[&["cats", "\u{200b}", "大", "猫", "a-b"]], &Silent);
    let expected = [0..0, 0..1, 0..1, 2..3, 3..4, 4..5, 4..5, 4..5, 5..5];
    assert_eq!(encoded.unwrap()[0].spans, expected);
}

#[test]
fn kept_states_outlive_the_encoder_and_a_cut_file_is_passed_over() {
    let ((folder, encoder), kept) = (fresh(), TempDir::new().unwrap());
    drop(encoder);
    let run = || {
        let encoder = load(folder.path()).unwrap();
        encoder.keep_states_in(kept.path()).unwrap();
        encode(&encoder, &["big bird", "water"])
    };
    let (first, again) = (run(), run());
    assert_eq!((first.1, again.1), (2, 0));
    assert_eq!(first.0, again.0);

    let only = |folder: &Path| folder.read_dir().unwrap().next().unwrap().unwrap().path();
    let file = only(&only(kept.path()));
    mtqe_store::write_atomic(&file, &fs::read(&file).unwrap()[..100]).unwrap();
    assert_eq!(run(), first);
}

#[test]
fn files_of_another_model_are_refused_by_name() {
    for (file, old, new, message) in [
        (
            "config.json",
            "\"bert\"",
            "\"t5\"",
            "config.json is not a usable part",
        ),
        (
            "config.json",
            "\"num_hidden_layers\": 2",
            "\"num_hidden_layers\": 4",
            "layer.1",
        ),
        (
            "config.json",
            "\"num_attention_heads\": 1",
            "\"num_attention_heads\": 0",
            "too small",
        ),
        ("tokenizer.json", "[CLS]", "[cls]", "no [CLS] token"),
    ] {
        let error = copy_with(file, |text| text.replace(old, new))
            .1
            .unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(error.fault(), Fault::Input);
    }
}

#[test]
fn languages_are_known_under_any_of_their_tags() {
    for (tag, expected) in [
        ("no", true),
        ("tl", true),
        ("iw", true),
        ("zh-TW", true),
        ("dv", false),
    ] {
        assert_eq!(covers(&tag.parse().unwrap()), expected, "{tag}");
    }
}
