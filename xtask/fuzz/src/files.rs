//! What the targets for users' files share.

use std::io::Cursor;

use mtqe_formats::{BlankPostEdit, Examples, Input, Languages, Options, Reader, Row};

pub fn input(bytes: &[u8]) -> Option<Input> {
    Input::new("in", Cursor::new(bytes.to_vec())).ok()
}

/// With no languages, with languages, and with languages that override the file's.
pub fn every_options() -> [Options; 3] {
    let languages = Languages::new("en", "de");
    [None, Some(languages), Some(languages.overriding())].map(|languages| Options {
        languages,
        blank_post_edit: Some(BlankPostEdit::Accepted),
        ..Options::default()
    })
}

pub fn rows(bytes: &[u8], options: &Options) -> Option<Vec<Row>> {
    let reader = Reader::new(input(bytes)?, options).ok()?;
    reader.collect::<Result<_, _>>().ok()
}

/// The file is refused for training, or gives examples whose truth is usable.
pub fn check_examples(bytes: &[u8], options: &Options) {
    let alone = input(bytes).map(|file| Examples::read(file, options));
    let twice = input(bytes).zip(input(bytes));
    let paired = twice.map(|(before, after)| Examples::paired(before, after, options));
    for examples in [alone, paired].into_iter().flatten().flatten() {
        for example in examples.rows {
            assert!(example.post_edit.is_some() || example.hter.is_some());
            assert!(
                example
                    .hter
                    .is_none_or(|hter| (0.0..=100.0).contains(&hter))
            );
        }
    }
}
