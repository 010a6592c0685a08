//! The kinds that run T5, with a tiny random one.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use mtqe_estimator::{
    Error, Estimate, Estimator, Evidence, Example, Fault, Hub, Kind, Resources, Segment, Silent,
    Start, Trainer,
};
use mtqe_paper::{Language, Translations};
use mtqe_store::Stored;
use tempfile::TempDir;

const FIXTURES: &str = "../../fixtures";
const T5_FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// The model's estimates for `fixtures/job.tsv`.
pub(crate) fn scores(model: &Estimator) -> Vec<Estimate> {
    let job = table("job.tsv").into_iter();
    let job: Vec<_> = job.map(|[_, source, mt]| Segment { source, mt }).collect();
    let estimates = model.score(&job).unwrap().into_iter();
    estimates.map(Result::unwrap).collect()
}

fn table(name: &str) -> Vec<[String; 3]> {
    let text = fs::read_to_string(Path::new(FIXTURES).join(name)).unwrap();
    let cells = |line: &str| [0, 1, 2].map(|at| line.split('\t').nth(at).unwrap().to_owned());
    text.lines().skip(1).map(cells).collect()
}

pub(crate) fn examples() -> Vec<Example<String>> {
    let example = |[source, mt, post_edit]: [String; 3]| Example {
        segment: Segment { source, mt },
        post_edit: Some(post_edit),
        hter: None,
    };
    table("post-edits.tsv")
        .into_iter()
        .take(60)
        .map(example)
        .collect()
}

fn copy_t5(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    for file in T5_FILES {
        let tiny = Path::new(FIXTURES).join("tiny-t5").join(file);
        fs::copy(tiny, folder.join(file)).unwrap();
    }
}

/// Changes one weight, so that the files still load.
fn alter_t5(folder: &Path) {
    let path = folder.join(T5_FILES[2]);
    let mut bytes = fs::read(&path).unwrap();
    let last_weight = bytes.len() - 4;
    bytes[last_weight] ^= 1;
    fs::write(path, bytes).unwrap();
}

fn trainer(kind: Kind, t5: &Path) -> Trainer<'static> {
    let trainer = Trainer::new(kind, "en-de".parse().unwrap());
    if kind == Kind::Neural {
        let trainer = trainer
            .start(Start::Scratch)
            .encoder(&Path::new(FIXTURES).join("tiny-bert"));
        return trainer.pretrained(t5.to_str().unwrap());
    }
    let sample = |name: String| vec![PathBuf::from(format!("{FIXTURES}/sample/{name}"))];
    let language = |name, code| Language {
        treebanks: sample(format!("{name}.conllu")),
        text: sample(format!("text.{code}")),
        lm: None,
    };
    let t5: Translations = t5.to_str().unwrap().parse().unwrap();
    trainer.resources(Resources {
        english: language("english", "eng"),
        german: language("german", "deu"),
        pseudo_references: t5.clone(),
        back_translations: t5,
        hub: Hub::from_env(),
    })
}

#[test]
fn each_kind_trains_saves_loads_and_scores_and_notices_another_t5() {
    for kind in [Kind::Neural, Kind::Paper] {
        let folder = TempDir::new().unwrap();
        let (t5, path) = (folder.path().join("t5"), folder.path().join("my.mtqe"));
        copy_t5(&t5);
        let trained = trainer(kind, &t5).train(&examples()).unwrap();
        let expected = scores(&trained);
        // The fixture's first row is good, and its second bad.
        assert!(
            expected[0].hter + 20.0 < expected[1].hter,
            "{kind}: {expected:?}"
        );
        trained.save(&path).unwrap();

        let loaded = Estimator::load(&path).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(scores(&loaded), expected, "{kind}"));
            }
        });

        alter_t5(&t5);
        let stale = Estimator::load(&path).unwrap();
        // Twice, since a refusal must not leave the wrong model loaded.
        for _ in 0..2 {
            let error = stale.preload(&Silent).unwrap_err();
            assert!(matches!(error, Error::PretrainedChanged(_)), "{error}");
        }
    }
}

#[test]
fn a_branch_is_recorded_as_its_commit() {
    let cache = TempDir::new().unwrap();
    let repository = cache.path().join("models--acme--t5");
    let publish = |commit: &str| {
        copy_t5(&repository.join("snapshots").join(commit));
        mtqe_store::write_atomic(repository.join("refs/main"), commit).unwrap();
    };
    let hub = || Hub::new(cache.path()).with_offline(true);
    let (first, second) = ("1".repeat(40), "2".repeat(40));
    publish(&first);
    let trainer = trainer(Kind::Neural, "acme/t5@main".as_ref()).hub(hub());
    let trained = trainer.train(&examples()).unwrap();
    assert_eq!(trained.info().pretrained[0].revision, first);

    publish(&second);
    alter_t5(&repository.join("snapshots").join(second));
    let loaded = Estimator::from_bytes(&trained.to_bytes().unwrap()).unwrap();
    assert_eq!(scores(&loaded.with_hub(hub())), scores(&trained));
}

#[test]
fn a_hub_that_fails_is_a_fault_of_the_network() {
    let cache = TempDir::new().unwrap();
    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let hub = Hub::new(cache.path()).with_endpoint(&format!("http://{closed}"));
    let trainer = trainer(Kind::Neural, "t5-small".as_ref()).hub(hub);
    assert_eq!(
        trainer.train(&examples()).unwrap_err().fault(),
        Fault::Network
    );
}

#[test]
fn an_ablation_loads_only_the_readers_that_it_keeps() {
    let t5 = Path::new(FIXTURES).join("tiny-t5");
    for (left_out, kept) in [(Evidence::T5, "tiny-bert"), (Evidence::Labse, "tiny-t5")] {
        let model = trainer(Kind::Neural, &t5)
            .without(left_out)
            .train(&examples())
            .unwrap();
        let [only] = &model.info().pretrained[..] else {
            panic!("{:?}", model.info())
        };
        assert!(only.name.ends_with(kept));
    }
    let refused = trainer(Kind::Paper, &t5)
        .without(Evidence::T5)
        .train(&examples());
    assert!(matches!(refused, Err(Error::FixedEvidence)));
}
