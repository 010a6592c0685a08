//! `reproduce` and `ablate` as a researcher runs them, on the sample corpus.

#[path = "../../crates/mtqe-translate/tests/it/mock_service.rs"]
mod mock_service;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::mock_service::MockService;

const KEY: &str = "top-secret";

struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Standard output if the command succeeds, and standard error.
    fn run(&self, arguments: &str) -> (Result<String, ()>, String) {
        let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env("MTQE_CACHE", self.path("cache"))
            .env("MTQE_TRANSLATOR_KEY", KEY)
            .output()
            .unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        (output.status.success().then_some(out).ok_or(()), errors)
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        let (out, errors) = self.run(arguments);
        out.unwrap_or_else(|()| panic!("{errors}"))
    }

    #[track_caller]
    fn refuses_at_once(&self, arguments: &str, hints: &[&str]) {
        let (out, errors) = self.run(&format!("ablate --sample {arguments}"));
        assert!(
            out.is_err() && errors.starts_with("error: "),
            "{arguments}: {errors}"
        );
        assert!(
            hints.iter().all(|hint| errors.contains(hint)),
            "{arguments}: {errors}"
        );
        assert!(!self.path("cache").exists() && !self.path("results").exists());
    }

    fn rows(&self) -> Vec<Value> {
        let results: Value = serde_json::from_str(&self.read("results/results.json")).unwrap();
        results["rows"].as_array().unwrap().clone()
    }

    fn row(&self, name: &str) -> Value {
        self.rows()
            .into_iter()
            .find(|row| row["name"] == name)
            .unwrap()
    }

    fn columns(&self, name: &str) -> Vec<String> {
        serde_json::from_value(self.row(name)["columns"].clone()).unwrap()
    }
}

#[test]
fn reproduce_writes_every_output_and_a_second_run_computes_nothing() {
    let sandbox = Sandbox::new();
    let printed = sandbox.succeeds("reproduce --sample");
    for part in [
        "Table 1",
        "Table 2",
        "Table 3",
        "random forest",
        "[-",
        "mean nothing",
    ] {
        assert!(printed.contains(part), "{part}");
    }
    for (row, columns) in [
        ("baseline", 17),
        ("syntax", 41),
        ("web-lm", 46),
        ("pseudo-refs", 58),
        ("all", 75),
    ] {
        assert_eq!(sandbox.columns(row).len(), columns);
        for split in ["dev", "test"] {
            let lines = sandbox.read(&format!("results/predictions/{row}.{split}.txt"));
            let in_range = |line: &&str| (0.0..=100.0).contains(&line.parse::<f64>().unwrap());
            assert_eq!(lines.lines().filter(in_range).count(), 12);
        }
    }
    assert_eq!(
        sandbox.read("results/report.html").matches("<svg").count(),
        6
    );
    let place = |text: &str, part| text.find(part).unwrap();
    let page = sandbox.read("results/report.html");
    assert!(place(&page, "Table 3") < place(&page, "Table 1"));
    assert!(place(&printed, "Table 1") < place(&printed, "Table 3"));
    assert!(sandbox.read("results/tables.md").contains("| baseline |"));

    let (again, progress) = sandbox.run("reproduce --sample");
    assert_eq!(again, Ok(printed));
    assert_eq!(progress.trim().lines().count(), 1, "{progress}");
    sandbox.succeeds("reproduce --sample --solver linfa-svm");
    assert_eq!(sandbox.row("all")["settings"]["solver"], "linfa-svm");
}

