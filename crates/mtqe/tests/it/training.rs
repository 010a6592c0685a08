use serde_json::Value;

use crate::{Folder, JOB_XLIFF, POST_EDITS, TRAINED, first_lines};

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.output(&format!("{line} --format json"))).unwrap()
}

#[test]
fn training_ends_with_the_figures_that_info_shows() {
    let printed = &TRAINED.1;
    assert!(
        printed.contains("60 held-out segments") && printed.contains("Always the training mean"),
        "{printed}"
    );
    let folder = Folder::with_model(&[]);
    assert!(folder.output("info m").ends_with(printed));
    assert_eq!(json(&folder, "info m")["kind"], "fast");
}

#[test]
fn hter_is_the_share_of_edits() {
    let folder = Folder::with(&[
        ("mt", "\nDas Haus ist rot.\nja\nx y z\n"),
        ("pe", "\ndas Haus ist blau.\nja\nja\n"),
    ]);
    assert_eq!(
        folder.output("hter --mt mt --pe pe"),
        "0.0000\n20.0000\n0.0000\n100.0000\n"
    );
    assert!(
        folder
            .output("hter --mt mt --pe pe --tokenized")
            .contains("25.0000")
    );
}

#[test]
fn labels_on_either_scale_evaluate_as_the_post_edits_do() {
    let table = first_lines(POST_EDITS, 21);
    let side = |index| -> String {
        let cell = |line: &str| format!("{}\n", line.split('\t').nth(index).unwrap());
        table.lines().skip(1).map(cell).collect()
    };
    let folder = Folder::with_model(&[
        ("t.tsv", &table),
        ("src", &side(0)),
        ("mt", &side(1)),
        ("pe", &side(2)),
    ]);
    let expected = json(&folder, "evaluate t.tsv -m m");
    assert_eq!(expected["rows"], 20);
    assert!(expected["pearson"].as_f64().unwrap() > 0.5, "{expected}");

    let percentages = folder.output("hter --mt mt --pe pe");
    let fraction =
        |line: &str| format!("{}\n", line.parse::<f64>().unwrap() / 100.0).replace('.', ",");
    for labels in [percentages.lines().map(fraction).collect(), percentages] {
        let outcome = folder.run(
            "evaluate --src src --mt mt --hter - -m m --format json",
            &labels,
        );
        let found: Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert!((found["mae"].as_f64().unwrap() - expected["mae"].as_f64().unwrap()).abs() < 1e-3);
    }
    assert!(
        folder
            .output("evaluate t.tsv -m m")
            .contains("Threshold  Ship")
    );
}

#[test]
fn folders_from_before_and_after_editing_are_paired() {
    let edited = JOB_XLIFF.replace(
        "Willst du die Schicht verriegeln",
        "Möchten Sie die Ebene sperren",
    );
    let folder = Folder::with_model(&[("before/a.xlf", JOB_XLIFF), ("after/a.xlf", &edited)]);
    let evaluation = json(&folder, "evaluate --mt before --pe after -m m");
    assert_eq!([&evaluation["rows"], &evaluation["heavy"]], [10, 1]);
}

#[test]
fn doubtful_labels_are_refused_with_the_option_that_settles_them() {
    let folder = Folder::with_model(&[]).and_cases("training");
    for (file, message) in [
        ("okbad.tsv", "HTER"),
        ("blankpe.tsv", "--blank-pe accepted"),
    ] {
        let outcome = folder.run(&format!("train {file} --kind fast --pair en-de -o new"), "");
        assert!(
            outcome.status == 1 && outcome.stderr.contains(message),
            "{}",
            outcome.stderr
        );
    }
    let table = "src\tmt\tpe\nOpen.\tOffen.\tÖffnen.\nSave.\tSpeichern.\t\nGo.\tLos.\t\n";
    let folder = Folder::with_model(&[("t.tsv", table)]);
    for (meaning, rows) in [("accepted", 3), ("skip", 1)] {
        let line = format!("evaluate t.tsv -m m --blank-pe {meaning}");
        assert_eq!(json(&folder, &line)["rows"], rows);
    }
}

#[test]
fn a_stated_pair_does_not_let_a_stray_file_into_the_labels() {
    let edited = JOB_XLIFF.replace("Willst du", "Möchten Sie");
    let french = |text: &str| text.replace("de-DE", "fr-FR");
    let folder = Folder::with_model(&[
        ("before/a.xlf", JOB_XLIFF),
        ("after/a.xlf", &edited),
        ("before/b.xlf", &french(JOB_XLIFF)),
        ("after/b.xlf", &french(&edited)),
    ]);
    let outcome = folder.run("evaluate --mt before --pe after -m m --pair en-de", "");
    assert!(
        outcome.status == 1 && outcome.stderr.contains("fr-FR"),
        "{}",
        outcome.stderr
    );
    folder.output("evaluate --mt before/b.xlf --pe after/b.xlf -m m --pair en-de");
}

#[test]
fn a_threshold_is_guaranteed_only_on_enough_rows() {
    let table = |rows: usize| {
        let row = |number| format!("{number}\t{number}\t0\n");
        format!(
            "src\tmt\thter\ncat\t12\t90\n{}",
            String::from_iter((0..rows).map(row))
        )
    };
    let folder = Folder::with_model(&[("few.tsv", &table(30)), ("many.tsv", &table(60))]);
    let few = folder.output("evaluate few.tsv -m m --max-heavy 5");
    assert!(
        few.contains("There is no threshold")
            && few.contains("Length alone")
            && few.contains("Bias"),
        "{few}"
    );
    let found = &json(&folder, "evaluate many.tsv -m m --max-heavy 5%")["guarantee"]["found"];
    assert_eq!([&found["shipped"], &found["heavy"]], [60, 0]);
}

#[test]
fn the_pair_is_told_from_the_files() {
    let folder = Folder::with(&[("edits.tsv", &first_lines(POST_EDITS, 56))]);
    folder.output("train edits.tsv --kind fast -o m");
    assert_eq!(
        json(&folder, "info m")["pair"],
        json(&Folder::with_model(&[]), "info m")["pair"]
    );
}
