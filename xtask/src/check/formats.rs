//! Real CAT files: their segments, and the round trip with fixed scores, as lxml sees them.

use std::fs;
use std::io::Cursor;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use mtqe_formats::{Document, Input, Languages, Row, Score, Skip, Verdict};
use mtqe_markup::{Code, Markup};
use serde::Deserialize;
use serde_json::json;

use super::Checks;
use crate::peers;

/// A row of the reference folder's `SOURCES.tsv`.
#[derive(Deserialize)]
struct Listed {
    file: String,
    exercises: String,
    segments: usize,
}

#[derive(Deserialize)]
struct Seen {
    /// Each source and target, without white space.
    segments: Vec<[String; 2]>,
    /// Whether each has the same kinds of code, with the same native content, on both sides.
    intact: Vec<bool>,
    notes: usize,
    keeps_bytes: bool,
    same_errors: bool,
    schema_can_fail: bool,
}

struct Trip {
    listed: Listed,
    rows: Vec<Row>,
    replaces_notes: bool,
}

type Claim = fn(&Trip, &Seen) -> bool;

const CLAIMS: [(&str, Claim); 9] = [
    ("the listed number of segments", |trip, _| {
        trip.bilingual().count() == trip.listed.segments
    }),
    ("the listed number under translate=\"no\"", |trip, _| {
        let barred = trip
            .bilingual()
            .filter(|row| row.skip == Some(Skip::NoTranslate));
        barred.count() == trip.listed.not_to_translate()
    }),
    ("the text that lxml finds", |trip, seen| {
        let ours = trip
            .bilingual()
            .map(|row| [&row.source, &row.mt].map(|text| letters(text)));
        ours.eq(seen.segments.iter().cloned())
    }),
    (
        "equal codes where lxml finds a translation intact, and only there",
        |trip, seen| {
            let is_intact = |row: &Row| written_codes(&row.source) == written_codes(&row.mt);
            trip.bilingual()
                .map(is_intact)
                .eq(seen.intact.iter().copied())
        },
    ),
    ("one note for each scored segment", |trip, seen| {
        seen.notes == trip.rows.iter().filter(|row| row.skip.is_none()).count()
    }),
    ("every other byte kept", |_, seen| seen.keeps_bytes),
    ("scoring again replaces the notes", |trip, _| {
        trip.replaces_notes
    }),
    ("no new schema error", |_, seen| seen.same_errors),
    ("a misplaced note would be a schema error", |_, seen| {
        seen.schema_can_fail
    }),
];

pub fn run(checks: &mut Checks) -> Result<()> {
    let list = checks.reference("cat/SOURCES.tsv")?;
    let mut list = csv::ReaderBuilder::new().delimiter(b'\t').from_path(list)?;
    let folder = tempfile::tempdir()?;
    let (mut trips, mut files) = (Vec::new(), Vec::new());
    for listed in list.deserialize() {
        let listed: Listed = listed?;
        let original = checks.reference(&format!("cat/{}", listed.file))?;
        let scored = folder.path().join(&listed.file);
        // Only TMX offers a choice of languages.
        let target = if listed.file.contains("en-de") {
            "de"
        } else {
            "fr"
        };
        let languages = listed
            .file
            .ends_with(".tmx")
            .then(|| Languages::new("en", target));
        trips.push(Trip::new(listed, &original, &scored, languages.as_ref())?);
        files.push(json!({"original": original, "scored": scored, "languages": ["en-US", target]}));
    }
    let request = json!({"schemas": checks.reference("cat/schemas")?, "files": files});
    let seen: Vec<Seen> = peers::ask("cat_files", &request)?;
    ensure!(
        !trips.is_empty() && seen.len() == trips.len(),
        "no reply for some files"
    );

    let coded = trips
        .iter()
        .flat_map(Trip::bilingual)
        .filter(|row| !written_codes(&row.source).is_empty());
    let coded = coded.count();
    checks.holds(
        "some real segments have codes",
        coded > 0,
        format!("{coded} segments"),
    );
    for (claim, holds) in CLAIMS {
        let failed = trips
            .iter()
            .zip(&seen)
            .filter(|(trip, seen)| !holds(trip, seen));
        let failed: Vec<_> = failed.map(|(trip, _)| &*trip.listed.file).collect();
        let evidence = match failed.is_empty() {
            true => format!("all {} files", trips.len()),
            false => format!("not in {}", failed.join(", ")),
        };
        checks.holds(claim, failed.is_empty(), evidence);
    }
    Ok(())
}

impl Trip {
    fn new(
        listed: Listed,
        original: &Path,
        scored: &Path,
        languages: Option<&Languages>,
    ) -> Result<Self> {
        let read = |bytes| Document::read(Input::new(&listed.file, Cursor::new(bytes))?, languages);
        let document = read(fs::read(original)?)?;
        let once = write(&document, 12.5)?;
        fs::write(scored, &once)?;
        Ok(Self {
            replaces_notes: write(&read(once)?, 7.0)? == write(&document, 7.0)?,
            rows: document.rows().cloned().collect(),
            listed,
        })
    }

    fn bilingual(&self) -> impl Iterator<Item = &Row> {
        self.rows
            .iter()
            .filter(|row| !letters(&row.source).is_empty() && !letters(&row.mt).is_empty())
    }
}

impl Listed {
    /// The description gives it in words, by the attributes of units and groups alone.
    fn not_to_translate(&self) -> usize {
        let before = self
            .exercises
            .split_once(" of the counted segments under translate");
        let listed: usize = before
            .and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok())
            .unwrap_or(0);
        // Here an `sm translate="yes"` frees the second segment of a barred unit.
        listed.saturating_sub(usize::from(self.file == "x20-translate-no.xlf"))
    }
}

/// The codes that the reader wrote, and not those that a text holds as characters.
fn codes(text: &str) -> Vec<Range<usize>> {
    let markup = Markup::of(text);
    let is_ours =
        |code: &&Code| matches!(code.name, "g" | "x" | "bx" | "ex" | "ph" | "bpt" | "ept");
    markup
        .codes()
        .iter()
        .filter(is_ours)
        .map(|code| code.range.clone())
        .collect()
}

fn written_codes(text: &str) -> Vec<&str> {
    let mut codes: Vec<_> = codes(text).into_iter().map(|code| &text[code]).collect();
    codes.sort_unstable();
    codes
}

/// The text without its codes and white space.
fn letters(text: &str) -> String {
    let mut text = text.to_owned();
    for code in codes(&text).into_iter().rev() {
        text.replace_range(code, "");
    }
    text.split_whitespace().collect()
}

fn write(document: &Document, hter: f64) -> Result<Vec<u8>> {
    let score = Score {
        hter,
        high: 40.0,
        verdict: Some(Verdict::Ship),
        ..Score::default()
    };
    let mut bytes = Vec::new();
    document.write(&mut bytes, &vec![Some(score); document.rows().len()])?;
    Ok(bytes)
}
