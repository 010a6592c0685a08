//! What a row says beside its text.

use mtqe_formats::MaxLength::{Bytes, Chars};
use mtqe_formats::{Examples, Fault, Input, Languages, Options, Reader, Row};
use rust_xlsxwriter::{Formula, Workbook};

use crate::documents::{tmx, unit, xliff1, xliff2};
use crate::examples::summary;
use crate::{check, en_de, input, read, texts};

fn first(file: &str) -> Row {
    read(file, &en_de()).unwrap().remove(0)
}

fn segment(of_unit: &str, of_segment: &str) -> String {
    xliff2(&format!(
        "<unit {of_unit}><segment {of_segment}><source>s</source><target>äö</target></segment></unit>"
    ))
}

#[test]
fn length_limits() {
    let of = |attributes| unit(attributes, "s", "<target>äö</target>");
    let marks = "<mrk mtype='seg' mid='1'>a</mrk> <mrk mtype='seg' mid='2'>bcd</mrk>";
    let segmented = format!("<seg-source>{marks}</seg-source><target>{marks}</target>");
    for (file, expected) in [
        (xliff1(&of("")), None),
        (xliff1(&of("maxwidth='9'")), None),
        (xliff1(&of("maxwidth='9' size-unit='pixel'")), None),
        (xliff1(&of("maxwidth='9' size-unit='byte'")), Some(Bytes(9))),
        (
            xliff1(&of("maxwidth='9' size-unit='char' maxbytes='3'")),
            Some(Bytes(3)),
        ),
        (
            xliff1(&of("maxwidth='1' size-unit='char' maxbytes='9'")),
            Some(Chars(1)),
        ),
        (
            xliff1(&format!(
                "<group size-unit='char' maxwidth='5'>{}</group>",
                of("")
            )),
            Some(Chars(5)),
        ),
        (
            xliff1(&unit("maxwidth='9' size-unit='char'", "s", &segmented)),
            Some(Chars(5)),
        ),
        (xliff1(&of("mq:maxlengthchars='-1'")), None),
        (xliff1(&of("mq:maxlengthchars='7'")), Some(Chars(7))),
        (segment("slr:sizeRestriction='2,8'", ""), Some(Chars(8))),
        (segment("slr:sizeRestriction='2,*'", ""), None),
        (segment("slr:storageRestriction='8'", ""), Some(Bytes(8))),
        (
            segment("slr:sizeRestriction='8'", "")
                .replace("<unit", "<slr:profiles generalProfile='x:pixels'/><unit"),
            None,
        ),
    ] {
        assert_eq!(first(&file).max_length, expected, "{file}");
    }
}

#[test]
fn only_a_sign_off_approves() {
    let of = |attributes, state| {
        xliff1(&unit(
            attributes,
            "s",
            &format!("<target state='{state}'>t</target>"),
        ))
    };
    let trados = |conf| {
        let rest = format!(
            "<target>t</target><sdl:seg-defs><sdl:seg id='1' conf='{conf}'/></sdl:seg-defs>"
        );
        xliff1(&unit("", "s", &rest))
    };
    for (approved, not) in [
        (of("approved='yes'", ""), of("approved='no'", "final")),
        (of("", "signed-off"), of("", "translated")),
        (of("", "final"), of("", "needs-review-translation")),
        (
            of("mq:status='Reviewer1Confirmed'", ""),
            of("mq:status='ManuallyConfirmed'", "final"),
        ),
        (of("m:confirmed='2'", ""), of("m:confirmed='1'", "")),
        (trados("ApprovedTranslation"), trados("Translated")),
        (trados("ApprovedSignOff"), trados("RejectedSignOff")),
        (
            segment("", "state='reviewed'"),
            segment("", "state='translated'"),
        ),
    ] {
        assert!(first(&approved).is_approved, "{approved}");
        assert!(!first(&not).is_approved, "{not}");
    }
}

