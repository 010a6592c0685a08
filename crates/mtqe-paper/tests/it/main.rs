//! Tests of the public API, offline, on the sample corpus and a tiny T5 of random weights.

mod model;
mod pipeline;
mod privacy;

use std::fs;
use std::path::{Path, PathBuf};

use mtqe_paper::*;
use mtqe_store::Cache;
use mtqe_text::Tokenization;

fn tokens(text: &str) -> Vec<String> {
    Tokenization::Given.words(text)
}

fn fixture(name: &str) -> PathBuf {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    fixtures.join(name)
}

/// A hub that has no model and may fetch none.
fn empty_hub() -> Hub {
    Hub::new(fixture("no-such-folder")).with_offline(true)
}

/// The sample's training rows, and any that a test adds.
#[derive(Default)]
struct Sample {
    segments: Vec<Segment<Vec<String>>>,
    training: Vec<TrainingRow>,
    settings: Settings,
}

impl Sample {
    fn new() -> Self {
        let read = |side| fs::read_to_string(fixture(&format!("sample/train.{side}"))).unwrap();
        let [sources, mts, post_edits] = ["src", "mt", "pe"].map(read);
        let mut sample = Self::default();
        for ((source, mt), post_edit) in sources.lines().zip(mts.lines()).zip(post_edits.lines()) {
            sample.learn(source, mt, post_edit);
        }
        sample
    }

    fn learn(&mut self, source: &str, mt: &str, post_edit: &str) {
        self.training.push(TrainingRow {
            row: self.segments.len(),
            hter: mtqe_metrics::hter(&tokens(mt), &tokens(post_edit)),
            post_edit: Some(tokens(post_edit)),
        });
        self.segments.push(Segment::new(tokens(source), tokens(mt)));
    }

    fn run<T>(&self, progress: &dyn Progress, work: impl FnOnce(&Pipeline) -> T) -> T {
        let language = |treebank, text| Language {
            treebanks: vec![fixture(treebank)],
            text: vec![fixture(text)],
            lm: None,
        };
        let t5 = Translations::T5(ModelSource::Folder(fixture("tiny-t5")));
        work(&Pipeline {
            segments: &self.segments,
            training: &self.training,
            given: Given::default(),
            resources: &Resources {
                english: language("sample/english.conllu", "sample/text.eng"),
                german: language("sample/german.conllu", "sample/text.deu"),
                pseudo_references: t5.clone(),
                back_translations: t5,
                hub: empty_hub(),
            },
            settings: self.settings,
            cache: &Cache::default(),
            progress,
        })
    }

    fn train(&self) -> PaperModel {
        self.run(&Silent, PaperModel::train).unwrap()
    }
}
