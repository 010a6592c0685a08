//! Each dialect's comments and locks, and documents that are cut down to their work.

use mtqe_formats::{Document, Examples, Finding, HandOver, Score, Severity, Side, Verdict};

use crate::documents::{tmx, unit, xliff1, xliff2};
use crate::{en_de, input, score, texts};

pub(crate) const PLAIN: HandOver = HandOver {
    lock: false,
    only_work: false,
};
pub(crate) const WORK: HandOver = HandOver {
    lock: false,
    only_work: true,
};
const LOCK: HandOver = HandOver {
    lock: true,
    only_work: false,
};

const SDL: &str = "xmlns:sdl='http://sdl.com/FileTypes/SdlXliff/1.0'";
const MQ: &str = "xmlns:mq='MQXliff'";
const PHRASE: &str = "xmlns:m='http://www.memsource.com/mxlf/2.0' m:level='2'";
const SEGMENT: &str = "<segment><source>s</source><target>t</target></segment>";
const MARKED: &str = "<seg-source><mrk mtype='seg' mid='1'>a</mrk><mrk mtype='seg' mid='2'>b</mrk></seg-source>\
    <target><mrk mtype='seg' mid='1'>A</mrk><mrk mtype='seg' mid='2'>B</mrk></target>";

/// Writes a document whose rows in turn `s`hip, are to `e`dit, are `h`eld though said to ship, have
/// `n`o verdict, or have no score.
pub(crate) fn write(bytes: impl AsRef<[u8]>, verdicts: &str, hand_over: HandOver) -> Vec<u8> {
    let error = Finding {
        check: "numbers",
        severity: Severity::Error,
        message: "“<2>” is 丢\\".into(),
        side: Side::Mt,
        start: 0,
        end: 1,
    };
    let judge = |letter| {
        let verdict = match letter {
            's' | 'h' => Some(Verdict::Ship),
            'e' => Some(Verdict::Edit),
            'n' => None,
            _ => return None,
        };
        let findings = Vec::from_iter((letter == 'h').then(|| error.clone()));
        Some(Score {
            verdict,
            findings,
            ..score(7.0)
        })
    };
    let document = Document::read(input(bytes), None).unwrap();
    let scores: Vec<_> = verdicts
        .chars()
        .cycle()
        .take(document.rows().len())
        .map(judge)
        .collect();
    let mut output = Vec::new();
    document.hand_over(&mut output, &scores, hand_over).unwrap();
    output
}

pub(crate) fn written(text: &str, verdicts: &str, hand_over: HandOver) -> String {
    String::from_utf8(write(text, verdicts, hand_over)).unwrap()
}

fn dialect(namespace: &str, attributes: &str, rest: &str) -> String {
    let file = xliff1(&unit(attributes, "s", rest));
    file.replacen("<xliff", &format!("<xliff {namespace}"), 1)
}

fn memoq(attributes: &str, rest: &str) -> String {
    dialect(MQ, attributes, &format!("<target>t</target>{rest}"))
}

fn phrase(rest: &str) -> String {
    dialect(
        PHRASE,
        "m:confirmed='0' m:locked='false'",
        &format!("<target>t</target>{rest}"),
    )
}

pub(crate) fn trados(info: &str) -> String {
    let records = "<sdl:seg-defs><sdl:seg id='1' conf='Draft'/><sdl:seg id='2' /></sdl:seg-defs>";
    dialect(SDL, "", &format!("{MARKED}{records}")).replace("<file", &format!("{info}<file"))
}

fn rows(text: &str) -> Vec<String> {
    texts(&crate::read(text, &en_de()).unwrap())
}

