//! What the pipeline promises: no leak from post-edits, and no needless or stale stage.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Mutex;

use mtqe_features::{Group, Matrix};
use mtqe_lm::NgramModel;
use mtqe_paper::*;
use mtqe_store::Cache;
use tempfile::TempDir;

use crate::tokens;

const ROWS: usize = 40;
const TRAINING_ROWS: usize = 30;

struct Experiment {
    folder: TempDir,
    segments: Vec<Segment<Vec<String>>>,
    training: Vec<TrainingRow>,
    resources: Resources,
}

impl Experiment {
    /// Odd rows have a wrong word. The last two have an empty side.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name)
        };
        let good = |row| format!("Nimm Teil {row} heraus");
        let segment = |row| Segment {
            source: tokens(&format!("Take part {row} out")),
            mt: tokens(&good(row).replace("heraus", ["heraus", "aus"][row % 2])),
        };
        let mut segments: Vec<_> = (0..ROWS).map(segment).collect();
        segments[ROWS - 1].mt.clear();
        segments[ROWS - 2].source.clear();
        let example = |row| TrainingRow {
            row,
            post_edit: Some(tokens(&good(row))),
            hter: 25.0 * (row % 2) as f64,
        };
        let tree = "1\tGo\t_\tVERB\t_\t_\t0\troot\t_\t_\n2\tout\t_\tADV\t_\t_\t1\tadvmod\t_\t_\n\n";
        let language = |name, text| Language {
            treebanks: vec![write("trees", &tree.repeat(6))],
            text: vec![write(name, text)],
            lm: None,
        };
        let pseudo: String = (0..ROWS).map(|row| good(row) + "\n").collect();
        Self {
            training: (0..TRAINING_ROWS).map(example).collect(),
            resources: Resources {
                english: language("en", "Take it out.\n"),
                german: language("de", "Nimm es heraus.\n"),
                pseudo_references: Translations::File(write("pseudo", &pseudo)),
                back_translations: Translations::File(write("back", &"Take part\n".repeat(ROWS))),
                hub: Hub::new(folder.path()).with_offline(true),
            },
            segments,
            folder,
        }
    }

    /// The result of `work`, and the stages that it ran.
    fn run<T>(&self, work: impl FnOnce(&Pipeline) -> T) -> (T, Vec<String>) {
        let stages = Mutex::new(BTreeSet::new());
        let result = work(&Pipeline {
            segments: &self.segments,
            training: &self.training,
            given: Given::default(),
            resources: &self.resources,
            settings: Settings::default(),
            cache: &Cache::new(self.folder.path().join("cache"), []),
            progress: &|stage: Stage, _, _| stages.lock().unwrap().extend([stage.to_string()]),
        });
        (result, stages.into_inner().unwrap().into_iter().collect())
    }

    fn features(&self) -> (Matrix, Vec<String>) {
        self.run(|pipeline| pipeline.features(&Group::PAPER).unwrap())
    }
}

#[test]
fn it_learns_which_unseen_rows_are_wrong() {
    let (fit, _) = Experiment::new().run(|p| p.fit(&p.features(&Group::PAPER).unwrap()).unwrap());
    assert_eq!(fit.columns.len(), 75);
    for row in TRAINING_ROWS..ROWS - 2 {
        assert_eq!(
            fit.predictions[row] > 12.5,
            row % 2 == 1,
            "{:?}",
            fit.predictions
        );
    }
}

#[test]
fn a_post_edit_reaches_other_rows_features_but_never_its_own_or_its_twins() {
    let mut experiment = Experiment::new();
    experiment.segments[5].source = experiment.segments[3].source.clone();
    let (before, _) = experiment.features();
    experiment.training[3].post_edit = Some(experiment.segments[3].mt.clone());
    experiment.training[3].hter = 0.0;
    let (after, _) = experiment.features();
    assert_eq!(before.rows(&[3, 5]), after.rows(&[3, 5]));
    assert_ne!(before.rows(&[31]), after.rows(&[31]));
}

#[test]
fn a_change_reruns_only_the_stages_that_depend_on_it() {
    let mut experiment = Experiment::new();
    let (cold, stages) = experiment.features();
    assert_eq!(stages.len(), 5, "{stages:?}");
    assert_eq!(experiment.features(), (cold.clone(), Vec::new()));

    let arpa = experiment.folder.path().join("de.arpa");
    let model = NgramModel::estimate(2, [["Nimm", "Teil"]]).unwrap();
    model.write_arpa(fs::File::create(&arpa).unwrap()).unwrap();
    experiment.resources.german.lm = Some(arpa.display().to_string());
    let (with_arpa, stages) = experiment.features();
    assert_eq!(stages, [Stage::ModellingLanguage.to_string()]);
    assert_ne!(with_arpa.column("web-lm.mt"), cold.column("web-lm.mt"));

    fs::write(experiment.folder.path().join("back"), "out\n".repeat(ROWS)).unwrap();
    let (edited, stages) = experiment.features();
    assert_eq!(stages, [Stage::Translating.to_string()]);
    assert_ne!(edited, with_arpa);
}

#[test]
fn input_that_does_not_fit_together_is_refused() {
    let mut experiment = Experiment::new();
    let (model, _) = experiment.run(PaperModel::train);
    assert!(matches!(model, Err(Error::NotPortable(_))));

    experiment.training[1].post_edit = None;
    let (fit, _) = experiment.run(|p| p.fit(&p.features(&[Group::PseudoRefs])?));
    assert!(matches!(fit, Err(Error::NoPostEdit(1))));

    fs::remove_file(experiment.folder.path().join("trees")).unwrap();
    let (features, _) = experiment.run(|pipeline| pipeline.features(&[Group::Syntax]));
    assert_eq!(features.unwrap_err().fault(), Fault::Input);

    experiment.training[2].row = ROWS;
    let (features, _) = experiment.run(|pipeline| pipeline.features(&[]));
    assert!(matches!(features, Err(Error::TrainingRow(2))));
}
