//! Which segments are MT that an editor reached, and which labels are HTER.

use mtqe_formats::{BlankPostEdit, Examples, Options, Scale};

use crate::documents::{xliff1, xliff2};
use crate::examples::summary;
use crate::{en_de, input};

/// A dialect writes a unit from its id, its target and what it records of that.
type Dialect = fn(usize, &str, &str) -> String;

const STANDARD: Dialect = |id, target, record| {
    format!(
        "<trans-unit id='{id}'><source>s{id}</source><target {record}>{target}</target></trans-unit>"
    )
};
const VENDOR: Dialect = |id, target, record| {
    format!(
        "<trans-unit id='{id}' {record}><source>s{id}</source><target>{target}</target></trans-unit>"
    )
};
const TRADOS: Dialect = |id, target, record| {
    format!(
        "<trans-unit id='{id}'><seg-source><mrk mtype='seg' mid='1'>s{id}</mrk></seg-source>\
         <target><mrk mtype='seg' mid='1'>{target}</mrk></target>\
         <sdl:seg-defs><sdl:seg id='1' {record}/></sdl:seg-defs></trans-unit>"
    )
};
const SECOND: Dialect = |id, target, record| {
    format!(
        "<unit id='{id}'><segment {record}><source>s{id}</source><target>{target}</target></segment></unit>"
    )
};

fn file(dialect: Dialect, segments: &[(&str, &str)]) -> String {
    let units = segments.iter().enumerate();
    let units: String = units
        .map(|(id, (target, record))| dialect(id, target, record))
        .collect();
    if units.starts_with("<unit") {
        xliff2(&units)
    } else {
        xliff1(&units)
    }
}

fn paired(dialect: Dialect, before: &[(&str, &str)], after: &[(&str, &str)]) -> String {
    let [before, after] = [before, after].map(|segments| input(file(dialect, segments)));
    summary(Examples::paired(before, after, &en_de()))
}

/// Each dialect's record of raw MT, and of a segment that an editor has confirmed.
const STATES: [(Dialect, &str, &str); 10] = [
    (
        STANDARD,
        "state='needs-review-translation'",
        "state='translated'",
    ),
    (STANDARD, "state='new'", "state='needs-review-translation'"),
    (STANDARD, "state='translated'", "state='final'"),
    (STANDARD, "", "state='translated'"),
    (VENDOR, "approved='no'", "approved='yes'"),
    (
        VENDOR,
        "mq:status='MachineTranslated'",
        "mq:status='ManuallyConfirmed'",
    ),
    (
        VENDOR,
        "m:trans-origin='mt' m:confirmed='0'",
        "m:trans-origin='mt' m:confirmed='1'",
    ),
    (
        TRADOS,
        "origin='nmt' conf='Draft'",
        "origin='nmt' conf='Translated'",
    ),
    (SECOND, "", "state='translated'"),
    (SECOND, "state='translated'", "state='reviewed'"),
];

#[test]
fn an_unchanged_segment_counts_only_if_it_was_confirmed() {
    for (dialect, raw, done) in STATES {
        let before = [("a", raw), ("b", raw), ("c", raw), ("d", raw)];
        let after = [("A", done), ("b", done), ("c", raw), ("D", raw)];
        assert_eq!(
            paired(dialect, &before, &after),
            "a|A| b|b| d|D| 1 not-post-edited",
            "{raw}"
        );
    }
}

#[test]
fn states_that_are_never_updated_say_nothing() {
    for (dialect, raw, _) in STATES {
        let found = paired(
            dialect,
            &[("a", raw), ("b", raw)],
            &[("A", raw), ("b", raw)],
        );
        assert_eq!(found, "a|A| b|b|", "{raw}");
    }
    // But the editing stops somewhere.
    let after = [
        [("A", ""), ("a", ""), ("A", "")].repeat(10),
        [("a", "")].repeat(70),
    ]
    .concat();
    let found = paired(STANDARD, &[("a", ""); 100], &after);
    assert!(found.ends_with("a|A| 70 not-post-edited"), "{found}");
    let finished = [&after[..99], &[("A", "")]].concat();
    assert!(paired(STANDARD, &[("a", ""); 100], &finished).ends_with("a|a| a|A|"));
    assert_eq!(
        paired(STANDARD, &[("a", ""); 20], &[("a", ""); 20]),
        "20 not-post-edited"
    );
}

