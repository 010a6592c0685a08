use mtqe_formats::{Error, Examples, Options, Scale};

use crate::documents::{xliff1, xliff2};
use crate::{en_de, input};

/// Each example as `mt|post-edit|label`, and then the counts of what was skipped.
pub(crate) fn summary(examples: Result<Examples, Error>) -> String {
    let examples = match examples {
        Ok(examples) => examples,
        Err(error) => return error.to_string(),
    };
    let rows = examples.rows.into_iter().map(|row| {
        let label = row
            .hter
            .map(|hter| format!("{hter:.1}"))
            .unwrap_or_default();
        format!(
            "{}|{}|{label} ",
            row.segment.mt,
            row.post_edit.unwrap_or_default()
        )
    });
    format!("{}{}", rows.collect::<String>(), examples.skipped)
        .trim()
        .to_owned()
}

fn read(text: &str) -> String {
    summary(Examples::read(input(text), &en_de()))
}

#[test]
fn target_is_the_mt_unless_another_column_is() {
    assert_eq!(read("src,mt,pe\n"), "");
    assert_eq!(read("source,target,Post-Edit\ns,a,b\n"), "a|b|");
    assert_eq!(read("source,target,MT\ns,a,b\n"), "b|a|");
    assert_eq!(read("en,de,MT\ns,a,b\n"), "b|a|");
    assert!(read("source,target\ns,a\n").contains("no post-edit column"));
}

#[test]
fn our_own_predictions_are_not_labels() {
    assert_eq!(
        read("Status,Src,Mt,HTER,Low,High,Pe\nscored,s,a,30,0,50,b\n"),
        "a|b|"
    );
    assert_eq!(
        read("status,src,mt,hter,low,high,input_hter\nscored,s,a,30,0,50,8\n"),
        "a||8.0"
    );
    let twice = "src,mt,hter,low,high,input_hter,input_low,input_high\ns,a,30,0,50,8,0,9\n";
    assert!(read(twice).contains("no post-edit column"));
}

#[test]
fn labels_come_on_either_scale() {
    let labels = |labels: &str, scale| {
        let rows: String = labels
            .split(' ')
            .map(|label| format!("s;;{label}\n"))
            .collect();
        let options = Options { scale, ..en_de() };
        summary(Examples::read(
            input(format!("src;mt;hter\n{rows}")),
            &options,
        ))
        .replace('|', "")
    };
    for (given, expected) in [
        ("0 0,25 1", "0.0 25.0 100.0"),
        ("0.1 0.2 1.5", "10.0 20.0 100.0"),
        ("0 0.9 25 140", "0.0 0.9 25.0 100.0"),
        ("0.5% 1%", "0.5 1.0"),
        ("0.1 0.2 35", "in, line 4: the label 35 is not on the scale"),
        (
            "30 0.1 0.2 0.3 40 50 60",
            "in, line 3: the label 0.1 is not on the scale",
        ),
        ("0.1 n/a", "in, line 3: the label `n/a` is not an HTER"),
        (
            "0 40 812 950",
            "in, line 4: the label 812, like most others",
        ),
        ("NaN", "in, line 2: the label `NaN`"),
        ("-3", "in, line 2: the label `-3`"),
    ] {
        let found = labels(given, None);
        assert!(found.starts_with(expected), "{given}: {found}");
    }
    assert_eq!(labels("0.5 1", Some(Scale::Hundred)), "0.5 1.0");
    assert!(labels("0 0 0 25", Some(Scale::One)).contains("top of the 0-1 scale"));
}

#[test]
fn kept_mt_is_taken() {
    let unit = |rest: &str| {
        xliff1(&format!(
            "<trans-unit id='1'><source>s</source><target>pe</target>{rest}</trans-unit>"
        ))
    };
    let offer = |origin: &str| {
        format!("<alt-trans origin='{origin}'><target>{origin}</target></alt-trans>")
    };
    assert_eq!(read(&unit(&offer("memsource-tm"))), "1 mt-not-kept");
    assert_eq!(
        read(&unit(&(offer("mgmt") + &offer("machine-trans")))),
        "machine-trans|pe|"
    );
    let memoq =
        "<mq:insertedmatch matchtype='1'><source>s</source><target>a</target></mq:insertedmatch>";
    assert_eq!(read(&unit(memoq)), "a|pe|");

    let matched = |reference: &str| {
        xliff2(&format!(
            "<unit id='1'><mtc:matches><mtc:match type='mt' ref='{reference}'><source>s</source>\
         <target>a</target></mtc:match></mtc:matches><segment id='s'><source><mrk id='all'>s \
         <mrk id='part'>t</mrk></mrk></source><target>pe</target></segment></unit>"
        ))
    };
    let found = ["#s", "#all", "#part"].map(|reference| read(&matched(reference)));
    assert_eq!(found, ["a|pe|", "a|pe|", "1 mt-not-kept"]);
}

#[test]
fn trados_tracked_changes_give_the_mt() {
    let unit = |target: &str, definition: &str| {
        format!(
            "<trans-unit id='1'><source>s</source><seg-source><mrk mtype='seg' mid='1'>s</mrk></seg-source>\
         <target><mrk mtype='seg' mid='1'>{target}</mrk></target>\
         <sdl:seg-defs><sdl:seg id='1' conf='Translated' {definition}</sdl:seg></sdl:seg-defs></trans-unit>"
        )
    };
    let changed = "a <mrk mtype='x-sdl-deleted'>old</mrk><mrk mtype='x-sdl-added'>new</mrk>";
    let edited = unit(
        changed,
        "origin='interactive'><sdl:prev-origin origin='mt'/>",
    );
    let unedited = unit("b", "origin='nmt'>");
    let from_memory = unit(changed, "origin='tm'>");
    assert_eq!(read(&xliff1(&unedited)), "1 mt-not-kept");
    assert_eq!(
        read(&xliff1(&(edited + &unedited + &from_memory))),
        "a old|a new| b|b| 1 tm-match"
    );
}

#[test]
fn files_are_paired_by_id_and_not_by_order() {
    let file = |units: &[[&str; 3]]| {
        let unit = |[id, source, target]: &[&str; 3]| {
            format!(
                "<trans-unit id='{id}'><source>{source}</source><target>{target}</target></trans-unit>"
            )
        };
        input(xliff1(&units.iter().map(unit).collect::<String>()))
    };
    let before = file(&[
        ["1", "s", "a"],
        ["2", "t", "b"],
        ["3", "u", "c"],
        ["4", "v", "d"],
    ]);
    let after = file(&[
        ["2", "t", "B"],
        ["1", "s", "A"],
        ["3", "other", "C"],
        ["5", "w", "E"],
    ]);
    assert_eq!(
        summary(Examples::paired(before, after, &en_de())),
        "a|A| b|B| 1 mt-not-kept, 1 not-post-edited, 1 source-changed"
    );
}
