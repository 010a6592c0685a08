//! Faults planted in the interface's placeholders and tags. Each string is also rewritten with other
//! syntaxes, codes and addresses in its placeholders' places, since it has few of those itself.

use mtqe_checks::{Check, Checker, Segment};

use crate::check::Checks;
use crate::sets::translations::{Row, Translations};

const MIN_PERCENT_HELD: f64 = 99.0;

/// Some strings have real faults, and some languages join a suffix to the rewritten item.
const MAX_PERCENT_LEFT_OUT: f64 = 5.0;

/// An item and its damaged forms. `NAME` and `N` stand for the placeholder's name and number.
type Form = (&'static str, &'static [&'static str]);

const PLACEHOLDERS: &[Form] = &[
    (
        "%(NAME)s",
        &[
            "%(NAME)d",
            "%(NAME)",
            "% (NAME)s",
            "%(NAME) s",
            "%(nom)s",
            "(NAME)s",
            "％(NAME)s",
        ],
    ),
    ("%s", &["%d", "% s", "%S", "%", "s"]),
    ("%N$s", &["%N$d", "% N $ s", "%9$s", "%Ns", "%N$"]),
    ("%@", &["% @", "%s", "@"]),
    ("%N", &["% N", "%9", "N%"]),
    ("{N}", &["{9}", "{N", "N}", "{ N }", "(N)", "{N}}", "｛N｝"]),
    (
        "{NAME}",
        &["{nom}", "{NAME", "{NAME:d}", "[NAME]", "{{NAME}"],
    ),
    ("{{NAME}}", &["{{nom}}", "{NAME}", "{{NAME}", "{ {NAME} }"]),
    ("${NAME}", &["${nom}", "$ {NAME}", "{NAME}", "{NAME}$"]),
    ("%{NAME}", &["%{nom}", "% {NAME}", "{NAME}"]),
    (
        "{ $NAME }",
        &["{ $nom }", "{$ NAME}", "{ NAME }", "{ $NAME"],
    ),
    (
        "{NAME, select, a {A} other {B}}",
        &[
            "{nom, select, a {A} other {B}}",
            "{NAME, choix, a {A} other {B}}",
            "{NAME, select, a {A} autre {B}}",
            "{NAME, select, un {A} other {B}}",
            "{NAME, select, a {A} other {B}",
        ],
    ),
];

const CODES: &[Form] = &[
    (
        r#"<x id="N"/>"#,
        &[r#"<x id="9"/>"#, r#"< x id="N"/>"#, r#"<x id="N"/"#],
    ),
    (
        r#"<ph id="N">{0}</ph>"#,
        &[r#"<ph id="9">{0}</ph>"#, r#"<ph id="N">{0}"#, "{0}"],
    ),
    (
        r#"<g id="N">A</g>"#,
        &[
            "A",
            r#"<g id="N">A"#,
            r#"</g>A<g id="N">"#,
            r#"<g id="N"></g>A"#,
        ],
    ),
    (
        r#"<bx id="N"/>A<ex id="N"/>"#,
        &[r#"<bx id="N"/>A"#, r#"<ex id="N"/>A<bx id="N"/>"#],
    ),
    ("{N>A<N}", &["A", "{N>A", "<N}A{N>", "{N>A<9}", "{N >A<N}"]),
    (
        "<b><i>A</i></b>",
        &[
            "<b>A</b>",
            "<b><i>A</b></i>",
            "<b><i>A<i></b>",
            "<b><i>A</ i></b>",
        ],
    ),
    (
        r#"<a href="/help">A</a>"#,
        &[
            r#"<a href="/aide">A</a>"#,
            "<a>A</a>",
            "<a href=«/help»>A</a>",
        ],
    ),
];

const ADDRESSES: &[Form] = &[
    (
        "https://example.com/help/N",
        &[
            "https://example.com/aide/N",
            "http://example.com/help/N",
            "https://example.com/help",
            "https: //example.com/help/N",
        ],
    ),
    (
        "www.exampleN.org",
        &["www.exempleN.org", "www.exampleN.com", "www. exampleN. org"],
    ),
    (
        "helpN@example.com",
        &[
            "aideN@example.com",
            "helpN@example.org",
            "helpN @ example.com",
        ],
    ),
    (
        "/etc/app/usersN",
        &["/etc/app/clientsN", "/ etc / app / usersN", "/etc/usersN"],
    ),
    (
        r"C:\Data\ReportN",
        &[r"C:\Daten\ReportN", r"D:\Data\ReportN"],
    ),
    ("reportN.pdf", &["rapportN.pdf", "reportN.doc"]),
    ("XR-50N", &["XR-60N", "XP-50N", "XR-50NB"]),
];

/// Damage to the strings' own tags.
const TAG_FAULTS: [(&str, &str); 5] = [
    ("</a>", ""),
    ("</a>", "<a>"),
    ("<a ", "< a "),
    ("href=", "ref="),
    ("<strong>", ""),
];

pub fn run(checks: &mut Checks, interface: &[Translations]) {
    for (check, forms) in [
        (Check::Placeholders, PLACEHOLDERS),
        (Check::Codes, CODES),
        (Check::Addresses, ADDRESSES),
    ] {
        let (mut planted, mut held, mut intact, mut alarms) = (0, 0, 0, 0);
        for set in interface {
            // Only these may hold a row, so that no other check's alarm counts as a catch.
            let others = Check::ALL.iter().filter(|other| {
                !matches!(other, Check::Placeholders | Check::Codes | Check::Addresses)
            });
            let checker = others.fold(Checker::new(set.pair), |checker, &other| {
                checker.skip(other)
            });
            let holds = |source: &str, mt: &str| {
                checker
                    .check(Segment::new(source, mt))
                    .iter()
                    .any(|found| found.is_error())
            };
            for row in set.held_out() {
                let mut cases: Vec<_> = forms
                    .iter()
                    .filter_map(|form| plant(row, form, check))
                    .collect();
                if check == Check::Codes && row.target.contains('<') {
                    let faults = TAG_FAULTS
                        .iter()
                        .map(|(old, new)| row.target.replacen(old, new, 1));
                    let faults = faults.filter(|bad| *bad != row.target).collect();
                    cases.push((Segment::new(row.source.clone(), row.target.clone()), faults));
                }
                for (good, faults) in cases {
                    intact += 1;
                    if holds(&good.source, &good.mt) {
                        alarms += 1;
                    } else {
                        planted += faults.len();
                        held += faults.iter().filter(|bad| holds(&good.source, bad)).count();
                    }
                }
            }
        }
        let what = format!("% of {planted} faults planted in {check} that are held");
        checks.at_least(
            &what,
            100.0 * held as f64 / planted as f64,
            MIN_PERCENT_HELD,
        );
        let what =
            format!("% of the {intact} strings that are held before the damage, and left out");
        checks.at_most(
            &what,
            100.0 * f64::from(alarms) / f64::from(intact),
            MAX_PERCENT_LEFT_OUT,
        );
    }
}

/// The row in one form, and its translation with the last item lost, with another added, and
/// damaged in each of the form's ways.
fn plant(
    row: &Row,
    &(form, damaged): &Form,
    check: Check,
) -> Option<(Segment<String>, Vec<String>)> {
    // Only placeholders can stand inside the strings' own tags.
    if check != Check::Placeholders && row.source.contains('<') {
        return None;
    }
    // `%(link)ssign up` has no place for an address.
    let touches_word = |piece: &str| piece.starts_with(|c: char| c.is_ascii_alphabetic());
    if check == Check::Addresses && row.source.split(")s").skip(1).any(touches_word) {
        return None;
    }
    let (good, last) = rewrite(row, form)?;
    let added = format!("{} {}", last.written, fill(form, "extra", 8));
    let damaged = damaged
        .iter()
        .map(|form| fill(form, last.name, last.number));
    let faults = damaged
        .chain([String::new(), added])
        .map(|bad| last.replaced(&good.mt, &bad));
    let faults = faults.collect();
    Some((good, faults))
}

/// One placeholder of a rewritten translation.
pub struct Item<'a> {
    pub written: String,
    start: usize,
    name: &'a str,
    number: usize,
}

impl Item<'_> {
    pub fn replaced(&self, text: &str, new: &str) -> String {
        [
            &text[..self.start],
            new,
            &text[self.start + self.written.len()..],
        ]
        .concat()
    }
}

/// The row with `form` for each `%(name)s`, and the translation's last one.
pub fn rewrite<'a>(row: &'a Row, form: &str) -> Option<(Segment<String>, Item<'a>)> {
    let pieces = |text: &'a str| {
        text.split("%(")
            .skip(1)
            .filter_map(|piece| piece.split_once(")s"))
    };
    let names: Vec<&str> = pieces(&row.source).map(|(name, _)| name).collect();
    let side = |text: &'a str| {
        let (mut rewritten, mut last) = (text.split("%(").next()?.to_owned(), None);
        for (name, rest) in pieces(text) {
            let number = 1 + names.iter().position(|&known| known == name)?;
            let (start, written) = (rewritten.len(), fill(form, name, number));
            rewritten.extend([&written, rest]);
            last = Some(Item {
                written,
                start,
                name,
                number,
            });
        }
        Some((rewritten, last?))
    };
    let ((source, _), (mt, last)) = (side(&row.source)?, side(&row.target)?);
    Some((Segment::new(source, mt), last))
}

fn fill(form: &str, name: &str, number: usize) -> String {
    form.replace("NAME", name).replace('N', &number.to_string())
}
