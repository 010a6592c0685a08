//! A study's rows: train, dev and test, end to end.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use mtqe_estimator::LanguagePair;
use mtqe_features::{Column, Group, Matrix};
use mtqe_formats::{BlankPostEdit, Examples, Input, Options, Table, read_lines};
use mtqe_paper::{Given, Segment, TrainingRow};
use mtqe_text::Tokenization;
use rand::{SeedableRng, seq::SliceRandom};

use super::{Origin, Setup, Study, extra};
use crate::corpus::{Corpus, SETS};
use crate::names;
use crate::workspace::Workspace;

const MIN_TRAINING_ROWS: usize = 20;
/// The Williams test has `rows - 3` degrees of freedom.
const MIN_SCORED_ROWS: usize = 4;

pub struct Data {
    pub name: String,
    pub pair: LanguagePair,
    pub(super) is_sample: bool,
    pub segments: Vec<Segment<Vec<String>>>,
    pub labels: Vec<f64>,
    pub post_edits: Vec<Option<Vec<String>>>,
    pub train: Range<usize>,
    pub dev: Range<usize>,
    /// Empty if the corpus has no test set.
    pub test: Range<usize>,
    /// The user's own columns.
    pub extra: Option<Matrix>,
    baseline: Vec<Vec<f64>>,
    alignments: Vec<Vec<(usize, usize)>>,
}

