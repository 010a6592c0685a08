//! TSV, CSV or JSON Lines is refused, or gives rows that are written and read back unchanged.

#![no_main]

use mtqe_formats::{Format, Header, Options, Row, Writer};
use mtqe_fuzz::files::{check_examples, every_options, rows};
use mtqe_fuzz::seed;

const SEEDS: [&str; 4] = [
    "Title\nsrc\tmt\tpe\thter\tstatus\n\"a\nb\"\t\"c\"\"\"\td\t0,5\tDraft\n\"e, f\"\t#N/A\t\t1\t\n",
    "English;German (Austria);Target language\r\n\"a;b\";=c;de\r\nd;e;fr\r\n",
    "id,status,src,mt,hter,low,high,findings\r1,locked,'=a,b,,,,\r",
    "{\"src\":\"a\",\"mt\":\"b\",\"label\":\"5%\",\"x\":[1]}\n{\"mt\":null,\"src\":2}\n",
];

libfuzzer_sys::fuzz_target!(init: seed("table", SEEDS), |bytes: &[u8]| check(bytes));

fn check(bytes: &[u8]) {
    for options in every_options() {
        check_examples(bytes, &options);
    }
    let Some(read) = rows(bytes, &Options::default()) else {
        return;
    };
    let texts = |row: &Row| Row {
        source: row.source.clone(),
        mt: row.mt.clone(),
        ..Row::default()
    };
    let mut writer = Writer::new(Vec::new(), Format::JsonLines, Header::default()).unwrap();
    for row in &read {
        writer.write("in", &texts(row), None).unwrap();
    }
    let again = rows(&writer.finish().unwrap(), &Options::default()).unwrap_or_default();
    // A locked segment of a CAT file may be longer than a table's rows can be.
    if read.iter().all(|row| row.skip.is_none()) {
        assert!(again.iter().map(texts).eq(read.iter().map(texts)));
    }
}
