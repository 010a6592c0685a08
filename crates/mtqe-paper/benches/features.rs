//! The out-of-fold baseline, web LM and alignment features of a small and a large training set.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use mtqe_features::Group;
use mtqe_paper::{Language, Pipeline, Resources, Segment, TrainingRow, Translations};
use mtqe_translate::ModelSource;

fn sentence(prefix: &str, row: usize) -> Vec<String> {
    (1..20)
        .map(|at| format!("{prefix}{}", row * at % 3001))
        .collect()
}

fn features(criterion: &mut Criterion) {
    let language = || Language {
        treebanks: Vec::new(),
        text: Vec::new(),
        lm: None,
    };
    let resources = Resources {
        english: language(),
        german: language(),
        pseudo_references: Translations::T5(ModelSource::t5_small()),
        back_translations: Translations::T5(ModelSource::flan_t5_small()),
        hub: mtqe_paper::Hub::from_env(),
    };
    for rows in [50, 3_000] {
        let segment = |row| Segment {
            source: sentence("e", row),
            mt: sentence("d", row),
        };
        let example = |row| TrainingRow {
            row,
            post_edit: Some(sentence("d", row)),
            hter: 0.0,
        };
        let pipeline = Pipeline {
            segments: &Vec::from_iter((0..rows).map(segment)),
            training: &Vec::from_iter((0..rows).map(example)),
            given: Default::default(),
            resources: &resources,
            settings: Default::default(),
            cache: &Default::default(),
            progress: &mtqe_paper::Silent,
        };
        let groups = [Group::Baseline, Group::WebLm, Group::Misc];
        criterion.bench_function(&format!("features/{rows}"), |bencher| {
            bencher.iter(|| pipeline.features(&groups).unwrap());
        });
    }
}

criterion_group!(benches, features);
criterion_main!(benches);
