//! A workbook is read or refused. The bytes are tried as the file, and as the parts of one, since a
//! mutated archive seldom gets past its checksums.

#![no_main]

use std::io::{Cursor, Write};

use mtqe_formats::Options;
use mtqe_fuzz::files::{check_examples, rows};
use mtqe_fuzz::seed;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Each part's name and first content. A NUL byte parts them in the fuzzer's input.
const PARTS: [(&str, &str); 6] = [
    (
        "xl/worksheets/sheet1.xml",
        r#"<worksheet><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="inlineStr"><is><t>mt</t></is></c><c t="str"><v>hter</v></c></row><row r="2"><c r="A2" s="1"><v>45000.5</v></c><c r="B2"><f>A2</f><v/></c><c t="e"><v>#N/A</v></c></row></sheetData></worksheet>"#,
    ),
    ("xl/sharedStrings.xml", "<sst><si><t>src</t></si></sst>"),
    (
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#,
    ),
    (
        "xl/workbook.xml",
        r#"<workbook><sheets><sheet name="a" sheetId="1" r:id="r1"/></sheets></workbook>"#,
    ),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>"#,
    ),
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#,
    ),
];

libfuzzer_sys::fuzz_target!(init: seed("workbook", seeds()), |bytes: &[u8]| check(bytes));

fn seeds() -> [Vec<u8>; 2] {
    let parts = PARTS.map(|(_, content)| content).join("\0").into_bytes();
    let file = archive(&parts);
    let read = rows(&file, &Options::default());
    assert_eq!(read.map(|rows| rows.len()), Some(1), "the seed is refused");
    [parts, file]
}

fn check(bytes: &[u8]) {
    let file = match bytes.starts_with(b"PK") {
        true => bytes.to_vec(),
        false => archive(bytes),
    };
    check_examples(&file, &Options::default());
}

fn archive(parts: &[u8]) -> Vec<u8> {
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for ((name, _), content) in PARTS.iter().zip(parts.split(|&byte| byte == 0)) {
        archive.start_file(*name, stored).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
