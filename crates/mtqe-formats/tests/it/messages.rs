//! JSON message files, and the other formats that are not lines.

use std::io::Cursor;

use mtqe_formats::{Error, Input, Reader, Row};

use crate::{check_error, en_de, texts};

fn named(name: &str, text: &str) -> Input {
    Input::new(name, Cursor::new(text.to_owned())).unwrap()
}

fn pair(name: &str, source: &str, mt: &str) -> Result<Vec<Row>, Error> {
    Reader::messages(named(name, source), named(name, mt), &en_de())?.collect()
}

#[test]
fn messages_are_paired_by_key() {
    let described = [
        r#"{"a":{"message":"s","description":"d"}}"#,
        r#"{"a":{"message":"t"}}"#,
    ];
    let cases: [(&str, [&str; 2], &[&str]); 8] = [
        (
            "a.json",
            [
                r#"{"a":"s","b":"u","c":"v","n":1}"#,
                "\u{feff}{\"b\":\"\",\"x\":\"y\",\"a\":\"t\",\"c\":null}",
            ],
            &["s|t", "untranslated", "untranslated", "empty"],
        ),
        (
            "a.json",
            [r#"{"a":{"b":["s","u"]}}"#, r#"{"a.b.1":"v","a.b":["t"]}"#],
            &["s|t", "u|v"],
        ),
        (
            "a.arb",
            [
                r#"{"@@locale":"en","a":"s","@a":{"description":"d"}}"#,
                r#"{"@@locale":"de","a":"t"}"#,
            ],
            &["s|t"],
        ),
        (
            "a.json",
            [
                r#"{"a":{"defaultMessage":"s","description":"d"}}"#,
                r#"{"a":"t"}"#,
            ],
            &["s|t"],
        ),
        ("_locales/de/messages.json", described, &["s|t"]),
        ("a.json", described, &["s|t", "untranslated"]),
        (
            "a.json",
            [
                r#"{"a_one":"s","a_other":"u"}"#,
                r#"{"a_few":"t","a_other":"v"}"#,
            ],
            &["u|v", "u|t"],
        ),
        ("a.json", [r#"{"a":"s"}"#, "{}"], &["untranslated"]),
    ];
    for (name, [source, mt], expected) in cases {
        assert_eq!(
            texts(&pair(name, source, mt).unwrap()),
            expected,
            "{source}"
        );
    }
    let rows = pair(
        "a.json",
        r#"{"a":{"b":"s"}}"#,
        "{\n\"a\": {\n\"b\": \"t\"}}",
    )
    .unwrap();
    assert_eq!((rows[0].id.as_str(), rows[0].line), ("a.b", 3));
}

#[test]
fn bad_message_files_are_refused() {
    for (mt, expected) in [
        ("{\"a\":\"t\",\n\"a\":\"u\"}", "line 2: the key `a` repeats"),
        ("{\"a\":\"t\",\n}", "at line 2 column 1"),
        (r#"{"de":{"a":"t"}}"#, "none of its keys, such as `de.a`"),
        (
            r#"{"@@locale":"fr","a":"t"}"#,
            "declares the target language fr",
        ),
        ("WEBVTT", "this is a WebVTT subtitle file"),
        (&("[".repeat(9999) + &"]".repeat(9999)), "over the limit"),
    ] {
        let message = pair("a.json", r#"{"a":"s"}"#, mt).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_structured_file_is_not_read_as_lines() {
    let subtitles = "1\r\n00:00:01,000 --> 00:00:02,000\r\nHello\r\n";
    for (name, text, expected) in [
        ("in", subtitles, "SRT"),
        ("in", "# a\nmsgid \"a\"\nmsgstr \"b\"", "gettext PO"),
        ("in", "{\n  \"a\": \"b\"\n}", "JSON file"),
        ("in", "{\"a\":1}\n{\"a\":2}", "JSON Lines"),
        ("in", "/* c */\n\"a\" = \"b\";", "Apple strings"),
        ("in", "<resources>\n</resources>", "Android"),
        ("in", "---\nen:\n  save: Save", "YAML"),
        (
            "in",
            "[menu]\nok=OK\nsave = Save\nfile.open=Open",
            "properties",
        ),
        ("a.YML", "save: Save", "YAML"),
        ("a.csv", "source,target\na,b", "a table"),
    ] {
        let refusal = Reader::parallel(named("a", "a"), named(name, text))
            .err()
            .unwrap();
        assert!(refusal.to_string().contains(expected), "{refusal}");
    }
    check_error(subtitles, "this is an SRT subtitle file, which is not read");
    for text in [
        "{0} files",
        "1\nA --> B",
        "Note:\nSave it.",
        "<!-- a -->b",
        "x = 1\ny = 2\nz = 3",
        "# 1",
    ] {
        assert!(named("a.txt", text).require_plain_text().is_ok(), "{text}");
    }
}
