//! Files as users save them, in and out.

mod cases;
mod codes;
mod documents;
mod examples;
mod fuzz;
mod glossaries;
mod hand_over;
mod history;
mod messages;
mod po;
mod rows;
mod tables;
mod writing;

use std::io::{Cursor, Write};

use mtqe_formats::{Error, Input, Languages, Options, Reader, Row, Score, Skip};

fn input(bytes: impl AsRef<[u8]>) -> Input {
    Input::new("in", Cursor::new(bytes.as_ref().to_vec())).unwrap()
}

fn en_de() -> Options {
    Options {
        languages: Some(Languages::new("en", "de")),
        ..Options::default()
    }
}

fn read(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Vec<Row>, Error> {
    Reader::new(input(bytes), options)?.collect()
}

/// Each row as `source|mt`, or as the reason why it is skipped.
fn texts(rows: &[Row]) -> Vec<String> {
    let text = |row: &Row| {
        row.skip
            .map(Skip::name)
            .map_or(format!("{}|{}", row.source, row.mt), String::from)
    };
    rows.iter().map(text).collect()
}

#[track_caller]
fn check(bytes: impl AsRef<[u8]>, expected: &[&str]) {
    assert_eq!(texts(&read(bytes, &en_de()).unwrap()), expected);
}

#[track_caller]
fn check_error(bytes: impl AsRef<[u8]>, expected: &str) {
    let message = read(bytes, &en_de()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

fn score(hter: f64) -> Score {
    Score {
        hter,
        high: 50.0,
        ..Score::default()
    }
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(to_bytes)
        .collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
