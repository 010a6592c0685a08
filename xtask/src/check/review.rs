//! The review page of a large job, worked in headless Chromium.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use mtqe_core::{Finding, Severity, Side};
use mtqe_report::{Review, ReviewSegment};
use serde_json::{Value, json};

use super::Checks;

const SEGMENTS: usize = 20_000;
/// The one segment that an error holds. Its HTER is 0.
const HELD: usize = 200;
const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const DRIVER: &str = include_str!("../../peers/review.js");
const MARKUP: &str = "</script><script>document.body.remove()</script><img src=x><!--";

pub fn run(checks: &mut Checks) -> Result<()> {
    let segment = |index: usize| ReviewSegment {
        id: index.to_string(),
        source: if index == 0 {
            MARKUP.into()
        } else {
            format!("This is sentence {index} of the job.")
        },
        mt: "👍 Das ist ein Satz des Auftrags.".into(),
        words: 7,
        hter: Some([(index % 100) as f64, 0.0, 100.0]),
        ships_from: (index != HELD).then_some((index % 100) as f64),
        status: "edit".into(),
        suspects: vec![(14, 18, 0.8)],
        findings: Vec::from_iter((index == HELD).then(|| Finding {
            check: "numbers",
            severity: Severity::Error,
            message: MARKUP.into(),
            side: Side::Source,
            start: 17,
            end: 20,
        })),
        ..ReviewSegment::default()
    };
    let review = Review {
        threshold: 13.25,
        segments: (0..SEGMENTS).map(segment).collect(),
        ..Review::default()
    };
    let seen = drive(&review.to_html())?;
    for (claim, key, expected) in [
        (
            "the page opens at the command's threshold",
            "limit",
            json!("13.25"),
        ),
        (
            "a held segment comes first, with its place",
            "place",
            json!("200"),
        ),
        (
            "its message stays text",
            "message",
            json!(format!("error (numbers): {MARKUP}")),
        ),
        ("the worst score comes next", "worst", json!("99.0")),
        (
            "the slider never ships a held segment",
            "never",
            json!("1 segments (0%), 7 words (0%)"),
        ),
        (
            "the slider counts what ships",
            "ship",
            json!("7,199 segments (36%), 50,393 words (36%)"),
        ),
        (
            "the filter follows the slider",
            "worst_shipped",
            json!("35.0"),
        ),
        ("markup stays text", "source", json!(MARKUP)),
        ("and makes no element", "injected", json!(0)),
        (
            "the right word is marked after an emoji",
            "mark",
            json!("Satz"),
        ),
        ("the next page follows on", "second_page", json!("100")),
        ("a search reaches every segment", "found", json!("1–1 of 1")),
    ] {
        checks.holds(claim, seen[key] == expected, &seen[key]);
    }
    let figure = |key: &str| seen[key].as_f64().unwrap_or(f64::NAN);
    checks.at_most(
        "elements drawn for 20,000 segments",
        figure("elements"),
        2000.0,
    );
    checks.report(
        "slowest action",
        format_args!("{:.0} ms", figure("slowest_ms")),
    );
    Ok(())
}

/// What the driver saw on `page`.
fn drive(page: &str) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("review.html");
    fs::write(&path, format!("{page}<script>{DRIVER}</script>"))?;
    // Chromium's sandbox does not start as root, as in a container. The page has our user's id.
    #[cfg(unix)]
    let is_root = std::os::unix::fs::MetadataExt::uid(&fs::metadata(&path)?) == 0;
    #[cfg(not(unix))]
    let is_root = false;
    let open = |browser| {
        Command::new(browser)
            .args([
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--disable-sync",
            ])
            .args([
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-quic",
            ])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!(
                "--user-data-dir={}",
                folder.path().join("profile").display()
            ))
            .arg("--dump-dom")
            .arg(&path)
            .output()
            .ok()
    };
    let output = BROWSERS
        .into_iter()
        .find_map(open)
        .context("install Chromium, or put it on PATH")?;
    let text = String::from_utf8_lossy(&output.stdout);
    let seen = text.split_once(">SEEN ");
    let (_, seen) = seen.with_context(|| {
        format!(
            "the page failed: {}",
            String::from_utf8_lossy(&output.stderr)
        )
    })?;
    Ok(serde_json::from_str(
        seen.trim_end().trim_end_matches("</html>"),
    )?)
}
