use mtqe_formats::{Cell, Columns, Options, Reader, Table, limits, parse_number, read_lines};
use rust_xlsxwriter::Workbook;

use crate::{check, check_error, en_de, gzip, input, read, texts, utf16};

const PLAIN: &str = "src\tmt\nSize, in all\tGröße, insgesamt\nClose\tSchließen für später\n";
const ROWS: [&str; 2] = [
    "Size, in all|Größe, insgesamt",
    "Close|Schließen für später",
];

#[test]
fn empty_input() {
    check_error("", "in: the file has no rows");
    check_error("\r\n;;\r\n", "in: the file has no rows");
    check("src,mt\n", &[]);
}

#[test]
fn every_way_of_saving_gives_the_same_rows() {
    let windows = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    for bytes in [
        PLAIN.into(),
        PLAIN.trim_end().into(),
        format!("\u{feff}{PLAIN}").into(),
        PLAIN.replace('\n', "\r\n").into(),
        PLAIN.replace('\n', "\r").into(),
        PLAIN.replace('\n', "\n\t\n\n").into(),
        PLAIN.replace('\n', "\t\t\n").into(),
        PLAIN.replace('\t', ";").into(),
        format!("Job 7, March\nClient:\tACME\n\n{PLAIN}").into(),
        format!("Languages\tEN\tDE\n{PLAIN}").into(),
        format!("sep=;\n{}", PLAIN.replace('\t', ";")).into(),
        utf16(PLAIN, u16::to_le_bytes),
        utf16(PLAIN, u16::to_be_bytes),
        windows(PLAIN),
        gzip(PLAIN.as_bytes()),
        "src,mt\n\"Size, in all\",\"Größe, insgesamt\"\nClose,Schließen für später".into(),
        "{\"src\":\"Size, in all\",\"mt\":\"Größe, insgesamt\"}\n\n\
         {\"mt\":\"Schließen für später\",\"src\":\"Close\"}"
            .into(),
    ] {
        check(bytes, &ROWS);
    }
}

#[test]
fn quotation_marks() {
    for (rows, expected) in [
        // An opening mark swallows nothing, even where a later one would close it.
        ("\"a\tb\nc\td\n", &["\"a|b", "c|d"][..]),
        ("\"a\tb\nc\"\td\n", &["\"a|b", "c\"|d"]),
        ("a\t\"b\nc\td\"\n", &["a|\"b", "c|d\""]),
        ("\"a\tb\"\n", &["\"a|b\""]),
        (
            "\"Stop,\" he said\t\"Halt\"\n",
            &["\"Stop,\" he said|\"Halt\""],
        ),
        ("\"Yes\"\t\"Ja\"\n", &["\"Yes\"|\"Ja\""]),
        ("\"a, b\"\tc\n5\" disk\td\n", &["\"a, b\"|c", "5\" disk|d"]),
        ("\"a, b\"\t\"c, d\"\n", &["\"a, b\"|\"c, d\""]),
        ("\"a, b\"\tc\r\nd, e\tf\r\n", &["\"a, b\"|c", "d, e|f"]),
        ("\"a, b\"\t\"c\"\r\n", &["\"a, b\"|\"c\""]),
        // Excel's quoting.
        ("\"a, b\"\tc; d\r\n", &["a, b|c; d"]),
        ("\"a; b\"\tc, d\r\n", &["a; b|c, d"]),
        ("\"a, b\"\t\"say \"\"c\"\"\"\n", &["a, b|say \"c\""]),
        (
            "\"a\r\nb\"\t\"c\r\n\r\nd\"\r\ne\tf\r\n",
            &["a\nb|c\n\nd", "e|f"],
        ),
        ("\"a\tb\"\tc\n", &["a\tb|c"]),
    ] {
        check(format!("src\tmt\n{rows}"), expected);
    }
    check("\"src\"\t\"mt\"\n\"a\"\t\"b\"\n", &["a|b"]);
    check("src,mt\na,\"b\nc,d\"\n", &["a|b\nc,d"]);
    check("src,mt\na,\"b\nc,d\n", &["a|\"b", "c|d"]);
    check("src,mt\n\"a\" b,c\n", &["\"a\" b|c"]);
}

