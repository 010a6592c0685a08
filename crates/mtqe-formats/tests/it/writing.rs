use mtqe_formats::{Format, Header, Reader, Score, Verdict, Word, Writer};

use crate::{en_de, input, read, score};

pub(crate) fn convert(text: &[u8], format: Format, verbatim: bool, score: &Score) -> Vec<u8> {
    let reader = Reader::new(input(text), &en_de()).unwrap();
    let header = Header {
        other: reader.other_columns(),
        verdict: score.verdict.is_some(),
        findings: !score.findings.is_empty(),
        verbatim,
        file: false,
    };
    let mut writer = Writer::new(Vec::new(), format, header).unwrap();
    for row in reader.map(Result::unwrap) {
        writer
            .write("in", &row, row.skip.is_none().then_some(score))
            .unwrap();
    }
    writer.finish().unwrap()
}

#[track_caller]
fn check(text: &str, format: Format, expected: &str) {
    let written = convert(text.as_bytes(), format, false, &score(7.0));
    assert_eq!(String::from_utf8(written).unwrap(), expected);
}

#[test]
fn no_rows() {
    check(
        "src,mt\n",
        Format::Tsv,
        "id\tstatus\tsrc\tmt\thter\tlow\thigh\n",
    );
    check("src,mt\n", Format::JsonLines, "");
}

#[test]
fn every_row_and_column_is_kept() {
    check(
        "ID,note,src,mt,HTER,note,input_HTER\nx,n,a,b,0.5,m,k\ny,,,,,,\n",
        Format::Csv,
        "id,status,src,mt,hter,low,high,note,input_input_HTER,note (column 6),input_HTER\n\
         x,scored,a,b,7.0,0.0,50.0,n,0.5,m,k\ny,empty,,,,,,,,,\n",
    );
}

#[test]
fn json_keeps_its_values_and_gains_words() {
    let text = r#"{"n":123456789012345678901234,"src":"a","id":5,"mt":null,"tags":[1, {}]}"#;
    let words = Some(vec![Word {
        start: 0,
        end: 2,
        p_bad: 0.12345,
    }]);
    let written = convert(
        text.as_bytes(),
        Format::JsonLines,
        false,
        &Score {
            words,
            verdict: Some(Verdict::Ship),
            ..score(7.0)
        },
    );
    assert_eq!(
        String::from_utf8(written).unwrap().trim_end(),
        concat!(
            r#"{"id":5,"status":"scored","src":"a","mt":"","hter":7.0,"low":0.0,"high":50.0,"verdict":"ship","#,
            r#""n":123456789012345678901234,"tags":[1, {}],"words":[{"start":0,"end":2,"p_bad":0.123}]}"#
        )
    );
}

#[test]
fn formulas_stay_text() {
    let text = "src,mt,=x\n=SUM(A1),@cmd,-5\n";
    let header = "id,status,src,mt,hter,low,high";
    check(
        text,
        Format::Csv,
        &format!("{header},'=x\n1,scored,'=SUM(A1),'@cmd,7.0,0.0,50.0,-5\n"),
    );
    let verbatim = convert(text.as_bytes(), Format::Csv, true, &score(7.0));
    assert!(
        String::from_utf8(verbatim)
            .unwrap()
            .contains(",=SUM(A1),@cmd,")
    );
    // A formula cell would read as its stored result.
    let workbook = convert(text.as_bytes(), Format::Xlsx, false, &score(7.0));
    assert_eq!(read(workbook, &en_de()).unwrap()[0].source, "=SUM(A1)");
}
