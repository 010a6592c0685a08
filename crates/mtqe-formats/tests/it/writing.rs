use mtqe_formats::{
    Document, Finding, Format, Header, Reader, Score, Severity, Side, Verdict, Word, Writer,
};

use crate::documents::tmx;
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

#[test]
fn findings_come_last_and_only_once() {
    let finding = |severity, message: &str| Finding {
        check: "numbers",
        severity,
        message: message.into(),
        side: Side::Mt,
        start: 0,
        end: 1,
    };
    let findings = vec![
        finding(Severity::Warning, "a\nb"),
        finding(Severity::Error, "<c>"),
    ];
    let score = Score {
        findings,
        ..score(7.0)
    };
    let write =
        |text: &[u8], format| String::from_utf8(convert(text, format, false, &score)).unwrap();
    let text = b"src,mt,note\na,b,n\n,,m\n";
    let listed = "error (numbers): <c> | warning (numbers): a b";
    let once = write(text, Format::Csv);
    assert_eq!(
        once,
        format!(
            "id,status,src,mt,hter,low,high,note,findings,risk,word_count\n1,scored,a,b,7.0,0.0,50.0,n,{listed},,1\n2,empty,,,,,,m,,,0\n"
        )
    );
    let json = write(text, Format::JsonLines);
    assert!(json.contains(r#""findings":[{"check":"numbers","severity":"warning","message":"a\nb","side":"mt","start":0,"end":1},"#));
    assert!(json.ends_with("\"findings\":[],\"word_count\":0}\n"));
    for output in [once, json] {
        let again = write(output.as_bytes(), Format::Csv);
        assert_eq!(
            ["findings", "word_count"].map(|name| again.matches(name).count()),
            [1, 1]
        );
    }
    let own = write(b"src,mt,Findings,word_count\na,b,c,9\n", Format::Csv);
    assert!(own.contains(",input_Findings,input_word_count,findings,"));

    let document = Document::read(input(tmx(&["en", "de"])), None).unwrap();
    let mut noted = Vec::new();
    document.write(&mut noted, &[Some(score)]).unwrap();
    let listed = listed.replace('<', "&lt;").replace('>', "&gt;");
    assert!(
        String::from_utf8(noted)
            .unwrap()
            .contains(&format!("50.0) | {listed}</prop>"))
    );
}

#[test]
fn what_excel_cannot_hold_is_refused_by_its_row() {
    let text = format!("src,mt,note\na,b,c\na,b,{}\n", "😀".repeat(16_384));
    let rows = read(text, &en_de()).unwrap();
    let refusal = |format: Format, row: usize, before| {
        format
            .check_row("in", &rows[row], before)
            .err()
            .map(|problem| problem.to_string())
    };
    let [short, long] = [0, 1];
    assert_eq!(refusal(Format::Xlsx, short, 1_048_574), None);
    assert!(
        refusal(Format::Xlsx, short, 1_048_575)
            .unwrap()
            .contains("1,048,575 rows")
    );
    let message = refusal(Format::Xlsx, long, 1).unwrap();
    assert!(
        message.contains("line 3 of in") && message.contains("`note`"),
        "{message}"
    );
    assert_eq!(refusal(Format::Tsv, long, 1_048_575), None);
}
