//! Tells the formats whose lines are not segments, so that none is read as plain text.

use serde::de::IgnoredAny;

use crate::names::has_usual_name;

pub(crate) const JSON: &str = "a JSON file";
pub(crate) const PO: &str = "a gettext PO file";
const JSON_LINES: &str = "a JSON Lines file";
const TABLE: &str = "a table";
const WORKBOOK: &str = "a workbook or another zip file";
/// The formats that are read as tables.
pub(crate) const TABLES: [&str; 3] = [JSON_LINES, TABLE, WORKBOOK];

/// The lines that have to be assignments, where a file's name does not tell.
const ASSIGNMENTS: usize = 3;

/// The start of a file, without white space before it.
pub(crate) struct Opening<'a> {
    pub(crate) text: &'a str,
    pub(crate) extension: &'a str,
}

type Test = fn(&Opening) -> bool;

/// Each format's name, its extensions, and what shows it in the content.
const FORMATS: [(&str, &[&str], Test); 20] = [
    (WORKBOOK, &[], |file| file.starts("PK\x03\x04")),
    ("an XLIFF file", &[], |file| file.has_root("<xliff")),
    ("a TMX file", &[], |file| file.has_root("<tmx")),
    ("an Android string file", &[], |file| {
        file.has_root("<resources")
    }),
    ("an XML file", &["resx", "ttml"], |file| {
        file.starts("<?xml")
    }),
    (PO, &["po", "pot"], |file| {
        let first = file.lines().next().unwrap_or_default();
        let rest = first
            .strip_prefix("msgid")
            .or(first.strip_prefix("msgctxt"));
        rest.is_some_and(|rest| rest.trim_start().starts_with('"'))
    }),
    (JSON_LINES, &["jsonl", "ndjson"], |file| {
        let is_whole = |line| serde_json::from_str::<IgnoredAny>(line).is_ok();
        file.opens_object() && file.lines().take(2).filter(|line| is_whole(line)).count() == 2
    }),
    (JSON, &["json", "arb"], |file| {
        file.opens_object() || file.text.lines().next().map(str::trim) == Some("[")
    }),
    ("a WebVTT subtitle file", &["vtt"], |file| {
        file.starts("WEBVTT")
    }),
    ("an SRT subtitle file", &["srt"], |file| {
        let is_time =
            |text: &str| text.matches(':').count() == 2 && !text.contains(char::is_alphabetic);
        let mut cues = file
            .lines()
            .take(2)
            .filter_map(|line| line.split_once("-->"));
        cues.any(|(start, _)| is_time(start))
    }),
    ("an ASS subtitle file", &["ass", "ssa"], |file| {
        file.starts("[Script Info]")
    }),
    ("an Apple strings file", &["strings"], |file| {
        file.lines().next().is_some_and(|line| {
            line.starts_with('"') && line.contains("\" = \"") && line.ends_with("\";")
        })
    }),
    ("a YAML file", &["yaml", "yml"], |file| {
        let mut lines = file.lines().skip_while(|&line| line == "---");
        let is_nested = |line: &str| line.starts_with("  ") && has_key(line.trim_start(), ':');
        lines
            .next()
            .is_some_and(|line| line.ends_with(':') && has_key(line, ':'))
            && lines.next().is_some_and(is_nested)
    }),
    (
        "a properties, INI, TOML or Fluent file",
        &["properties", "ini", "toml", "ftl"],
        |file| {
            let lines = file.lines().filter(|line| !line.starts_with('['));
            let assignments = lines.take(ASSIGNMENTS).filter(|line| has_key(line, '='));
            assignments.count() == ASSIGNMENTS
        },
    ),
    ("a PHP file", &["php"], |file| file.starts("<?php")),
    ("an RTF file", &["rtf"], |file| file.starts("{\\rtf")),
    ("a PDF file", &["pdf"], |file| file.starts("%PDF-")),
    // A segment of a web page may open with a comment or a DOCTYPE.
    ("an HTML page", &["html", "htm"], |file| {
        file.has_root("<html") && file.text.contains("\n</html>")
    }),
    ("a Markdown file", &["markdown", "mdx"], |file| {
        file.extension == "md" && file.starts("#")
    }),
    (TABLE, &[], |file| {
        let first = file.lines().next().unwrap_or_default();
        let cells: Vec<_> = first.split(['\t', ',', ';']).map(str::to_owned).collect();
        matches!(file.extension, "csv" | "tsv") && cells.len() > 1 && has_usual_name(&cells, None)
    }),
];

/// The format's name, with its article. The content decides before the extension.
pub(crate) fn name(file: &Opening) -> Option<&'static str> {
    let by_content = FORMATS.iter().find(|(.., shows)| shows(file));
    let by_name =
        || (FORMATS.iter()).find(|(_, extensions, _)| extensions.contains(&file.extension));
    by_content.or_else(by_name).map(|&(name, ..)| name)
}

impl Opening<'_> {
    fn starts(&self, start: &str) -> bool {
        self.text.starts_with(start)
    }

    fn has_root(&self, tag: &str) -> bool {
        self.starts(tag) || (self.starts("<?xml") || self.starts("<!")) && self.text.contains(tag)
    }

    /// A line of text may open with a placeholder, as in `{0} files`.
    fn opens_object(&self) -> bool {
        let rest = self.text.strip_prefix('{');
        rest.is_some_and(|rest| rest.trim_start().starts_with('"'))
    }

    /// The lines that are neither blank nor comments.
    fn lines(&self) -> impl Iterator<Item = &str> {
        let is_comment = |line: &str| ["#", "//", "/*"].iter().any(|mark| line.starts_with(mark));
        let lines = self.text.split(['\n', '\r']).map(str::trim_end);
        lines.filter(move |line| !line.is_empty() && !is_comment(line.trim_start()))
    }
}

/// Whether `line` starts with a name of two characters or more, and then the `separator`.
fn has_key(line: &str, separator: char) -> bool {
    let is_name = |key: &str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        key.len() > 1 && key.starts_with(char::is_alphabetic) && key.chars().all(is_allowed)
    };
    line.split_once(separator)
        .is_some_and(|(key, _)| is_name(key.trim_end()))
}
