//! The review page, worked in headless Chromium by `peers/review.js`.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use mtqe_core::{Finding, Severity, Side};
use mtqe_report::{Review, ReviewSegment};
use serde_json::{Value, json};

use super::Checks;
use crate::peers;
use crate::workspace::Workspace;

const PLAYWRIGHT: &str = "playwright-core@1.64.1";
/// The plain segments of each page. The small one has [`cases`] too.
const SMALL: usize = 300;
const LARGE: usize = 100_000;
const MARKUP: &str = "</script><script>document.body.remove()</script><img src=x><!--";
const FORMULA: &str = "=1+1, \"two\"\nlines";

pub fn run(checks: &mut Checks) -> Result<()> {
    let small = cases().into_iter().chain((0..SMALL).map(plain));
    let seen = drive([small.collect(), (0..LARGE).map(plain).collect()])?;
    let at = |pointer: &str| seen.pointer(pointer).unwrap_or(&Value::Null);
    for (claim, pointer, expected) in claims() {
        checks.holds(claim, *at(pointer) == expected, at(pointer));
    }
    check_download(checks, &seen["download"])?;
    let figure = |pointer| at(pointer).as_f64().unwrap_or(f64::NAN);
    checks.at_least("pixels for a text on A4", figure("/print/width"), 240.0);
    checks.at_least("on a phone of 390", figure("/phone/width"), 320.0);
    let elements = figure("/large/elements");
    checks.at_most("elements drawn for 100,000 segments", elements, 2500.0);
    checks.report("milliseconds at that size", at("/large/times"));
    Ok(())
}

/// Each claim, with where the driver reports on it and what it must have seen.
#[rustfmt::skip]
fn claims() -> Vec<(&'static str, &'static str, Value)> {
    let at_13_3 = ["336 words in 48 segments", "1,827 words in 261 segments"];
    let left = json!(["42.5", "42.5", "edit", "job", "sentence", "101–171 of 171", "186"]);
    vec![
        ("the page loads nothing and raises no error", "/faults", json!([])),
        ("it opens at the command's threshold", "/threshold/opened",
            json!(["13.25", "329 words in 47 segments", "1,834 words in 262 segments"])),
        ("a threshold can be typed", "/threshold/typed", json!(["13,3", at_13_3[0], at_13_3[1]])),
        ("one over 100 changes nothing", "/threshold/refused", json!([true, at_13_3[0], at_13_3[1]])),
        ("held and untranslated segments never ship", "/threshold/never", json!(["blank", "held", "new"])),
        ("they come first, then the worst score", "/findings/first", json!(["blank", "held", "new", "99"])),
        ("marks are at their places, after an emoji too", "/findings/places", json!(["Wait", "15", "Warten", "50"])),
        ("a message stays text", "/findings/message", json!(format!("Error, numbers: {MARKUP}"))),
        ("the risk shows", "/findings/risk", json!("risk 62%")),
        ("a missing translation has a label", "/findings/labels", json!(["Empty translation", "No translation"])),
        ("the menu filters by check", "/findings/filtered", json!(["held"])),
        ("and so does the overview", "/findings/clicked", json!(["blank"])),
        ("markup stays text", "/findings/markup", json!(MARKUP)),
        ("and makes no element", "/findings/injected", json!(0)),
        ("search finds text as it reads", "/search/found", json!(vec!["typeset"; 6])),
        ("an exact id comes first", "/search/first", json!("12")),
        ("Arabic that starts in Latin runs from the right", "/direction/sides", json!(["ltr", "rtl"])),
        ("its first tag is whole and at the right", "/direction/tag", json!(["ltr", true])),
        ("Back restores the controls and the rows", "/history/back", left.clone()),
        ("and so does a reload", "/history/reloaded", left),
        ("an address that does not fit is ignored", "/history/unfit",
            json!(["13.25", "13.5", "all", "worst", "", "1–100 of 311", "blank"])),
        ("the PDF has the header and every row", "/print/rows", json!(312)),
        ("marks are printed", "/print/mark", json!(["exact", "underline"])),
        ("paper stays light", "/print/scheme", json!("light")),
        ("the screen goes back to one page", "/print/after", json!(100)),
        ("a phone does not scroll sideways", "/phone/overflow", json!(0)),
        ("the theme follows the system", "/dark", json!(true)),
        ("a search reaches every segment", "/large/found", json!(["99998"])),
        ("the download is named after the job", "/download/edit/name", json!("job-edit.csv")),
    ]
}

