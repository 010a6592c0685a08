//! Real CAT files: their segments, and the round trip with fixed scores, as lxml sees them.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use mtqe_formats::{HandOver, Languages, Row, Skip};
use mtqe_markup::{Code, Markup};
use serde::Deserialize;
use serde_json::json;

use super::{is_held, of_all, read, write};
use crate::check::Checks;
use crate::peers;

/// The samples with people's comments, and their segments.
const COMMENTED: [(&str, usize); 2] = [
    ("memoq-comments.mqxliff", 3),
    ("trados-comments.sdlxliff", 4),
];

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
    /// Each is the dialect's own, and every mark of Trados's has its comment.
    notes_are_native: bool,
    /// Whether each segment is newly confirmed and locked, in its dialect's way.
    locked: Vec<bool>,
    keeps_text: bool,
    keeps_bytes: bool,
    same_errors: bool,
    schema_can_fail: bool,
}

struct Trip {
    listed: Listed,
    rows: Vec<Row>,
    locked: usize,
    replaces_notes: bool,
    comes_out: bool,
}

type Claim = fn(&Trip, &Seen) -> bool;

const CLAIMS: [(&str, Claim); 13] = [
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
    ("each dialect's own comment", |_, seen| {
        seen.notes_are_native
    }),
    (
        "the locks that lxml finds, and none on what is held",
        |trip, seen| {
            let rows = trip
                .rows
                .iter()
                .enumerate()
                .filter(|(_, row)| is_bilingual(row));
            let locked: Vec<_> = rows
                .zip(&seen.locked)
                .filter(|(_, locked)| **locked)
                .collect();
            locked.len() == trip.locked && locked.iter().all(|((index, _), _)| !is_held(*index))
        },
    ),
    ("comments and locks leave the text as it was", |_, seen| {
        seen.keeps_text
    }),
    ("comments and locks come out again", |trip, _| {
        trip.comes_out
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

pub(super) fn run(checks: &mut Checks) -> Result<()> {
    let list = checks.reference("cat/SOURCES.tsv")?;
    let mut list = csv::ReaderBuilder::new().delimiter(b'\t').from_path(list)?;
    let folder = tempfile::tempdir()?;
    let (mut trips, mut files) = (Vec::new(), Vec::new());
    let commented = COMMENTED.map(|(file, segments)| Listed {
        file: file.into(),
        exercises: String::new(),
        segments,
    });
    let all = (list.deserialize().map(|listed| ("cat", listed)))
        .chain(commented.map(|listed| ("localisation", Ok(listed))));
    for (subfolder, listed) in all {
        let listed: Listed = listed?;
        let original = checks.reference(&format!("{subfolder}/{}", listed.file))?;
        let [scored, locked] =
            ["scored", "locked"].map(|kind| folder.path().join(format!("{kind}-{}", listed.file)));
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
        trips.push(Trip::new(
            listed,
            [&original, &scored, &locked],
            languages.as_ref(),
        )?);
        files.push(json!({
            "original": original, "scored": scored, "locked": locked, "languages": ["en-US", target]
        }));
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
    let locked: usize = trips.iter().map(|trip| trip.locked).sum();
    checks.at_least("real segments locked", locked as f64, 1.0);
    for (claim, holds) in CLAIMS {
        let files = trips.iter().zip(&seen);
        of_all(
            checks,
            claim,
            files.map(|(trip, seen)| (&*trip.listed.file, holds(trip, seen))),
        );
    }
    Ok(())
}

impl Trip {
    fn new(
        listed: Listed,
        [original, scored, locked]: [&Path; 3],
        languages: Option<&Languages>,
    ) -> Result<Self> {
        let (bytes, plain) = (fs::read(original)?, HandOver::default());
        let document = read(&listed.file, &bytes, languages)?;
        let lock = HandOver {
            lock: !document.is_tmx(),
            ..plain
        };
        fs::write(scored, write(&document, Some(12.5), plain)?.0)?;
        let (once, count) = write(&document, Some(12.5), lock)?;
        fs::write(locked, &once)?;
        let again = read(&listed.file, &once, languages)?;
        Ok(Self {
            replaces_notes: write(&again, Some(7.0), plain)? == write(&document, Some(7.0), lock)?,
            comes_out: write(&again, None, plain)?.0 == bytes,
            rows: document.rows().cloned().collect(),
            locked: count,
            listed,
        })
    }

    fn bilingual(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| is_bilingual(row))
    }
}

fn is_bilingual(row: &Row) -> bool {
    !letters(&row.source).is_empty() && !letters(&row.mt).is_empty()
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