#[test]
fn studies_combine_from_a_file_and_flags_and_report_dev_alone() {
    let sandbox = Sandbox::new();
    let study = "leave-one-out = true\n[vary]\nseed = [2]\n[[row]]\nname = 'Mine'\ncolumns = ['SYNTAX.mt_*']\nagainst = 'all'";
    fs::write(sandbox.path("study.toml"), study).unwrap();
    sandbox.succeeds(
        "ablate study.toml --sample --targets --preprocessing --selection --alone \
         --cumulative web-lm,misc+combinations --learning-curve 24",
    );
    assert_eq!(sandbox.rows().len(), 1 + 1 + 2 + 6 + 6 + 6 + 3 + 2 + 1 + 2);
    assert_eq!(sandbox.columns("mine").len(), 11);
    assert_eq!(sandbox.columns("only-combinations").len(), 8);
    assert!(!sandbox.columns("without-web-lm").concat().contains("web"));
    assert_eq!(sandbox.row("rows-24")["training_rows"], 24);
    assert!(sandbox.row("all")["scores"].get("test").is_none());
    assert!(!sandbox.path("results/predictions/all.test.txt").exists());
    assert!(
        sandbox
            .read("results/tables/targets.dev.csv")
            .contains("DeltaAvg low")
    );
    assert!(
        sandbox
            .read("results/tables/targets.dev.tex")
            .contains("\\toprule")
    );
}

#[test]
fn commands_that_share_a_folder_keep_their_own_results() {
    let sandbox = Sandbox::new();
    let files = |folder: &str| {
        [
            "results.json",
            "report.html",
            "tables.md",
            "predictions/all.dev.txt",
        ]
        .map(|name| sandbox.read(&format!("{folder}/{name}")))
    };
    sandbox.succeeds("reproduce --sample --out both");
    let reproduced = files("both");
    sandbox.succeeds("ablate --sample --vary target=hter --out both --cumulative baseline");
    assert_eq!(files("both/reproduce"), reproduced);
    assert_eq!(files("both/ablate"), files("both"));
    assert_ne!(files("both"), reproduced);
}

#[test]
fn a_users_column_joins_the_exported_rows() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("ablate --sample --export features.csv");
    let exported = sandbox.read("features.csv");
    assert_eq!(exported.lines().count(), 73);
    assert!(exported.starts_with("split,row,hter,baseline.src_tokens,"));

    // The labels under another name, as a German spreadsheet saves them.
    let cells = |line: &str| {
        line.split(',')
            .take(3)
            .collect::<Vec<_>>()
            .join(";")
            .replace('.', ",")
    };
    let own: Vec<String> = exported
        .replace("hter", "Oracle")
        .lines()
        .map(cells)
        .collect();
    fs::write(sandbox.path("own.csv"), own.join("\r\n")).unwrap();
    sandbox.succeeds("ablate --sample --extra own.csv --columns extra --set target=hter");
    assert_eq!(sandbox.columns("only-chosen"), ["extra.oracle"]);
    assert!(sandbox.row("only-chosen")["scores"]["dev"]["spearman"].as_f64() > Some(0.95));
    assert_eq!(sandbox.columns("without-extra").len(), 75);
}