#[test]
fn each_dialect_gets_its_own_comments_and_locks_and_loses_them_again() {
    let person = "<cmt-def id='p'><Comments><Comment user='ann'>Hm</Comment></Comments></cmt-def>";
    let cases: [(String, &[&str]); 13] = [
        (
            trados(""),
            &[
                r#"SdlXliff/1.0"><cmt-defs><cmt-def id=""#,
                r#"severity="Low" user="mtqe" date="2000-01-01T00:00:00Z" version="1.0">HTER 7.0"#,
                r#"mid='1'><mrk mtype="x-sdl-comment" sdl:cid=""#,
                r#"id='1' conf='Translated' locked="true"/>"#,
                r#"id='2' conf="Translated" locked="true" />"#,
            ],
        ),
        (trados("<doc-info/>"), &["<doc-info><cmt-defs><cmt-def "]),
        (
            trados("<doc-info><rep-defs/></doc-info>"),
            &["<rep-defs/><cmt-defs>"],
        ),
        (
            trados(&format!(
                "<doc-info><cmt-defs>{person}</cmt-defs></doc-info>"
            )),
            &["Hm</Comment></Comments></cmt-def><cmt-def "],
        ),
        (
            memoq("mq:status='MachineTranslated'", ""),
            &[
                r#"mq:status='ManuallyConfirmed' mq:locked="locked" translate="no">"#,
                r#"</target><mq:comments><mq:comment id=""#,
            ],
        ),
        (
            memoq("mq:status='Proofread'", "<mq:comments />"),
            &["'Proofread' mq:locked", "<mq:comments ><mq:comment "],
        ),
        (
            memoq("", "<mq:comments>\n</mq:comments>"),
            &["<mq:comments>\n<mq:comment "],
        ),
        (
            memoq("", "<mq:comments><mq:comment>Hm</mq:comment></mq:comments>"),
            &["Hm</mq:comment><mq:comment "],
        ),
        (
            phrase("<m:tunit-metadata/>"),
            &[
                "m:confirmed='2' m:locked='true'",
                r#"resolved="false">mtqe: HTER"#,
                "</m:comment><m:tunit-metadata/>",
            ],
        ),
        (
            phrase("<m:comment modified-at='5'>mtqe: No.</m:comment>"),
            &[r#"</target><note from="mtqe""#],
        ),
        (
            dialect("", "translate = 'yes'", MARKED),
            &["translate = 'no'", r#"<target state="final">"#],
        ),
        (
            xliff2(&format!("<unit>{SEGMENT}</unit>")),
            &[
                r#"<unit translate="no">"#,
                r#"<segment state="final" subState="mtqe:locked">"#,
            ],
        ),
        (
            xliff2(&format!("<unit>{SEGMENT}{SEGMENT}</unit>")),
            &["<unit>", "mtqe:locked"],
        ),
    ];
    for (original, expected) in cases {
        let locked = written(&original, "s", LOCK);
        for part in expected {
            assert!(locked.contains(part), "{part} is not in {locked}");
        }
        assert_eq!(rows(&locked), rows(&original));
        assert_eq!(written(&locked, "-", PLAIN), original);
        assert_eq!(written(&locked, "s", PLAIN), locked);
        assert!(written(&locked, "n", PLAIN).contains("locked by mtqe"));
        for verdicts in ["e", "h"] {
            let open = written(&original, verdicts, PLAIN);
            assert_eq!(written(&original, verdicts, LOCK), open);
            assert_eq!(written(&locked, verdicts, PLAIN), open);
            assert_eq!(rows(&open), rows(&original));
        }
    }
}

#[test]
fn a_lock_never_covers_work() {
    for original in [
        dialect("", "", MARKED),
        memoq("mq:status='Rejected'", ""),
        dialect(SDL, "", "<target>t</target>"),
    ] {
        assert_eq!(
            written(&original, "se", LOCK),
            written(&original, "se", PLAIN)
        );
    }
    let half = dialect("", "", &MARKED.replace(">B<", "><"));
    assert_eq!(written(&half, "s", LOCK), written(&half, "s", PLAIN));
    assert!(written(&trados(""), "se", LOCK).contains(r#"locked="true"/><sdl:seg id='2' />"#));
}

#[test]
fn what_a_person_has_touched_since_is_theirs() {
    let locked = written(&trados(""), "s", LOCK);
    for (old, new) in [(">A<", ">Z<"), ("'Translated'", "'ApprovedSignOff'")] {
        assert_eq!(rows(&locked.replace(old, new)), ["locked", "b|B"]);
    }
    let reply = "<Comment user='ann'>No</Comment>";
    let answered = locked.replacen("</Comments>", &format!("{reply}</Comments>"), 1);
    let bare = written(&answered, "-", PLAIN);
    assert!(bare.contains(&format!("<Comments>{reply}")) && !bare.contains("mtqe"));
    assert_eq!(bare.matches("x-sdl-comment").count(), 1);
}

#[test]
fn a_plain_note_in_a_dialect_gives_way_to_its_own_comment() {
    let note = r#"</target><note from="mtqe" annotates="target">HTER 1.0</note>"#;
    for original in [trados(""), memoq("", ""), phrase("")] {
        let noted = original.replace("</target>", note);
        assert_eq!(written(&noted, "e", PLAIN), written(&original, "e", PLAIN));
    }
}

#[test]
fn a_segment_that_we_locked_is_no_example() {
    let locked = written(&trados(""), "se", LOCK);
    let edited = input(locked.replace(">B<", ">C<"));
    let examples = Examples::paired(input(trados("")), edited, &en_de()).unwrap();
    assert_eq!(
        (examples.rows.len(), &*examples.skipped.to_string()),
        (1, "1 locked")
    );
}

#[test]
fn a_comment_stays_within_a_legacy_encoding() {
    let original = format!(
        "<?xml version='1.0' encoding='ISO-8859-1'?>{}",
        memoq("", "")
    );
    assert!(written(&original, "h", PLAIN).contains("&#8220;&lt;2&gt;&#8221;"));
}

#[test]
fn only_the_work_is_kept_where_units_stand_alone() {
    let units =
        ["<target>x</target>", "<target>y</target>", ""].map(|target| unit("", "s", target));
    assert_eq!(
        rows(&written(&xliff1(&units.concat()), "se", WORK)),
        ["s|y", "untranslated"]
    );
    let second = xliff2(&format!("<unit>{SEGMENT}</unit>"));
    assert_eq!(written(&second, "s", WORK), xliff2(r#"<group id="mtqe"/>"#));
    let memory = tmx(&["en-US", "de-DE", "de-AT"]);
    assert_eq!(
        ["s", "se"].map(|all| rows(&written(&memory, all, WORK)).len()),
        [0, 2]
    );

    let skeleton = xliff1("").replace("<body>", "<header><skl/></header><body>");
    for (file, refused) in [(trados(""), WORK), (skeleton, WORK), (memory, LOCK)] {
        assert!(
            Document::read(input(file), None)
                .unwrap()
                .check(refused)
                .is_err()
        );
    }
}
