//! Real PO files and their round trip, as `msgfmt` and Translate Toolkit see them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use mtqe_formats::{HandOver, Row};
use serde::Deserialize;
use serde_json::json;

use super::{is_held, of_all, read, write};
use crate::check::Checks;
use crate::corpus::files_under;
use crate::peers;

const SAMPLES: [&str; 3] = [
    "fuzzy-context-plural.po",
    "legacy-charset.po",
    "multiline.po",
];

#[derive(Deserialize)]
struct Seen {
    /// Each `msgstr` of the scored file.
    forms: Vec<Form>,
    keeps_bytes: bool,
}

#[derive(Deserialize)]
struct Form {
    sources: Vec<String>,
    mt: String,
    /// The number of its message, which has so many comments of ours.
    message: usize,
    notes: usize,
    was_fuzzy: bool,
    is_fuzzy: bool,
}

struct Trip {
    name: String,
    rows: Vec<Row>,
    comes_out: bool,
    /// Whether `msgfmt --check` passes the original, the scored file, and the work alone.
    compiles: [bool; 3],
}

type Claim = fn(&Trip, &Seen) -> bool;

const CLAIMS: [(&str, Claim); 5] = [
    ("PO: the text that Translate Toolkit finds", |trip, seen| {
        let is_same =
            |(row, form): (&Row, &Form)| row.mt == form.mt && form.sources.contains(&row.source);
        trip.rows.len() == seen.forms.len() && trip.rows.iter().zip(&seen.forms).all(is_same)
    }),
    (
        "PO: a comment for each score, and fuzzy only if held or so before",
        |trip, seen| {
            let forms: Vec<_> = seen
                .forms
                .iter()
                .zip(trip.rows.iter().enumerate())
                .collect();
            forms
                .chunk_by(|a, b| a.0.message == b.0.message)
                .all(|message| {
                    let mut scored = message.iter().filter(|(_, (_, row))| row.skip.is_none());
                    let (count, first) = (scored.clone().count(), message[0].0);
                    let holds = scored.any(|(_, (index, _))| is_held(*index));
                    first.notes == count && first.is_fuzzy == (first.was_fuzzy || holds)
                })
        },
    ),
    ("PO: every other byte kept", |_, seen| seen.keeps_bytes),
    ("PO: our comments and flags come out again", |trip, _| {
        trip.comes_out
    }),
    (
        "PO: msgfmt --check passes where the input did",
        |trip, _| matches!(trip.compiles, [true, true, true] | [false, ..]),
    ),
];

pub(super) fn run(checks: &mut Checks) -> Result<()> {
    let mut originals = checks.workspace.fetch(&files_under("ui/"))?;
    for name in SAMPLES {
        originals.push(checks.reference(&format!("localisation/{name}"))?);
    }
    let folder = tempfile::tempdir()?;
    let (mut trips, mut files) = (Vec::new(), Vec::new());
    for (number, original) in originals.iter().enumerate() {
        let scored = folder.path().join(format!("{number}.po"));
        trips.push(Trip::new(original, &scored)?);
        files.push(json!({"original": original, "scored": scored}));
    }
    let seen: Vec<Seen> = peers::ask("po_files", &json!({ "files": files }))?;
    ensure!(seen.len() == trips.len(), "no reply for some files");
    let compiled = trips.iter().filter(|trip| trip.compiles[0]).count();
    checks.at_least("PO: inputs that pass msgfmt --check", compiled as f64, 1.0);
    for (claim, holds) in CLAIMS {
        let files = trips.iter().zip(&seen);
        of_all(
            checks,
            claim,
            files.map(|(trip, seen)| (&*trip.name, holds(trip, seen))),
        );
    }
    Ok(())
}

impl Trip {
    fn new(original: &Path, scored: &Path) -> Result<Self> {
        let name = original
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string();
        let bytes = fs::read(original)?;
        let document = read(&name, &bytes, None)?;
        let only_work = HandOver {
            only_work: true,
            ..HandOver::default()
        };
        let work = scored.with_extension("work.po");
        fs::write(&work, write(&document, Some(12.5), only_work)?.0)?;
        let (once, _) = write(&document, Some(12.5), HandOver::default())?;
        fs::write(scored, &once)?;
        let (bare, _) = write(&read(&name, &once, None)?, None, HandOver::default())?;
        Ok(Self {
            rows: document.rows().cloned().collect(),
            comes_out: bare == bytes,
            compiles: [compiles(original)?, compiles(scored)?, compiles(&work)?],
            name,
        })
    }
}

fn compiles(path: &Path) -> Result<bool> {
    let output = (Command::new("msgfmt")
        .args(["--check", "--output-file=-"])
        .arg(path))
    .output();
    Ok(output
        .context("cannot run msgfmt; install gettext")?
        .status
        .success())
}
