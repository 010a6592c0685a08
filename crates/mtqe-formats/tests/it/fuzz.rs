use std::io::Cursor;

use mtqe_formats::{Examples, Format, Input, Reader};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::documents::{SEGMENTED, scored, tmx, xliff1, xliff2};
use crate::hand_over::trados;
use crate::po::{MESSAGES, catalog};
use crate::writing::convert;
use crate::{en_de, read, score, texts};

const PIECES: &[&str] = &[
    "",
    "\"",
    "\"\"",
    "\t",
    ",",
    ";",
    "\n",
    "\r",
    "<",
    ">",
    "/>",
    "&",
    "ä",
    "\u{feff}",
    "{",
    "}",
    "'",
    "<notes/>",
    "<notes></notes>",
    "<note from='mtqe'/>",
    "<note category='mtqe'/>",
    "<target/>",
    "<segment/>",
    "<tu/>",
    "<tuv xml:lang='de'/>",
    "<prop type='x-mtqe'/>",
    "<trans-unit/>",
    "<ex id='1'/>",
    "<bpt i='1'>&lt;p></bpt>",
    "<ph id='2' copyOf='1'/>",
    "<mrk mtype='seg'>a</mrk>",
    "<ignorable><target>a</target></ignorable>",
];

fn seeds() -> Vec<Vec<u8>> {
    let table = "Title\nsrc\tmt\thter\n\"a\nb\"\t\"c\"\"\"\t0,5\nd\te\t1\n";
    let segment = "<segment><source>a</source><target>b</target></segment>";
    let texts = [
        table.to_owned(),
        table.replace('\t', ";"),
        r#"{"src":"a","mt":"b","pe":"c","x":[1]}"#.into(),
        xliff1(SEGMENTED),
        xliff2(&format!(
            "<unit>{segment}</unit><unit><notes><note/></notes>{segment}</unit>"
        )),
        tmx(&["en", "de", "fr"]),
        trados("<doc-info/>"),
        catalog("Plural-Forms: nplurals=2; plural=n!=1;", MESSAGES),
    ];
    texts.map(String::into_bytes).into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutated_file_is_read_or_refused(
        mut bytes in select(seeds()),
        edits in vec((any::<Index>(), any::<bool>(), select(PIECES)), 1..4),
    ) {
        for (at, between_tags, piece) in edits {
            let at = at.index(bytes.len());
            let next_tag = bytes[at..].iter().position(|&byte| byte == b'<').filter(|_| between_tags);
            let replaced = next_tag.map_or(at..at + 1, |offset| at + offset..at + offset);
            bytes.splice(replaced, piece.bytes());
        }
        let input = || Input::new("in", Cursor::new(bytes.clone())).unwrap();
        let _ = Examples::read(input(), &en_de());
        let Ok(reader) = Reader::new(input(), &en_de()) else { return Ok(()) };
        let is_document = reader.document().is_some();
        if let (Ok(rows), true) = (reader.collect::<Result<Vec<_>, _>>(), is_document) {
            let once = scored(&bytes, Some(7.0));
            prop_assert_eq!(texts(&read(&once, &en_de()).unwrap()), texts(&rows));
            prop_assert_eq!(scored(&once, Some(7.0)), once);
        }
    }

    #[test]
    fn written_text_reads_back_the_same(
        cells in vec(["[a\"'=,; \t\nä-]{0,5}b", "[a\"'=,; \t\nä-]{0,6}"], 1..4),
        format in select(&[Format::Tsv, Format::Csv, Format::JsonLines][..]),
    ) {
        let line = |[src, mt]: &[String; 2]| format!("{}\n", serde_json::json!({"src": src, "mt": mt}));
        let lines: String = cells.iter().map(line).collect();
        let rows = read(convert(lines.as_bytes(), format, false, &score(7.0)), &en_de()).unwrap();
        prop_assert_eq!(rows.into_iter().map(|row| [row.source, row.mt]).collect::<Vec<_>>(), cells);
    }
}