#[test]
fn mistakes_are_named_before_any_work() {
    let sandbox = Sandbox::new();
    let write = |name, text: &str| fs::write(sandbox.path(name), text).unwrap();
    write("typo.toml", "leave-one-ou = true");
    write("against.toml", "[[row]]\nname = 'first'\nagainst = 'frist'");
    write("short.csv", "x\n1\n2\n");
    write("labels.csv", &format!("HTER\n{}", "1\n".repeat(72)));
    write("text.csv", &format!("x\n{}many\n", "1\n".repeat(71)));
    write("indexed.csv", &format!(",x\n{}", "0,1\n".repeat(72)));
    write("nameless.toml", "[[row]]\nname = '?'");
    for (arguments, hints) in [
        (
            "--cumulative baseline,sintax",
            &["`sintax`", "nearest are syntax"][..],
        ),
        ("--columns syntax.mt_dept", &["nearest are syntax.mt_depth"]),
        ("--without *", &["no column is left"]),
        ("--set taget=hter", &["nearest are target"]),
        ("--vary target=blue", &["`target`", "bigram-precision"]),
        ("typo.toml", &["typo.toml", "nearest are leave-one-out"]),
        ("against.toml", &["nearest are first"]),
        ("--learning-curve 500", &["500", "48"]),
        ("--own-baseline", &["only wmt16"]),
        ("--german-lm missing.arpa", &["missing.arpa"]),
        ("--translator short.csv", &["3 lines", "72"]),
        ("--extra short.csv", &["2 rows", "72"]),
        ("--extra labels.csv", &["its own labels"]),
        ("--extra text.csv", &["line 73", "many"]),
        ("--extra indexed.csv", &["row index"]),
        ("nameless.toml", &["needs a letter"]),
        ("--columns baseline.src_unigrams_q1", &["selection=none"]),
        ("--translator ./missing.txt", &["missing.txt is neither"]),
        ("--seeds 1,2 --vary seed=3", &["nowhere else"]),
        ("--seeds 1,1", &["twice"]),
        ("--kind fast --targets", &["--kind paper"]),
        ("--kind fast --set target=hter", &["no setting `target`"]),
        ("--kind fast --without t5", &["`t5`", "lexicon"]),
        ("--kind fast --learning-curve 30", &["needs 50"]),
        ("--translator openai", &["openai:MODEL"]),
        (
            "--translator deepl@http://ana:x@127.0.0.1",
            &["MTQE_TRANSLATOR_KEY"],
        ),
        ("--out . --export .", &["--export"]),
        ("--out . --german-treebank short.csv", &["CoNLL-U"]),
        (
            "--out . --german-lm ftp://ana:secret@localhost",
            &["ftp://localhost"],
        ),
    ] {
        sandbox.refuses_at_once(arguments, hints);
    }
    let (out, errors) = sandbox.run("ablate --sample --german-lm short.csv");
    assert!(
        out.is_err() && errors.contains("error: short.csv"),
        "{errors}"
    );
    assert!(!sandbox.path("cache").exists());
}

#[test]
fn a_blank_line_inside_a_corpus_is_named() {
    let sandbox = Sandbox::new();
    for column in ["src", "mt", "pe"] {
        fs::write(sandbox.path(&format!("train.{column}")), "a\n\nb\n").unwrap();
    }
    let (out, errors) = sandbox.run("ablate --corpus .");
    assert!(out.is_err() && errors.contains("line 2 of"), "{errors}");
}

#[test]
fn a_refused_corpus_names_both_row_counts() {
    let sandbox = Sandbox::new();
    for (column, text) in [("src", "a\nb\nc\n"), ("mt", "a\nb\n"), ("pe", "a\nb\nc\n")] {
        fs::write(sandbox.path(&format!("train.{column}")), text).unwrap();
    }
    let (_, errors) = sandbox.run("ablate --corpus .");
    assert!(
        errors.contains("2 lines") && errors.contains("has 3"),
        "{errors}"
    );
}

#[test]
fn a_group_alone_has_only_the_columns_of_the_base() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("ablate --sample --alone --set columns=baseline,syntax.mt_*");
    assert_eq!(sandbox.columns("only-syntax").len(), 11);
}

#[test]
fn the_example_studies_use_known_keys() {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("studies");
    for entry in fs::read_dir(folder).unwrap() {
        fs::copy(entry.unwrap().path(), sandbox.path("study.toml")).unwrap();
        let printed = sandbox.succeeds("ablate study.toml --sample --learning-curve 48");
        assert!(printed.contains("on dev") && !printed.contains("on test"));
    }
}

#[test]
fn an_online_translator_is_paid_once_and_its_key_is_in_no_result() {
    let (sandbox, mock) = (Sandbox::new(), MockService::start());
    let study = format!("ablate --sample --translator deepl@{}", mock.address);
    let (printed, errors) = sandbox.run(&study);
    let sent = mock.received();
    let characters = sent
        .iter()
        .map(|request| request.texts().concat().chars().count());
    let notice = format!("Sending {} characters", characters.sum::<usize>());
    assert!(errors.contains(&notice), "{errors}");
    assert_eq!(sent[0].authorization, Some(format!("DeepL-Auth-Key {KEY}")));
    assert!(!(printed.unwrap() + &errors + &sandbox.read("results/results.json")).contains(KEY));
    let [own, online] = <[Value; 2]>::try_from(sandbox.rows()).unwrap();
    assert_ne!(own["scores"], online["scores"]);

    fs::remove_dir_all(sandbox.path("cache/stages")).unwrap();
    sandbox.succeeds(&study);
    assert_eq!(mock.received().len(), sent.len());
}