#[test]
fn each_row_has_its_pair() {
    let two_files = xliff1(&format!(
        "{0}</body></file><file source-language='en' target-language='fr'><body>{0}",
        unit("", "s", "<target>t</target>")
    ));
    let given = |source, target| Some(Languages::new(source, target));
    let forced = |source, target| given(source, target).map(Languages::overriding);
    let variants = tmx(&["en-US", "de-DE", "de-CH"]);
    let by_row = "src,mt,src_lang,tgt_lang\ns,t,en,fr\ns,t,en,de-AT\n";
    for (file, languages, expected) in [
        ("src,mt\ns,t\n", None, "s|t"),
        ("English,German (Switzerland)\ns,t\n", None, "s|t en:de-CH"),
        (
            "en-GB,en-US\ns,t\n",
            given("en-US", "en-GB"),
            "t|s en-US:en-GB",
        ),
        (
            "en,pt-PT,pt-BR\ns,t,u\n",
            given("en", "pt-BR"),
            "s|u en:pt-BR",
        ),
        (
            "en,zh-CN,zh-TW\ns,t,u\n",
            given("en", "zh-Hant"),
            "s|u en:zh-TW",
        ),
        ("en,fr\ns,t\n", forced("en", "de"), "s|t, overridden"),
        (by_row, given("en", "de"), "other-pair en-fr, s|t en:de-AT"),
        (by_row, forced("en", "de"), "s|t, s|t en:de-AT, overridden"),
        (
            "src,mt,lp\ns,t,en-fr\ns,t,en:de-AT\ns,t,7\n",
            None,
            "s|t en-fr, s|t en:de-AT, s|t",
        ),
        (r#"{"src": "s", "mt": "no", "target": "t"}"#, None, "s|no"),
        (&two_files, None, "s|t en-US:de, s|t en-fr"),
        (
            &two_files,
            given("en", "fr"),
            "other-pair en-US:de, s|t en-fr",
        ),
        (&variants, given("en", "de-CH"), "en-US|de-CH en-US:de-CH"),
        (
            &tmx(&["en-US", "de-DE"]),
            forced("en", "de-CH"),
            "en-US|de-DE, overridden",
        ),
        (&tmx(&["en-US", "en-GB"]), None, "en-US|en-GB en-US:en-GB"),
        (&tmx(&["en", "fr"]), forced("en", "de"), "en|fr, overridden"),
    ] {
        let reader = Reader::new(
            input(file),
            &Options {
                languages,
                ..Options::default()
            },
        )
        .unwrap();
        let notice = reader
            .notices()
            .concat()
            .contains("overrides")
            .then(|| "overridden".into());
        let describe = |row: Row| {
            let pair = row.pair.map(|pair| format!(" {pair}")).unwrap_or_default();
            texts(&[row]).concat() + &pair
        };
        let found: Vec<_> = reader
            .map(|row| describe(row.unwrap()))
            .chain(notice)
            .collect();
        assert_eq!(found.join(", "), expected, "{file}");
    }
}

#[test]
fn a_column_of_flags_is_not_text() {
    for flag in ["yes", "0", "DeepL", "87%"] {
        check(
            format!("source,target,MT\nOpen,Öffnen,{flag}\n"),
            &["Open|Öffnen"],
        );
    }
    check("source,en,de\nTM,Open,Öffnen\n", &["Open|Öffnen"]);
    check("source,mt,target\nYes,Ja,Jawohl\n", &["Yes|Ja"]);
    let read = |text| summary(Examples::read(input(text), &en_de()));
    assert_eq!(read("src,mt,post-edited,target\ns,a,yes,b\n"), "a|b|");
    assert!(read("src,mt,post-edited\ns,a,yes\n").contains("no post-edit column"));
}

#[test]
fn a_spreadsheets_errors_are_not_text() {
    let errors = ["cell-error", "cell-error", "cell-error", "#1|#1"];
    check(
        "src;mt\n#NAME?;#NAME?\na;#WERT!\na;Err:502\n#1;#1\n",
        &errors,
    );
    let lines = Reader::parallel(input("a\n"), input("#N/A\n")).unwrap();
    assert_eq!(
        texts(&lines.map(Result::unwrap).collect::<Vec<_>>()),
        ["cell-error"]
    );
    let read = |text| summary(Examples::read(input(text), &en_de()));
    assert_eq!(
        read("src,mt,pe,hter\ns,a,#REF!,\ns,a,b,#DIV/0!\ns,a,b,\n"),
        "a|b| 2 cell-error"
    );

    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["src", "mt"])
        .unwrap()
        .write_column(1, 0, ["a", "b"])
        .unwrap();
    sheet.write(1, 1, Formula::new("=C2")).unwrap();
    sheet
        .write(2, 1, Formula::new("=C3").set_result("c"))
        .unwrap();
    check(workbook.save_to_buffer().unwrap(), &["cell-error", "b|c"]);
}

#[test]
fn a_wide_table_keeps_every_column() {
    let columns = 50_000;
    let names: String = (0..columns)
        .map(|at| format!("\tinput_{}", at / 2))
        .collect();
    let rows = read(
        format!("src\tmt{names}\na\tb{}\n", "\tc".repeat(columns)),
        &en_de(),
    )
    .unwrap();
    assert_eq!(rows[0].other.len(), columns);
    assert_eq!(&*rows[0].other[1].0, "input_0 (column 4)");
}

#[test]
fn an_error_says_whose_fault_it_is() {
    struct Broken;
    impl std::io::Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::ErrorKind::ResourceBusy.into())
        }
    }
    let errors = [
        read("", &en_de()).err(),
        Input::open("missing.tsv").err(),
        Input::new("in", Broken).err(),
    ];
    assert_eq!(
        errors.map(|error| error.unwrap().fault()),
        [Fault::Input, Fault::Input, Fault::Storage]
    );
}