fn check_download(checks: &mut Checks, seen: &Value) -> Result<()> {
    let read = |name: &str| -> Result<Vec<csv::StringRecord>> {
        let text = seen[name]["text"].as_str().unwrap_or_default();
        let text = text.strip_prefix('\u{feff}');
        let text = text.context("the download has no byte order mark")?;
        let rows = csv::Reader::from_reader(text.as_bytes()).into_records();
        Ok(rows.collect::<Result<_, _>>()?)
    };
    let (all, edit) = (read("all")?, read("edit")?);
    let counts = [all.len(), edit.len()];
    let claim = "it has the rows shown, from every page";
    checks.holds(claim, counts == [311, 262], format_args!("{counts:?}"));
    let row = all.iter().find(|row| row[0].ends_with("formula"));
    let cells: Vec<_> = row.into_iter().flatten().collect();
    let guarded = format!("'{FORMULA}");
    let is_safe = cells.starts_with(&["'@formula", "scored", &guarded, "-1,5"])
        && cells.ends_with(&["'+A1", "second"]);
    let claim = "a formula in it stays text, and a number a number";
    checks.holds(claim, is_safe, format_args!("{cells:?}"));
    Ok(())
}

/// Its HTER is its index, modulo 100.
fn plain(index: usize) -> ReviewSegment {
    let source = format!("This is sentence {index} of the job.");
    let mt = format!("Das ist Satz {index} des Auftrags für Köln.");
    ReviewSegment {
        suspects: vec![(8, 12, 0.8)],
        ..scored(&index.to_string(), &source, &mt, (index % 100) as f64)
    }
}

fn scored(id: &str, source: &str, mt: &str, hter: f64) -> ReviewSegment {
    ReviewSegment {
        id: id.into(),
        source: source.into(),
        mt: mt.into(),
        pair: "en-de".parse().ok(),
        words: 7,
        hter: Some([hter, 0.0, 100.0]),
        ships_from: Some(hter),
        status: "edit".into(),
        ..ReviewSegment::default()
    }
}

/// At 13.25, five of them ship and four are to edit.
fn cases() -> Vec<ReviewSegment> {
    let finding = |check, severity, side, start, end| Finding {
        check,
        severity,
        message: MARKUP.into(),
        side,
        start,
        end,
    };
    let skipped = |id, mt, status: &str| ReviewSegment {
        hter: None,
        ships_from: None,
        status: status.into(),
        ..scored(id, "Open the lid.", mt, 0.0)
    };
    let typeset = "Don’t run 10\u{a0}km for a <b>bold</b> word.";
    vec![
        scored("markup", MARKUP, MARKUP, 0.0),
        scored(
            "typeset",
            typeset,
            "Silben\u{ad}trennung, Gro\u{308}ße",
            0.0,
        ),
        scored("long", &"x".repeat(300), &"y".repeat(300), 0.0),
        scored("near", "Just over.", "Knapp darüber.", 13.3),
        ReviewSegment {
            details: vec![("=n".into(), "+A1".into()), ("=n".into(), "second".into())],
            ..scored("@formula", FORMULA, "-1,5", 0.0)
        },
        ReviewSegment {
            pair: "en-ar".parse().ok(),
            ..scored("arabic", "<b>PDF</b> is ready.", "<b>PDF</b> جاهز.", 0.0)
        },
        ReviewSegment {
            ships_from: None,
            risk: Some(0.62),
            suspects: vec![(2, 8, 0.8)],
            source_suspects: vec![(0, 4, 0.7)],
            findings: vec![
                finding("numbers", Severity::Error, Side::Source, 5, 7),
                finding("units", Severity::Warning, Side::Mt, 13, 15),
            ],
            ..scored("held", "Wait 15 s.", "👍 Warten Sie 50 s.", 0.0)
        },
        ReviewSegment {
            ships_from: None,
            findings: vec![finding("empty", Severity::Error, Side::Source, 0, 4)],
            ..scored("blank", "Stop", "", 100.0)
        },
        ReviewSegment {
            status: "approved".into(),
            ..scored("signed", "Go on.", "Weiter.", 60.0)
        },
        skipped("new", "", "untranslated"),
        skipped("fixed", "Deckel öffnen.", "locked"),
    ]
}

/// What the driver saw on the pages of these two jobs.
fn drive(jobs: [Vec<ReviewSegment>; 2]) -> Result<Value> {
    let packages = mtqe_data::cache_dir().join(PLAYWRIGHT);
    // npm writes this last.
    if !packages.join("package-lock.json").exists() {
        let install = ["install", "--ignore-scripts", PLAYWRIGHT, "--prefix"];
        peers::run(Command::new("npm").args(install).arg(&packages))
            .context("the browser tests need Node.js 20 or later, with npm")?;
    }
    let folder = tempfile::tempdir()?;
    let paths = ["small.html", "large.html"].map(|name| folder.path().join(name));
    for (path, segments) in paths.iter().zip(jobs) {
        let review = Review {
            title: "job.xlf".into(),
            threshold: 13.25,
            segments,
            ..Review::default()
        };
        fs::write(path, review.to_html())?;
    }
    let output = Command::new("node")
        .arg(Workspace::root().join("xtask/peers/review.js"))
        .args(&paths)
        .env("NODE_PATH", packages.join("node_modules"))
        .output()
        .context("the browser tests need Node.js 20 or later")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "the browser failed: {complaint}");
    Ok(serde_json::from_slice(&output.stdout)?)
}
