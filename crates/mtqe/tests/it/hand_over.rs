//! From the verdict to the translator and to CI: locks, the work alone, software strings, the gate.

use serde_json::Value;

use crate::{Folder, json_lines};

const SCORE: &str = "score -m m --skip-check meaning";

const XLIFF: &str = "<xliff version='1.2' xmlns:mq='MQXliff'><file source-language='en' target-language='de'><body>
<trans-unit id='good'><source>Don't save the file.</source><target>Speichern Sie die Datei nicht.</target></trans-unit>
<trans-unit id='held'><source>Take 2 tablets.</source><target>Nehmen Sie 20 Tabletten.</target></trans-unit>
<trans-unit id='new'><source>Close <g id='1'>the</g> door.</source><target/></trans-unit>
</body></file></xliff>";

const PO: &str = r#"msgid ""
msgstr ""
"Language: de\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=n != 1;\n"

#, c-format
msgid "%d file was deleted."
msgid_plural "%d files were deleted."
msgstr[0] "Eine Datei wurde gelöscht."
msgstr[1] "%d Dateien wurden gelöscht."
"#;

fn column<'a>(rows: &'a [Value], name: &str) -> Vec<&'a Value> {
    rows.iter().map(|row| &row[name]).collect()
}

#[test]
fn only_what_ships_is_locked_and_a_later_run_can_open_it() {
    let folder = Folder::with_model(&[("a.mqxliff", XLIFF)]);
    let outcome = folder.run(&format!("{SCORE} a.mqxliff -t 100 --lock -o b.mqxliff"), "");
    assert!(
        outcome.stderr.contains("Locked 1 segment."),
        "{}",
        outcome.stderr
    );
    let locked = folder.read("b.mqxliff");
    assert!(locked.contains(r#"id='good' mq:status="ManuallyConfirmed" mq:locked="locked""#));
    assert!(locked.contains("<trans-unit id='held'>"));
    assert_eq!(folder.output(&format!("{SCORE} b.mqxliff -t 100")), locked);
    let [strict, first] =
        ["b", "a"].map(|name| folder.output(&format!("{SCORE} {name}.mqxliff -t 0")));
    assert_eq!(strict, first);
    assert!(!strict.contains("locked"));
}

#[test]
fn the_work_has_the_untranslated_segments_and_their_words() {
    let folder = Folder::with_model(&[("a.mqxliff", XLIFF)]);
    let rows =
        json_lines(&folder.output(&format!("{SCORE} a.mqxliff -t 100 --only edit -f jsonl")));
    assert_eq!(column(&rows, "id"), ["held", "new"]);
    assert_eq!(column(&rows, "word_count"), [3, 3]);
}

#[test]
fn what_cannot_be_done_is_refused_before_any_output() {
    let folder = Folder::with_model(&[("a.mqxliff", XLIFF), ("de.po", PO)]);
    for (options, expected) in [
        ("a.mqxliff --lock", "--threshold"),
        ("a.mqxliff --only edit", "--threshold"),
        ("a.mqxliff --fail-on edit", "--threshold"),
        (
            "a.mqxliff -t 9 --only edit",
            "a.mqxliff: the tool that made this file needs all its units",
        ),
        (
            "a.mqxliff -t 9 --lock -f csv",
            "locks go into the XLIFF file",
        ),
        ("de.po -t 9 --lock", "de.po: only XLIFF has locks"),
        ("de.po -o out.xlf", "name the output .po"),
    ] {
        let outcome = folder.run(&format!("{SCORE} {options}"), "");
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{options}");
        assert!(outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
}

#[test]
fn the_gate_passes_only_a_job_that_was_judged() {
    let untranslated = "msgid \"Close\"\nmsgstr \"\"\n";
    let folder = Folder::with_model(&[
        ("good.po", PO),
        ("lost.po", &PO.replace("\"%d Dateien", "\"Dateien")),
        ("broken.po", &PO.replace("Eine", "%s")),
        ("partial.po", &format!("{PO}\n{untranslated}")),
        ("new.po", untranslated),
    ]);
    for (file, expected) in [
        ("good", [0, 0]),
        ("lost", [3, 3]),
        ("broken", [3, 3]),
        ("partial", [0, 3]),
        ("new", [3, 3]),
    ] {
        let run = |what| folder.run(&format!("{SCORE} {file}.po -t 100 --fail-on {what}"), "");
        let outcomes = ["error", "edit"].map(run);
        assert!(
            outcomes[0].stdout.contains("msgid"),
            "{}",
            outcomes[0].stderr
        );
        assert_eq!(outcomes.map(|outcome| outcome.status), expected, "{file}");
    }
}

#[test]
fn a_gate_with_no_threshold_needs_the_meaning_check() {
    // `Folder` skips the check for a line that starts with the command's name.
    let outcome = Folder::with_model(&[]).run("-q score -m m job.tsv --fail-on error", "");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("--skip-check meaning"));
}

#[test]
fn a_closed_pipe_does_not_pass_the_gate() {
    let folder = Folder::with_model(&[]);
    let mut command = folder.command(&format!("{SCORE} job.tsv --fail-on error"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        command.stdout(writer).output().unwrap().status.code(),
        Some(1)
    );
}

#[test]
fn messages_are_paired_by_key_and_subtitles_are_refused() {
    let folder = Folder::with_model(&[
        (
            "en.json",
            "{\n\"save\": \"Save\",\n\"cancel\": \"Cancel\"\n}",
        ),
        (
            "de.json",
            "{\n\"cancel\": \"Abbrechen\",\n\"save\": \"Speichern\"\n}",
        ),
        ("film", "1\n00:00:01,000 --> 00:00:02,000\nHello.\n"),
    ]);
    let rows = json_lines(&folder.output(&format!("{SCORE} --src en.json --mt de.json -f jsonl")));
    assert_eq!(column(&rows, "src"), ["Save", "Cancel"]);
    assert_eq!(column(&rows, "mt"), ["Speichern", "Abbrechen"]);
    let outcome = folder.run(&format!("{SCORE} --src film --mt film"), "");
    assert_eq!(outcome.status, 1);
    assert!(
        outcome
            .stderr
            .contains("film: this is an SRT subtitle file")
    );
}