#[test]
fn a_rejected_segment_is_no_post_edit() {
    let after = [("A", "conf='RejectedTranslation'")];
    assert_eq!(
        paired(TRADOS, &[("a", "origin='mt'")], &after),
        "1 not-post-edited"
    );
}

#[test]
fn only_mt_counts_as_mt() {
    for (dialect, mt, other, reason) in [
        (
            STANDARD,
            "state-qualifier='leveraged-mt'",
            "state-qualifier='leveraged-tm'",
            "tm-match",
        ),
        (STANDARD, "", "state-qualifier='fuzzy-match'", "tm-match"),
        (STANDARD, "state='new'", "state='final'", "not-mt"),
        (
            TRADOS,
            "origin='mt' percent='80'",
            "origin='tm'",
            "tm-match",
        ),
        (
            TRADOS,
            "origin='amt'",
            "origin='document-match'",
            "tm-match",
        ),
        (
            TRADOS,
            "origin='nmt'",
            "origin='auto-propagated'",
            "tm-match",
        ),
        (TRADOS, "origin='mt'", "origin='interactive'", "not-mt"),
        (
            VENDOR,
            "mq:status='PreTranslated'",
            "mq:status='PreTranslated' mq:percent='101'",
            "tm-match",
        ),
        (
            VENDOR,
            "mq:status='MachineTranslated'",
            "mq:status='PreTranslated'",
            "tm-match",
        ),
        (
            VENDOR,
            "m:trans-origin='mt' m:score='0.9'",
            "m:trans-origin='tm'",
            "tm-match",
        ),
        (
            SECOND,
            "subState='x:mt'",
            "subState='x:exact-match'",
            "tm-match",
        ),
    ] {
        let found = paired(dialect, &[("a", mt), ("b", other)], &[("A", ""), ("B", "")]);
        assert_eq!(found, format!("a|A| 1 {reason}"), "{other}");
    }
}

#[test]
fn a_file_that_kept_its_mt_is_held_to_the_same_rules() {
    let offers = "<alt-trans origin='machine-trans'><target>a</target></alt-trans>\
        <alt-trans origin='tm'><target>m</target></alt-trans></trans-unit>";
    let read = |dialect, segments: &[(&str, &str)]| {
        let file = file(dialect, segments).replace("</trans-unit>", offers);
        summary(Examples::read(input(file), &en_de()))
    };
    for (dialect, raw, done) in [STATES[0], STATES[3], STATES[5], STATES[6], STATES[7]] {
        let found = read(dialect, &[("A", done), ("a", done), ("a", raw)]);
        assert_eq!(found, "a|A| a|a| 1 not-post-edited", "{raw}");
        assert_eq!(
            read(dialect, &[("A", raw), ("a", raw)]),
            "a|A| a|a|",
            "{raw}"
        );
    }
    assert_eq!(
        read(VENDOR, &[("A", "m:trans-origin='tm'"), ("m", "")]),
        "2 tm-match"
    );

    assert_eq!(
        read(STANDARD, &[("s0", ""), ("s1", "state='final'")]),
        "a|s1| 1 not-post-edited"
    );

    let tracked =
        "<mrk mtype='x-mq-tc' mq:tctype='del'>a</mrk><mrk mtype='x-mq-tc' mq:tctype='ins'>A</mrk>";
    let memoq = file(VENDOR, &[(tracked, "")])
        .replace("</target>", "</target><mq:insertedmatch matchtype='1'/>");
    assert_eq!(summary(Examples::read(input(memoq), &en_de())), "a|A|");
}

