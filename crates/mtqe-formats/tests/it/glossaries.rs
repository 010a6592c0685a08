use mtqe_formats::{Input, Languages, Term, read_terms};
use rust_xlsxwriter::Workbook;

use crate::cases::case;
use crate::{input, utf16};

/// Each term as `source=target`, or `source≠target` if it is forbidden.
fn terms(input: Input, target: &str) -> String {
    let describe = |term: &Term| {
        let sign = if term.is_forbidden { '≠' } else { '=' };
        format!("{}{sign}{}", term.source, term.target)
    };
    match read_terms(input, &Languages::new("en", target)) {
        Ok(terms) => terms.iter().map(describe).collect::<Vec<_>>().join(", "),
        Err(error) => error.to_string(),
    }
}

#[track_caller]
fn check(file: impl AsRef<[u8]>, expected: &str) {
    let found = terms(input(file), "de");
    assert!(
        found == expected || expected.starts_with("in") && found.starts_with(expected),
        "{found}"
    );
}

#[test]
fn tables() {
    for (file, expected) in [
        ("de,status\na,\n", "in: the glossary has no term for en-de"),
        ("en,de\n", "in: the glossary has no term for en-de"),
        ("en,fr\na,b\n", "in: the glossary has no term for en-de"),
        (
            "source,target (French)\na,b\n",
            "in: the glossary has no term for en-de",
        ),
        (
            "en,de,status\na,b,\nc,d,maybe\n",
            "in, line 3: `maybe` is not a known status",
        ),
        (
            "Terms 2027\n\nGerman;French;English term\nb;x;a\n;y;c\n",
            "a=b",
        ),
        (
            "Source term,Target term,Status\na,b | c,Preferred\n,d,Do not use\ne,,DNT\nf,g,proposed\n",
            "a=b, a=c, ≠d, e=e",
        ),
        (
            "term,translation,forbidden\na,b,no\na,c,TRUE\nd,e,f\n",
            "a=b, a≠c, d≠f, d=e",
        ),
        (
            "en,status,de,status,de,status\na,deprecated,b,,c,deprecated\n",
            "a=b, a≠c",
        ),
        (
            "English,Term_Info,German,Term_Info\na,,b,HalfPrefix;NonTerm\n",
            "a≠b",
        ),
        ("a\tb\na\tc\tforbidden\na\tb\n", "a=b, a≠c"),
        ("source\tQuelle\tof a river\nc\td\n", "source=Quelle, c=d"),
        (
            "a,b,forbidden\nc,d,forbiden\n",
            "in, line 2: `forbiden` is not a known status",
        ),
    ] {
        check(file, expected);
        check(
            utf16(&file.replace('\n', "\r\n"), u16::to_le_bytes),
            expected,
        );
    }
    assert_eq!(terms(input("en,de-DE,de-CH\na,ß,ss\n"), "de-CH"), "a=ss");
    assert_eq!(
        terms(case("verdicts/glossary.csv"), "de"),
        "company code=Buchungskreis, tenant=Mandant, plant=Werk, plant≠Pflanze, Cancel=Abbrechen"
    );
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .write_row_matrix(0, 0, [["DE", "EN"], ["b", "a"]])
        .unwrap();
    check(workbook.save_to_buffer().unwrap(), "a=b");
}

#[test]
fn tbx() {
    let second = "<martif><text><body>\n<termEntry>\
        <langSet xml:lang='en-US'><tig><term>a</term></tig><tig><term>b</term></tig></langSet>\
        <langSet xml:lang='de'><ntig><termGrp><term>c\n <hi>d</hi></term></termGrp></ntig></langSet>\
        </termEntry><termEntry><langSet lang='de'><tig><term>e</term>\
        <termNote type='administrativeStatus'>deprecatedTerm-admn-sts</termNote></tig>\
        <tig><term>f</term></tig></langSet></termEntry></body></text></martif>";
    let expected = "a=c d, b=c d, ≠e";
    check(second, expected);
    check(
        second.replace(
            "administrativeStatus'>deprecatedTerm-admn-sts",
            "normativeAuthorization'>supersededTerm",
        ),
        expected,
    );
    let third = [
        ("martif", "tbx"),
        ("termEntry", "conceptEntry"),
        ("langSet", "langSec"),
        ("ntig", "tig"),
        ("tig", "termSec"),
    ]
    .iter()
    .fold(second.to_owned(), |text, (old, new)| text.replace(old, new));
    check(&third, expected);
    let by_name = third.replace("termNote type='administrativeStatus'", "termNote");
    check(
        by_name.replace("termNote", "min:administrativeStatus"),
        expected,
    );
    check(
        second.replace("deprecatedTerm", "oddTerm"),
        "in, line 3: `oddTerm-admn-sts` is not a known status",
    );
    check(
        second.replace("'de'", "'fr'"),
        "in: the glossary has no term for en-de",
    );
}
