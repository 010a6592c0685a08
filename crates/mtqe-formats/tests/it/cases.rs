//! The files in `fixtures/cases`, each of which was once misread.

use mtqe_formats::{
    BlankPostEdit, Error, Examples, Input, Languages, MaxLength, Options, Problem, Reader, Row,
    Skip,
};

use crate::{en_de, texts};

const WINDOW: &str = "Close the window.|Schließen Sie das Fenster.";

pub(crate) fn case(path: &str) -> Input {
    Input::open(format!(
        "{}/../../fixtures/cases/{path}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn rows(path: &str, options: &Options) -> Result<Vec<Row>, Error> {
    Reader::new(case(path), options)?.collect()
}

#[test]
fn files_that_are_read() {
    let settings =
        "Change the print settings for e-mail.|Ändern Sie die Druckeinstellungen für E-Mail.";
    let locked = "Photoshop saves the file.|Photoshop speichert die Datei.";
    let outside = format!("{WINDOW}Fenster zu.");
    let cases: [(&str, &[&str]); 12] = [
        ("memoq-tracked.mqxliff", &[WINDOW, WINDOW]),
        (
            "no-mid.xlf",
            &[
                "Open the door.|Öffnen Sie die Tür.",
                "The cat sleeps.|Die Katze schläft.",
            ],
        ),
        ("outside-mrk.sdlxliff", &[&outside, WINDOW]),
        ("equiv-text.xlf", &[settings, settings]),
        (
            "trados-locked-text.sdlxliff",
            &["no-translate", locked, locked],
        ),
        ("default-state.xlf", &["untranslated", "untranslated"]),
        ("mixed-direction.tmx", &[WINDOW, "other-pair"]),
        (
            "html-entity.xlf",
            &[WINDOW, "The parcel weighs 5 kg.|Das Paket wiegt 5\u{a0}kg."],
        ),
        (
            "error-cells.xlsx",
            &[
                "cell-error",
                "cell-error",
                "The invoice could not be printed.|Die Rechnung konnte nicht gedruckt werden.",
                "cell-error",
            ],
        ),
        (
            "flag.tsv",
            &[
                "Open the document in the browser.|Öffnen Sie das Dokument im Browser.",
                "The invoice could not be printed.|Die Rechnung konnte nicht gedruckt werden.",
            ],
        ),
        ("quoted.tsv", &["\"Stop, please\"|„Halt, bitte“"]),
        ("nosrc.tsv", &["empty"]),
    ];
    for (name, expected) in cases {
        let rows = rows(&format!("reading/{name}"), &en_de()).unwrap();
        assert_eq!(texts(&rows), expected, "{name}");
        assert!(rows.windows(2).all(|two| two[0].id != two[1].id), "{name}");
    }
}

#[test]
fn files_that_are_refused() {
    for (name, expected) in [
        (
            "nested-unit.xlf",
            "line 5, column 1: malformed XML: a `trans-unit` is inside another",
        ),
        ("wrong-declared.xlf", "line 3: the file declares en to en"),
        (
            "bare-amp.xlf",
            "line 5, column 34: malformed XML: an `&` starts no entity",
        ),
        (
            "raw-br.xlf",
            "line 5, column 38: malformed XML: `<br>` is not closed",
        ),
        (
            "surrogate.tmx",
            "line 3, column 39: malformed XML: `&#55357;` is half of a UTF-16 surrogate",
        ),
        (
            "q1001.csv",
            "line 2: the quoted cell that opens here does not close within the limit of 1,000 lines",
        ),
    ] {
        let message = rows(&format!("reading/{name}"), &en_de())
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn breaks_and_blocks_keep_words_apart() {
    let rows = rows("reading/raw-html.xlf", &en_de()).unwrap();
    let prose = |row: &Row| {
        let prose = mtqe_markup::Prose::of(&row.source);
        prose
            .as_str()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let found: Vec<_> = rows.iter().map(prose).collect();
    assert_eq!(found, ["Red apples Green pears", "Thank you See you soon"]);
}

#[test]
fn the_given_languages_choose_and_override() {
    let read = |name: &str, languages: Languages| {
        let options = Options {
            languages: Some(languages),
            ..Options::default()
        };
        let reader = Reader::new(case(&format!("reading/{name}")), &options).unwrap();
        let notices = reader.notices().concat();
        (reader.map(Result::unwrap).collect::<Vec<_>>(), notices)
    };
    let (found, notices) = read(
        "same-language.tmx",
        Languages::new("en-US", "en-GB").overriding(),
    );
    assert_eq!(
        texts(&found),
        ["Pick a color for the elevator.|Pick a colour for the lift."]
    );
    assert_eq!((found[0].pair, &*notices), ("en-US:en-GB".parse().ok(), ""));

    let refusal = rows("reading/wrong-declared.xlf", &en_de()).unwrap_err();
    assert!(matches!(refusal.problem, Problem::Languages { .. }));
    let (found, notices) = read(
        "wrong-declared.xlf",
        Languages::new("en", "de").overriding(),
    );
    assert_eq!((texts(&found), found[0].pair), (vec![WINDOW.into()], None));
    assert!(notices.ends_with("read as en-de, which overrides what the file declares (en to en)"));
}

#[test]
fn a_unit_brings_its_codes_limit_and_approval() {
    let rows = rows("verdicts/tags.xlf", &en_de()).unwrap();
    assert_eq!(
        rows[0].source,
        r#"The file <ph id="1">{0}</ph> could not be saved."#
    );
    assert_eq!(
        rows[3].mt,
        r#"Kopieren Sie die Datei von <x id="2"/> nach <x id="1"/>."#
    );
    assert_eq!(
        rows[5].source,
        r#"Click <g id="1">here</g> to reset your password."#
    );
    assert_eq!(
        (rows[6].max_length, rows[6].is_approved),
        (Some(MaxLength::Chars(12)), false)
    );
    assert_eq!((rows[7].max_length, rows[7].is_approved), (None, true));
    assert_eq!(rows[8].skip, Some(Skip::Untranslated));
}

#[test]
fn only_mt_that_an_editor_reached_is_paired() {
    for (before, after, rows, skipped) in [
        ("before", "full", 200, ""),
        ("before", "half", 60, "140 not-post-edited"),
        ("tm-before", "full", 60, "140 tm-match"),
        ("files-before", "files-after", 4, ""),
    ] {
        let [before, after] = [before, after].map(|name| case(&format!("training/{name}.xlf")));
        let found = Examples::paired(before, after, &en_de()).unwrap();
        assert_eq!(
            (found.rows.len(), &*found.skipped.to_string()),
            (rows, skipped)
        );
    }
}

#[test]
fn labels_of_good_and_bad_are_refused() {
    let error = Examples::read(case("training/okbad.tsv"), &en_de()).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("each is 0 or 1, as for OK and BAD"),
        "{error}"
    );
}

#[test]
fn blank_post_edits_need_an_answer() {
    let read = |blank_post_edit| {
        Examples::read(
            case("training/blankpe.tsv"),
            &Options {
                blank_post_edit,
                ..en_de()
            },
        )
    };
    let Problem::BlankPostEdits { blank, rows } = read(None).unwrap_err().problem else {
        panic!("another problem");
    };
    let accepted = read(Some(BlankPostEdit::Accepted)).unwrap();
    let unedited = accepted.rows.iter().filter(|row| row.is_unedited()).count();
    assert_eq!((accepted.rows.len(), unedited), (rows, blank));
    let skipped = read(Some(BlankPostEdit::Skip)).unwrap();
    assert_eq!(
        (skipped.rows.len(), skipped.skipped.total()),
        (rows - blank, blank)
    );
}