#[test]
fn so_is_a_cat_tools_table() {
    let table = "src,mt,pe,Status,Origin\ns,a,A,Confirmed,MT\ns,b,b,Confirmed,\ns,c,c,Draft,MT\ns,d,d,Confirmed,TM\n";
    let found = summary(Examples::read(input(table), &en_de()));
    assert_eq!(found, "a|A| b|b| 1 tm-match, 1 not-post-edited");
}

#[test]
fn renumbered_segments_are_paired_by_their_source() {
    let tmx = |units: [[&str; 2]; 2]| {
        let unit = |[source, target]: [&str; 2]| {
            format!(
                "<tu><tuv xml:lang='en'><seg>{source}</seg></tuv><tuv xml:lang='de'><seg>{target}</seg></tuv></tu>"
            )
        };
        input(format!(
            "<tmx><body>{}</body></tmx>",
            units.map(unit).concat()
        ))
    };
    let (before, after) = (
        tmx([["s", "a"], ["t", "b"]]),
        tmx([["t", "B"], ["<hi>s</hi>", "A"]]),
    );
    assert_eq!(
        summary(Examples::paired(before, after, &en_de())),
        "a|A| b|B|"
    );
}

#[test]
fn a_blank_post_edit_means_what_it_is_said_to() {
    let read = |blank_post_edit| {
        let options = Options {
            blank_post_edit,
            ..en_de()
        };
        let table = Examples::read(input("src,mt,pe,hter\ns,a,,\ns,b,,50\ns,c,d,\n"), &options);
        let [source, mt, edited] = ["s\ns\n", "a\nc\n", "\nd\n"].map(input);
        [
            table,
            Examples::parallel(source, mt, Some(edited), None, &options),
        ]
        .map(summary)
    };
    assert!(
        read(None)
            .iter()
            .all(|found| found.contains("post-edits are blank"))
    );
    assert_eq!(
        read(Some(BlankPostEdit::Accepted)),
        ["a|a| b||50.0 c|d|", "a|a| c|d|"]
    );
    assert_eq!(
        read(Some(BlankPostEdit::Skip)),
        ["b||50.0 c|d| 1 not-post-edited", "c|d| 1 not-post-edited"]
    );
}

#[test]
fn labels_of_quality_are_not_hter() {
    let read = |column: &str, rows: &str, scale| {
        let mut options = Options { scale, ..en_de() };
        options.columns.label = Some(column.into());
        let found = Examples::read(
            input(format!("src,mt,pe,{column}\n{}", rows.repeat(4))),
            &options,
        );
        found.map_or_else(|error| error.to_string(), |found| found.notices.concat())
    };
    let high = "s,a,,0.9\nt,b,,0.7\n";
    for (column, rows, scale, expected) in [
        (
            "hter",
            "s,a,,0\nt,b,,100\n",
            None,
            "do not look like HTER: each is 0 or 100",
        ),
        (
            "hter",
            "s,a,,0\nt,b,,1\n",
            Some(Scale::One),
            "check that the labels are HTER",
        ),
        (
            "label",
            "s,a,,5\nt,b,,3\n",
            None,
            "do not look like HTER: each is a whole number up to 5",
        ),
        (
            "label",
            high,
            None,
            "do not look like HTER: most are in the upper half",
        ),
        ("hter", high, None, "check that the labels are HTER"),
        (
            "BLEU",
            "s,a,,21.5\nt,b,,30\n",
            None,
            "for `bleu`, higher means better",
        ),
        (
            "hter",
            "s,a,a,0.4\nt,b,c,0.1\n",
            Some(Scale::One),
            "are not HTER: they fall where",
        ),
        (
            "label",
            "s,a,,OK\nt,b,,BAD\n",
            None,
            "the label `OK` is not an HTER",
        ),
    ] {
        let found = read(column, rows, scale);
        assert!(found.contains(expected), "{found}");
    }
    assert!(!read("label", "s,a,a,0\nt,b,c,0.9\nt,b,c,0.8\n", None).contains("labels are"));
}