#[test]
fn columns_are_found_by_their_usual_names() {
    for (header, expected) in [
        ("SRC,MT,note", "1|2"),
        ("Target,x,Source", "3|1"),
        ("source,target,mt", "1|3"),
        ("Source text (en-US),Post-edit,Machine Translation", "1|3"),
        ("de-DE,fr-FR,en_US", "3|1"),
        ("English,German,No.", "1|2"),
        ("source_id,source,de_mt", "2|3"),
        ("src,mt_fr,mt_de", "1|3"),
        ("Source,MT (DeepL),Target", "1|2"),
        ("Source,MT suggestion,Target", "1|2"),
        (
            "English (United States),French (France),German (Germany)",
            "1|3",
        ),
        ("English,German (MT),German (post-edit)", "1|2"),
    ] {
        check(format!("{header}\n1,2,3\n"), &[expected]);
    }
}

#[test]
fn numbered_columns_lose_no_first_row() {
    let numbered = |header| Options {
        columns: Columns {
            source: Some("2".into()),
            mt: Some("1".into()),
            ..Columns::default()
        },
        header,
        ..en_de()
    };
    let rows = |text, header| texts(&read(text, &numbered(header)).unwrap());
    assert_eq!(rows("a\tb\nc\td\n", false), ["b|a", "d|c"]);
    assert_eq!(rows("a\tb\nc\td\n", true), ["d|c"]);
    assert_eq!(rows("mt\tsource\nc\td\n", false), ["d|c"]);
}

#[test]
fn bad_tables_are_refused_at_their_line() {
    for (text, expected) in [
        (
            "Title\nsrc\tnote\na\tb\n",
            "line 2: no MT column among `src`, `note`",
        ),
        ("Hello\tHallo\n", "line 1: no source column"),
        ("src,mt,MT\n", "the MT column could be any of `mt`, `MT`"),
        (
            "en,fr\na,b\n",
            "declares en to fr, but the model is for en-de",
        ),
        (
            "source,Target (it)\na,b\n",
            "declares the target language it",
        ),
        (
            "src,mt\na,b\nc, d,e\n",
            "line 3: the row has 3 cell(s) and the table has 2",
        ),
        ("src\tmt\n\"a\nb\"\tc\nd\n", "line 4: the row has 1 cell(s)"),
        (
            "{\"src\":\"a\",\"mt\":\"b\"}\n{\"src\":\"a\"}\n",
            "line 2: no MT column `mt`",
        ),
        (
            "{\"src\":\"a\",\"mt\":\"b\"}\n{\"src\":\n",
            "line 2: not a JSON object",
        ),
        (
            "{\"src\":\"a\",\"mt\":[\"b\"]}\n",
            "line 1: the MT is a list",
        ),
        (
            "id,src,mt,note\n1,a,b,c\n2,d,e\n",
            "line 3: the row has 3 cell(s)",
        ),
        (
            "src,mt,note\na,b,\nc,d\ne,f\n",
            "line 3: the row has 2 cell(s)",
        ),
        ("source,Target (Klingon)\na,b\n", "no MT column"),
        (
            "src,mt,Target language\na,b,French (Canada)\n",
            "line 2: the file declares the target language fr-CA",
        ),
        (
            r#"{"src":"a","mt":"b","src_lang":"de","tgt_lang":"en"}"#,
            "declares de to en",
        ),
        ("\x7fELF\0\0", "binary file"),
    ] {
        check_error(text, expected);
    }
    check_error(
        [PLAIN.as_bytes(), b"caf\xe9\tx\n"].concat(),
        "line 4: the text is not valid UTF-8",
    );
    let packed = gzip(PLAIN.as_bytes());
    assert!(mtqe_formats::Input::new("in", std::io::Cursor::new(packed[..30].to_vec())).is_err());
}

#[test]
fn a_file_may_leave_out_all_its_empty_last_cells() {
    check(
        "src\tmt\tnote\na\tb\nc\td\tx\ne\tf\n",
        &["a|b", "c|d", "e|f"],
    );
}

#[test]
fn a_table_that_we_wrote_keeps_its_skips() {
    let rows = "locked,a,b,,,\nuntranslated,c,,,,\nuntranslated,d,e,,,\n";
    check(
        format!("status,src,mt,hter,low,high\n{rows}"),
        &["locked", "untranslated", "d|e"],
    );
    check(
        format!("status,src,mt,x,y,z\n{rows}"),
        &["a|b", "c|", "d|e"],
    );
}

#[test]
fn a_cat_file_is_not_read_as_lines() {
    let read = |bytes: &[u8]| Reader::parallel(input(bytes), input(bytes)).map(drop);
    let document = "<?xml version='1.0'?><xliff/>";
    for bytes in [
        document.into(),
        format!("\u{feff}{document}").into(),
        utf16(document, u16::to_le_bytes),
        "<tmx/>".into(),
    ] {
        assert!(
            read(&bytes)
                .unwrap_err()
                .to_string()
                .contains("give plain text")
        );
    }
    assert!(read(b"<!-- menu --> Open").is_ok());
}