/// A named split.
pub type Part = (&'static str, Range<usize>);

impl Data {
    pub fn load(workspace: &Workspace, study: &Study) -> Result<Self> {
        let name = study.corpus_name();
        let mut data = if SETS.contains(&name) {
            ensure!(
                study.pair.is_none(),
                "--pair is for a folder, and {name} is a known set"
            );
            Self::of_set(&Corpus::load(workspace, name)?)?
        } else if Path::new(name).is_dir() {
            let mut data = Self::of_folder(workspace, Path::new(name), study.tokenized)?;
            data.pair = study.pair.unwrap_or_else(|| data.identify_pair());
            data
        } else {
            return Err(names::unknown("folder or set", name, SETS));
        };
        data.name = name.to_owned();
        for (split, rows) in data.reported(study) {
            ensure!(
                rows.len() >= MIN_SCORED_ROWS,
                "{name} has {} {split} rows, and the statistics need {MIN_SCORED_ROWS}",
                rows.len()
            );
        }
        if let Some(path) = &study.extra {
            let table = extra::read(path, &data.parts());
            data.extra = Some(table.with_context(|| format!("--extra {}", path.display()))?);
            workspace.record_file(path)?;
        }
        Ok(data)
    }

    /// The first rows of an invented English-German table of sources, MT and post-edits.
    pub(super) fn sample_of_table(path: &Path) -> Result<Self> {
        let splits = vec![0..60, 60..72, 72..84];
        let mut data = Self::empty();
        for row in &Table::read(path)?.rows[..splits[2].end] {
            data.push(
                Tokenization::Raw,
                (&row.cells[0], &row.cells[1], Some(&row.cells[2])),
                None,
            );
        }
        (data.name, data.is_sample) = (path.display().to_string(), true);
        Ok(data.with_splits(splits))
    }

    pub fn description(&self) -> String {
        let sizes = self
            .parts()
            .map(|(split, rows)| format!("{} {split}", rows.len()));
        let sizes = sizes.join(", ");
        match self.is_sample {
            true => {
                format!("Data: the invented sample ({sizes} rows). These figures mean nothing.")
            }
            false => format!("Data: {} ({sizes} rows).", self.name),
        }
    }

    pub fn parts(&self) -> [Part; 3] {
        [
            ("train", self.train.clone()),
            ("dev", self.dev.clone()),
            ("test", self.test.clone()),
        ]
    }

    /// Dev, and test only on request.
    pub fn reported(&self, study: &Study) -> Vec<Part> {
        self.parts()[1..if study.test { 3 } else { 2 }].to_vec()
    }

    /// Every column that a row can use.
    pub fn catalogue(&self) -> Vec<Column> {
        let extra = self.extra.iter().flat_map(|extra| extra.columns().to_vec());
        Group::PAPER
            .into_iter()
            .flat_map(Group::columns)
            .chain(extra)
            .collect()
    }

    /// The examples that `setup` trains on. A smaller sample is part of every larger one.
    pub fn training(&self, setup: &Setup) -> Result<Vec<TrainingRow>> {
        let all = self.train.len();
        let wanted = setup.train_rows.unwrap_or(all);
        ensure!(
            (MIN_TRAINING_ROWS..=all).contains(&wanted),
            "cannot train on {wanted} rows: there are {all}, and at least {MIN_TRAINING_ROWS} are needed"
        );
        let mut rows: Vec<usize> = self.train.clone().collect();
        rows.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(setup.seed));
        rows.truncate(wanted);
        rows.sort_unstable();
        let example = |row: usize| TrainingRow {
            row,
            post_edit: self.post_edits[row].clone(),
            hter: self.labels[row],
        };
        Ok(rows.into_iter().map(example).collect())
    }

    pub fn given(&self, setup: &Setup) -> Given<'_> {
        Given {
            baseline: (setup.baseline == Origin::Organisers).then_some(&self.baseline),
            alignments: (setup.alignments == Origin::Organisers).then_some(&self.alignments),
        }
    }

    pub fn has_organisers_files(&self) -> bool {
        !self.baseline.is_empty()
    }

    /// The first training row with no post-edit, from 1.
    pub fn first_unedited_row(&self) -> Option<usize> {
        let post_edits = &self.post_edits[self.train.clone()];
        Some(post_edits.iter().position(Option::is_none)? + 1)
    }

    fn empty() -> Self {
        Self {
            name: String::new(),
            pair: english_german(),
            is_sample: false,
            segments: Vec::new(),
            labels: Vec::new(),
            post_edits: Vec::new(),
            train: 0..0,
            dev: 0..0,
            test: 0..0,
            extra: None,
            baseline: Vec::new(),
            alignments: Vec::new(),
        }
    }

    /// English-German, unless the text is clearly in other languages.
    fn identify_pair(&self) -> LanguagePair {
        let texts = Vec::from_iter(
            self.segments
                .iter()
                .map(|segment| segment.map(|tokens| tokens.join(" "))),
        );
        let texts = Vec::from_iter(texts.iter().map(|segment| segment.map(String::as_str)));
        mtqe_checks::identify_pair(&texts, Some(english_german())).unwrap_or_else(english_german)
    }

    fn of_set(corpus: &Corpus) -> Result<Self> {
        let mut data = Self::empty();
        data.pair = corpus.pair.parse()?;
        let mut ranges = Vec::new();
        for split in [&corpus.train, &corpus.dev, &corpus.test] {
            let start = data.segments.len();
            for row in 0..split.src.len() {
                let texts = (&*split.src[row], &*split.mt[row], Some(&*split.pe[row]));
                data.push(Tokenization::Given, texts, Some(split.hter[row]));
            }
            for (line, segment) in split.alignments.iter().zip(&data.segments[start..]) {
                let links = mtqe_align::parse_links(line, segment.source.len(), segment.mt.len())?;
                data.alignments.push(
                    links
                        .iter()
                        .map(|link| (link.source, link.target))
                        .collect(),
                );
            }
            data.baseline.extend_from_slice(&split.baseline);
            ranges.push(start..data.segments.len());
        }
        Ok(data.with_splits(ranges))
    }

    fn of_folder(workspace: &Workspace, folder: &Path, is_tokenized: bool) -> Result<Self> {
        let tokenization = if is_tokenized {
            Tokenization::Given
        } else {
            Tokenization::Raw
        };
        let mut data = Self::empty();
        let mut ranges = Vec::new();
        for split in ["train", "dev", "test"] {
            let start = data.segments.len();
            let path = |column| folder.join(format!("{split}.{column}"));
            let open = |column| -> Result<Input> {
                let input = Input::open(path(column))?;
                workspace.record_file(&path(column))?;
                Ok(input)
            };
            let optional = |column| path(column).exists().then(|| open(column)).transpose();
            if split != "test" || path("src").exists() || path("mt").exists() {
                let (source, mt) = (open("src")?, open("mt")?);
                let (post_edits, labels) = (optional("pe")?, optional("hter")?);
                ensure!(
                    post_edits.is_some() || labels.is_some(),
                    "{} needs {split}.pe, {split}.hter or both",
                    folder.display()
                );
                let options = Options {
                    blank_post_edit: Some(BlankPostEdit::Skip),
                    ..Options::default()
                };
                let read = Examples::parallel(source, mt, post_edits, labels, &options)?;
                read.notices
                    .iter()
                    .for_each(|notice| eprintln!("{split}: {notice}"));
                if read.skipped.total() > 0 {
                    if let Some(line) = first_gap(&read, &path("src"), &path("mt"))? {
                        bail!(
                            "line {line} of {} has no text, or neither a post-edit nor a label; \
                             fill it in or delete it from each of these files, so that \
                             predictions and translations stay parallel to them",
                            path("*").display()
                        );
                    }
                    eprintln!("{split}: left out {}", read.skipped);
                }
                for row in &read.rows {
                    let texts = (
                        &*row.segment.source,
                        &*row.segment.mt,
                        row.post_edit.as_deref(),
                    );
                    data.push(tokenization, texts, row.hter);
                }
            }
            ranges.push(start..data.segments.len());
        }
        Ok(data.with_splits(ranges))
    }

    fn push(
        &mut self,
        tokenization: Tokenization,
        (source, mt, post_edit): (&str, &str, Option<&str>),
        label: Option<f64>,
    ) {
        let (source, mt) = (tokenization.words(source), tokenization.words(mt));
        let post_edit = post_edit.map(|text| tokenization.words(text));
        let computed = || mtqe_metrics::hter(&mt, post_edit.as_deref().unwrap_or_default());
        self.labels.push(label.unwrap_or_else(computed));
        self.segments.push(Segment { source, mt });
        self.post_edits.push(post_edit);
    }

    fn with_splits(mut self, ranges: Vec<Range<usize>>) -> Self {
        [self.train, self.dev, self.test] = [0, 1, 2].map(|split| ranges[split].clone());
        self
    }
}

pub(super) fn english_german() -> LanguagePair {
    "en-de".parse().expect("it is a pair")
}

/// The first line that was left out above a line that was kept.
fn first_gap(read: &Examples, source: &Path, mt: &Path) -> Result<Option<usize>> {
    let mut rows = (read_lines(source)?.into_iter().zip(read_lines(mt)?)).zip(&read.rows);
    let gap =
        rows.position(|((source, mt), row)| source != row.segment.source || mt != row.segment.mt);
    Ok(gap.map(|index| index + 1))
}
