//! A `paper` model with an online translator and outside language models, all on loopback. It is a
//! program of its own with one test, since it sets environment variables.

#[path = "../../mtqe-translate/tests/it/mock_service.rs"]
mod mock_service;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::Path;

use mtqe_estimator::{Error, Estimator, Example, Hub, Kind, Resources, Segment, Stored, Trainer};
use mtqe_lm::{NgramModel, Server};
use mtqe_paper::Language;

use crate::mock_service::MockService;

fn set(variable: &str, value: impl AsRef<OsStr>) {
    // SAFETY: the only other threads are idle servers and an idle pool, which read no variable.
    unsafe { std::env::set_var(variable, value) }
}

fn lines(name: &str) -> Vec<String> {
    let text = fs::read_to_string(format!("../../fixtures/sample/{name}")).unwrap();
    text.lines().map(str::to_owned).collect()
}

fn language_model(order: usize, name: &str) -> NgramModel {
    NgramModel::estimate(order, lines(name).iter().map(|line| line.split(' '))).unwrap()
}

fn train(translator: &str, english_lm: &Path, german_lm: &str) -> Estimator {
    let sample = |name: String| vec![Path::new("../../fixtures/sample").join(name)];
    let language = |name, code, lm: &str| Language {
        treebanks: sample(format!("{name}.conllu")),
        text: sample(format!("text.{code}")),
        lm: Some(lm.to_owned()),
    };
    let column = |side| {
        ["train", "dev"]
            .map(|split| lines(&format!("{split}.{side}")))
            .concat()
    };
    let rows = column("src")
        .into_iter()
        .zip(column("mt"))
        .zip(column("pe"));
    let examples = Vec::from_iter(rows.map(|((source, mt), post_edit)| Example {
        segment: Segment { source, mt },
        post_edit: Some(post_edit),
        hter: None,
    }));
    let trainer = Trainer::new(Kind::Paper, "en-de".parse().unwrap()).resources(Resources {
        english: language("english", "eng", english_lm.to_str().unwrap()),
        german: language("german", "deu", german_lm),
        pseudo_references: translator.parse().unwrap(),
        back_translations: "../../fixtures/tiny-t5".parse().unwrap(),
        hub: Hub::from_env(),
    });
    trainer.train(&examples).unwrap()
}

#[test]
fn a_model_records_what_it_needs_and_sends_text_only_where_it_may() {
    let folder = tempfile::tempdir().unwrap();
    set("MTQE_CACHE", folder.path());
    set("MTQE_TRANSLATOR_KEY", "key-secret");
    set("MTQE_SEND_TO", "");
    let arpa = folder.path().join("english.arpa");
    let write_arpa =
        |order| language_model(order, "train.src").write_arpa(File::create(&arpa).unwrap());
    write_arpa(2).unwrap();
    let server = Server::bind("127.0.0.1:0").unwrap();
    let public = format!("http://{}", server.address());
    let private = public.replace("//", "//ana:lm-secret@") + "/";
    std::thread::spawn(move || server.serve(&language_model(2, "train.pe")));
    let mock = MockService::start();
    let service = format!("yandex@{}", mock.address);

    let trained = train(&service, &arpa, &private);
    let names = Vec::from_iter(trained.info().pretrained.iter().map(|used| &used.name));
    assert_eq!(
        [names[0], names[2], names[3]],
        [&service, arpa.to_str().unwrap(), &public]
    );
    let file = trained.to_bytes().unwrap();
    assert!(!String::from_utf8_lossy(&file).contains("-secret"));

    let job = [Segment::new(
        "Shut the new lid.",
        "Schließen Sie den neuen Deckel.",
    )];
    let score = |model: &Estimator| Ok::<_, Error>(model.score(&job)?.remove(0).unwrap());
    let loaded = || Estimator::from_bytes(&file).unwrap();
    let requests = mock.received().len();
    for (listed, missing) in [
        ("", format!("{service},{public}")),
        (&service, public.clone()),
    ] {
        set("MTQE_SEND_TO", listed);
        let error = score(&loaded()).unwrap_err().to_string();
        assert!(error.contains(&format!("add {missing} to")), "{error}");
    }
    assert_eq!(mock.received().len(), requests);

    set("MTQE_SEND_TO", format!("{private}, {service}"));
    assert_eq!(score(&loaded()).unwrap(), score(&trained).unwrap());
    assert_eq!(mock.received().len(), requests + 1);
    assert_eq!(mock.received()[requests].texts(), ["Shut the new lid."]);

    write_arpa(3).unwrap();
    assert!(matches!(score(&loaded()), Err(Error::PretrainedChanged(_))));
}