#[test]
fn limits_are_kept() {
    let row = |characters| format!("src\tmt\n{}\tb\n", "ä".repeat(characters));
    assert!(read(row(mtqe_core::MAX_SEGMENT_CHARS), &en_de()).is_ok());
    check_error(
        row(mtqe_core::MAX_SEGMENT_CHARS + 1),
        "line 2: the text has 20001 characters",
    );
    check_error(
        row(limits::ROW_BYTES / 2),
        "line 2: the line is over the limit",
    );
}

#[test]
fn a_table_is_read_as_it_is_needed() {
    let endless = std::io::Read::chain(&b"src\tmt\n"[..], Endless(0));
    let reader = Reader::new(mtqe_formats::Input::new("in", endless).unwrap(), &en_de()).unwrap();
    assert_eq!(reader.take(5000).last().unwrap().unwrap().line, 5001);

    struct Endless(usize);
    impl std::io::Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            for byte in &mut *buffer {
                *byte = b"a\tb\n"[self.0 % 4];
                self.0 += 1;
            }
            Ok(buffer.len())
        }
    }
}

#[test]
fn the_sheet_with_the_columns_is_read() {
    let workbook = |sheets: &[&str]| {
        let mut workbook = Workbook::new();
        workbook
            .add_worksheet()
            .write_row(0, 0, ["Read", "me"])
            .unwrap();
        for name in sheets {
            let sheet = workbook.add_worksheet().set_name(*name).unwrap();
            sheet.write(0, 0, "A title").unwrap();
            sheet.write_row(2, 1, ["Source", "MT", "ID"]).unwrap();
            sheet
                .write_row(3, 1, [*name, "b"])
                .unwrap()
                .write(3, 3, 7)
                .unwrap();
            sheet.write(5, 1, 2024).unwrap();
        }
        workbook.save_to_buffer().unwrap()
    };
    let rows = read(workbook(&["a"]), &en_de()).unwrap();
    assert_eq!(texts(&rows), ["a|b", "2024|"]);
    assert_eq!((&rows[0].id, rows[1].line), (&Cell::Json("7".into()), 6));
    check_error(workbook(&["a", "c"]), "choose one of the sheets `a`, `c`");
    let chosen = Options {
        sheet: Some("C".into()),
        ..en_de()
    };
    assert_eq!(read(workbook(&["a", "c"]), &chosen).unwrap()[0].source, "c");
}

#[test]
fn parallel_files_keep_their_blank_lines_and_must_be_equally_long() {
    let read =
        |source, mt| Reader::parallel(input(source), input(mt))?.collect::<Result<Vec<_>, _>>();
    assert_eq!(
        texts(&read("a\n\nc\n\n\n", "x\r\n\r\n\r\n").unwrap()),
        ["a|x", "empty", "c|"]
    );
    let message = read("a\nb\nc\n", "x\n").unwrap_err().to_string();
    assert!(message.contains("has 1 lines and in has 3"), "{message}");
}

#[test]
fn any_file_reads_as_lines_or_as_a_table() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let table = |text: &str| {
        std::fs::write(&file, gzip(&utf16(text, u16::to_le_bytes))).unwrap();
        let Table { header, rows } = Table::read(&file).unwrap();
        let rows = rows
            .iter()
            .map(|row| format!("{}:{}", row.line, row.cells.join("|")));
        [header.join("|")]
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        table("Title\r\n\r\nx;y\r\n0,5;1\r\n2,5;\r\n"),
        ["x|y", "4:0,5|1", "5:2,5|"]
    );
    assert_eq!(
        read_lines(&file).unwrap(),
        ["Title", "", "x;y", "0,5;1", "2,5;"]
    );
    assert_eq!(
        table("x\n0,5\n1,5\n2,5\n"),
        ["x", "2:0,5", "3:1,5", "4:2,5"]
    );
    assert_eq!(table("\"x\"\n\"0,5\"\n"), ["x", "2:0,5"]);
    assert_eq!(table("\"x\"\t\"y\"\n1\t\"a\"\n"), ["x|y", "2:1|a"]);
    assert_eq!(table(",x\n0,5\n"), ["column 1|x", "2:0|5"]);
}

#[test]
fn numbers() {
    let parsed = ["", " 0,25 ", "1e-1", "\u{2212}2", "1,234.5", "NaN", "inf"].map(parse_number);
    assert_eq!(
        parsed,
        [None, Some(0.25), Some(0.1), Some(-2.0), None, None, None]
    );
}
