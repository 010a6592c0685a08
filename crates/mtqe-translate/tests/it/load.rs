use std::fs;
use std::path::Path;

use mtqe_translate::{ScoreOptions, Silent, T5, Translator};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::Dtype;

use crate::random_model::RandomModel;

fn log_probability(model: &T5) -> f32 {
    let scored = model.score(&[("w1", "w2")], &ScoreOptions::default(), &Silent);
    scored.unwrap()[0].target[0].log_probability
}

#[test]
fn half_precision_files_load_under_other_identities() {
    let random = RandomModel::new(false);
    let original = random.load().unwrap();
    assert_eq!(
        original.identity(),
        RandomModel::new(false).load().unwrap().identity()
    );
    for dtype in [Dtype::F16, Dtype::BF16] {
        random.write_weights(dtype);
        let model = random.load().unwrap();
        assert!((log_probability(&model) - log_probability(&original)).abs() < 0.2);
        assert_ne!(model.identity(), original.identity());
    }
}

#[test]
fn a_bad_folder_gets_a_message() {
    let random = RandomModel::new(false);
    let check = |message: &str| {
        let error = random.load().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    };
    let config = random.folder.path().join("config.json");
    let original = fs::read_to_string(&config).unwrap();
    for (old, new, message) in [
        (
            &*original,
            "",
            "config.json is not part of a usable T5 model",
        ),
        ("\"t5\"", "\"marian\"", "model_type is `marian`"),
        ("relu", "swish", "feed_forward_proj is `swish`"),
        ("relu", "gated-gelu", "wi_0.weight is missing"),
        ("\"d_ff\":96", "\"d_ff\":0", "a size is too small"),
        (
            "\"d_ff\":96",
            "\"d_ff\":32",
            "shape [96, 64], but config.json implies [32, 64]",
        ),
        ("\"d_kv\":64", "\"d_kv\":48", "multiples of 64"),
        (
            "\"vocab_size\":298",
            "\"vocab_size\":9",
            "it has 298 subwords",
        ),
        ("{", "{\"eos_token_id\":298,", "token 298 is outside"),
        ("true", "false", "lm_head.weight is missing"),
    ] {
        fs::write(&config, original.replace(old, new)).unwrap();
        check(message);
    }
    fs::write(&config, original).unwrap();
    let weights = random.folder.path().join("model.safetensors");
    fs::write(&weights, &fs::read(&weights).unwrap()[..20_000]).unwrap();
    check("model.safetensors is not part of a usable T5 model");
    fs::remove_file(weights).unwrap();
    check("model.safetensors does not exist");
}

#[test]
fn damaged_files_never_panic() {
    let model = RandomModel::new(false);
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut refused = 0;
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let path = model.folder.path().join(name);
        let original = fs::read(&path).unwrap();
        let digits: Vec<_> = (0..original.len().min(4000))
            .filter(|&at| original[at].is_ascii_digit())
            .collect();
        for _ in 0..15 {
            let mut bytes = original.clone();
            bytes[digits[random.random_range(0..digits.len())]] = random.random_range(b'0'..=b':');
            fs::write(&path, bytes).unwrap();
            match model.load() {
                Ok(model) => assert!(log_probability(&model) <= 0.0),
                Err(_) => refused += 1,
            }
        }
        fs::write(&path, original).unwrap();
    }
    assert!((1..45).contains(&refused));
}

/// With `MTQE_WRITE_FIXTURES` set, this writes the fixture anew.
#[test]
fn the_tiny_fixture_is_the_generated_one_and_spells_ordinary_text() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/tiny-t5");
    let tiny = RandomModel::tiny();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let made = fs::read(tiny.folder.path().join(name)).unwrap();
        if std::env::var_os("MTQE_WRITE_FIXTURES").is_some() {
            fs::write(fixture.join(name), &made).unwrap();
        }
        assert!(fs::read(fixture.join(name)).unwrap() == made, "{name}");
    }
    let model = tiny.load().unwrap();
    assert_eq!(model.subwords("Größe: 5 €").unwrap().len(), 11);
    let translations = model.translate(&["The house is small."], &Silent).unwrap();
    assert!(!translations[0].is_empty());
}
