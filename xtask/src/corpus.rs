//! The labelled sets of the manifest, and which lines and labels make up each.

use std::fs::File;
use std::io;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use crate::sets::Tarball;
use crate::workspace::Workspace;

/// The sets that [`Corpus::load`] knows.
pub const SETS: [&str; 9] = [
    "wmt16",
    "wmt19",
    "mlqe-en-de",
    "mlqe-en-zh",
    "mlqe-ro-en",
    "mlqe-et-en",
    "mlqe-ne-en",
    "mlqe-si-en",
    "mlqe-ru-en",
];

/// The 2017 training file starts with that year's additional rows.
const WMT17_ONLY_ROWS: usize = 11_000;
const WMT16_LABELS: &str = "wmt/AfterPreprocessingTask1.zip";
/// For each split: the stem of its text, its post-edits, its word tags and its labels in the zip.
const WMT16_SPLITS: [[&str; 4]; 3] = [
    ["train", "train.pe", "train.tags", "traindata.txt"],
    ["dev", "dev.pe", "dev.tags", "validdata.txt"],
    [
        "test.2016",
        "en-de_task1_test.2016.pe",
        "en-de_task2_test.2016.tags",
        "testdata.txt",
    ],
];
const SPLIT_NAMES: [&str; 3] = ["train", "dev", "test"];

pub struct Corpus {
    /// The language pair, as in `en-de`.
    pub pair: &'static str,
    pub train: Split,
    pub dev: Split,
    pub test: Split,
}

/// Line-parallel columns of tokenised text and what the organisers gave with it.
#[derive(Clone, Default, Serialize)]
pub struct Split {
    pub src: Vec<String>,
    pub mt: Vec<String>,
    pub pe: Vec<String>,
    /// On the 0-100 scale, capped.
    pub hter: Vec<f64>,
    /// The 17 baseline features. WMT16 only, else empty.
    pub baseline: Vec<Vec<f64>>,
    /// Lines of `source-target` pairs. WMT16 only, else empty.
    pub alignments: Vec<String>,
    /// Whether each MT token is tagged BAD. WMT16 only, else empty.
    pub bad_words: Vec<Vec<bool>>,
    /// Whether each source token is. MLQE-PE only, else empty.
    pub bad_source_words: Vec<Vec<bool>>,
}

impl Corpus {
    pub fn load(workspace: &Workspace, set: &str) -> Result<Self> {
        // Fetched together, so that one message lists whatever is missing.
        workspace.fetch(&Self::files(set)?)?;
        let pair = Self::pair(set);
        let split = |index: usize| match set {
            "wmt16" => wmt16_split(workspace, WMT16_SPLITS[index]),
            "wmt19" => unit_scale_split(|column| {
                workspace.lines(&format!("wmt19/{}.{column}", SPLIT_NAMES[index]))
            }),
            _ => mlqe_split(workspace, pair, SPLIT_NAMES[index]),
        };
        Ok(Self {
            pair,
            train: split(0)?,
            dev: split(1)?,
            test: split(2)?,
        })
    }

    /// The language pair of one of the [`SETS`].
    pub fn pair(set: &str) -> &'static str {
        let known = SETS.into_iter().find(|known| *known == set);
        known
            .and_then(|set| set.strip_prefix("mlqe-"))
            .unwrap_or("en-de")
    }

    /// The manifest's files that make up `set`.
    pub fn files(set: &str) -> Result<Vec<String>> {
        let prefix = match set {
            "wmt16" => "wmt/".to_owned(),
            "wmt19" => "wmt19/".to_owned(),
            _ if SETS.contains(&set) => set.replacen("mlqe-", "mlqe-pe/", 1),
            _ => bail!("unknown set `{set}`; the sets are {}", SETS.join(", ")),
        };
        let mut files = files_under(&prefix);
        // WMT16's `.hter` files hold the labels of 2017.
        files.retain(|name| set != "wmt16" || !name.ends_with(".hter"));
        Ok(files)
    }
}

/// The manifest's names that start with `prefix`.
pub fn files_under(prefix: &str) -> Vec<String> {
    mtqe_data::resources()
        .iter()
        .map(|resource| resource.name.to_string())
        .filter(|name| name.starts_with(prefix))
        .collect()
}

/// The untokenised English and German sides of the news and Tatoeba text.
pub fn parallel_text(workspace: &Workspace) -> Result<(Vec<String>, Vec<String>)> {
    let (mut english, mut german) = (Vec::new(), Vec::new());
    for name in files_under("text/") {
        if let Some(stem) = name.strip_suffix(".eng") {
            english.extend(workspace.lines(&name)?);
            german.extend(workspace.lines(&format!("{stem}.deu"))?);
        }
    }
    Ok((english, german))
}

fn wmt16_split(workspace: &Workspace, [stem, pe, tags, labels]: [&str; 4]) -> Result<Split> {
    let skipped = if stem == "train" { WMT17_ONLY_ROWS } else { 0 };
    let lines = |name: &str| -> Result<Vec<String>> {
        Ok(workspace.lines(&format!("wmt/{name}"))?.split_off(skipped))
    };
    let mut archive = zip::ZipArchive::new(File::open(workspace.file(WMT16_LABELS)?)?)?;
    let member = format!("AfterPreprocessingTask1/QualityEstimation_WMT2016/Task1/{labels}");
    let mut split = Split {
        src: lines(&format!("{stem}.src"))?,
        mt: lines(&format!("{stem}.mt"))?,
        pe: lines(pe)?,
        alignments: lines(&format!("{stem}.align"))?,
        bad_words: bad_words(&lines(tags)?),
        ..Split::default()
    };
    for line in io::read_to_string(archive.by_name(&member)?)?.lines() {
        let mut values = (line.split(','))
            .map(|value| value.trim().parse())
            .collect::<Result<Vec<f64>, _>>()?;
        split.hter.extend(values.pop().map(|hter| hter.min(100.0)));
        split.baseline.push(values);
    }
    ensure!(
        split.hter.len() == split.src.len(),
        "{member} does not match its text"
    );
    Ok(split)
}

fn mlqe_split(workspace: &Workspace, pair: &str, split: &str) -> Result<Split> {
    let columns = Tarball::open(workspace, &format!("mlqe-pe/{pair}-{split}.tar.gz"))?;
    Ok(Split {
        bad_source_words: bad_words(&columns.lines(".source_tags")?),
        ..unit_scale_split(|column| columns.lines(&format!(".{column}")))?
    })
}

fn bad_words(lines: &[String]) -> Vec<Vec<bool>> {
    let tags = |line: &String| line.split_whitespace().map(|tag| tag == "BAD").collect();
    lines.iter().map(tags).collect()
}

/// A split whose labels run from 0 to 1.
fn unit_scale_split(lines: impl Fn(&str) -> Result<Vec<String>>) -> Result<Split> {
    let percent = |label: &String| Ok((label.trim().parse::<f64>()? * 100.0).min(100.0));
    Ok(Split {
        src: lines("src")?,
        mt: lines("mt")?,
        pe: lines("pe")?,
        hter: lines("hter")?.iter().map(percent).collect::<Result<_>>()?,
        ..Split::default()
    })
}