#[test]
fn seeds_are_crossed_with_every_row_of_a_word_model() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("ablate --sample --kind fast --without memory+lex* --seeds 4,2");
    assert_eq!(sandbox.columns("without-chosen"), ["surface", "embeddings"]);
    let results: Value = serde_json::from_str(&sandbox.read("results/results.json")).unwrap();
    let pearson = |seed: usize, row: usize| {
        results["seeds"][seed]["rows"][row]["scores"]["dev"]["pearson"]
            .as_f64()
            .unwrap()
    };
    let (first, second) = (pearson(0, 1), pearson(1, 1));
    assert!(first != second && first != pearson(0, 0));
    let (mean, spread) = ((first + second) / 2.0, (first - second).abs() / 2f64.sqrt());
    let table = sandbox.read("results/tables/chosen-columns.seeds.dev.csv");
    assert!(
        table.contains(&format!("without-chosen,{mean:.3},{spread:.3},")),
        "{table}"
    );
    let predictions = |name| sandbox.read(&format!("results/predictions/{name}.dev.txt"));
    assert_eq!(predictions("all"), predictions("all.seed-4"));
    assert_ne!(predictions("all"), predictions("all.seed-2"));
}

#[test]
fn the_papers_system_refuses_other_languages() {
    let sandbox = Sandbox::new();
    let romanian =
        "Guvernul a anunțat că școlile vor fi închise până la sfârșitul acestei săptămâni.\n";
    let english =
        "The government said that the schools would be closed until the end of this week.\n";
    for split in ["train", "dev"] {
        for (column, line) in [("src", romanian), ("mt", english), ("pe", english)] {
            fs::write(sandbox.path(&format!("{split}.{column}")), line.repeat(30)).unwrap();
        }
    }
    for corpus in [".", "mlqe-ro-en"] {
        let (out, errors) = sandbox.run(&format!("ablate --corpus {corpus}"));
        assert!(out.is_err() && errors.contains("is ro-en, and"), "{errors}");
    }
}

#[test]
fn compare_gives_a_studys_own_figures_from_its_files() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("ablate --sample --without syntax");
    let read = || serde_json::from_str::<Value>(&sandbox.read("results/results.json")).unwrap();
    let study = read();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/sample");
    fs::create_dir(sandbox.path("corpus")).unwrap();
    for file in fs::read_dir(sample).unwrap().flatten() {
        fs::copy(file.path(), sandbox.path("corpus").join(file.file_name())).unwrap();
    }
    let compare =
        |systems: &str| sandbox.run(&format!("compare --corpus corpus --tokenized {systems}"));
    compare("less=results/submissions/without-chosen.dev.tsv all=results/predictions/all.dev.txt")
        .0
        .unwrap();
    let compared = read();
    assert_eq!(
        compared["rows"][1]["intervals"],
        study["rows"][0]["intervals"]["dev"]
    );
    let p = |results: &Value| {
        results["comparisons"][0]["williams"]["p_two_sided"]
            .as_f64()
            .unwrap()
    };
    assert!((p(&compared) - p(&study)).abs() < 1e-5);

    fs::write(sandbox.path("unit.txt"), "0.1\n0.3\n".repeat(6)).unwrap();
    fs::write(sandbox.path("short.txt"), "10\n30\n").unwrap();
    for (systems, hint) in [
        ("a=unit.txt", "--split dev or"),
        ("a=unit.txt a=unit.txt", "a name of its own"),
        (
            "a=unit.txt b=short.txt --split test",
            "short.txt has 2 predictions, but corpus test has 12",
        ),
    ] {
        let (out, errors) = compare(systems);
        assert!(out.is_err() && errors.contains(hint), "{errors}");
    }
    fs::write(sandbox.path("labels.txt"), "10\n30\n".repeat(6)).unwrap();
    assert!(
        sandbox
            .succeeds("compare a=unit.txt --labels labels.txt")
            .contains("multiplied by 100")
    );
    assert!(read()["rows"][0]["scores"]["mae"].as_f64().unwrap() < 1e-9);
}
