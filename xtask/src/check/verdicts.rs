//! Verdicts with the built-in model and all the checks: the cases of `fixtures/cases/verdicts`, and
//! the same kinds of text made from real rows.

use anyhow::{Context, Result};
use mtqe_core::{Finding, Segment, Verdict};
use mtqe_formats::{Input, Options, Reader};
use mtqe_triage::{Check, Model, Row, Score, Triage};

use super::Checks;
use crate::built_in;
use crate::sets::translations;
use crate::workspace::Workspace;

use self::Expected::{Clean, Held, NotSentBack, Ships};

const THRESHOLD: f64 = 15.0;
/// The scores of `fixtures/job.tsv` in release 0.1.0, whose built-in model was `en-de.mtqe` alone.
const RELEASED: [f64; 10] = [11.1, 29.4, 9.3, 15.1, 4.3, 22.1, 8.0, 96.3, 77.7, 10.7];

#[derive(Clone, Copy, Debug)]
enum Expected {
    /// It has an error, and so the verdict `edit`.
    Held,
    /// No rule finds an error. What `meaning` holds of these is counted apart.
    Clean,
    Ships,
    NotSentBack,
}

/// A file, the ids of its rows (with `*` for any text), and what they must get.
///
/// The rows of `harm.tsv` with a changed negation, a dropped clause or a wrong word that the glossary
/// lacks are for the `meaning` check, and are counted.
const CASES: &[(&str, &str, Expected)] = &[
    // `num2-good` has a tenant who rents, and so breaks the glossary.
    (
        "harm.tsv",
        "num0-good num1-good num3-good num4-good num5-good num6-good num7-good",
        Clean,
    ),
    (
        "harm.tsv",
        "neg*-good name*-good drop*-good ph*-good term*-good lang*-good",
        Clean,
    ),
    ("harm.tsv", "num*-bad name*-bad ph*-bad lang*-bad", Held),
    (
        "harm.tsv",
        "term29-bad term30-bad term31-bad term32-bad",
        Held,
    ),
    ("numbers.tsv", "*digit-lost", Held),
    ("numbers.tsv", "*good big-localised", Clean),
    ("locale.tsv", "copy", Held),
    ("locale.tsv", "correct", Ships),
    ("copied.tsv", "*", Held),
    ("placeholders.tsv", "*-good", Clean),
    ("placeholders.tsv", "*-renamed *-translated *-split", Held),
    ("tags.xlf", "*-lost too-long copy-*", Held),
    ("tags.xlf", "good* ph-swapped loc-caps", Clean),
    ("tags.xlf", "localised-*", Ships),
    ("tags.xlf", "final", NotSentBack),
    ("paragraph.tsv", "good", Ships),
    ("paragraph.tsv", "dropped untranslated unrelated", Held),
    ("caps.tsv", "untranslated", Held),
    ("caps.tsv", "correct", Clean),
    ("capitals.tsv", "copy-capitals", Held),
    ("wrong-language.tsv", "french russian", Held),
    ("wrong-language.tsv", "german", Clean),
    ("cjk.tsv", "*", Held),
    ("names.tsv", "changed suffix prefix", Held),
    ("names.tsv", "good bare", Clean),
    ("broken-characters.tsv", "replacement mojibake", Held),
    ("broken-characters.tsv", "good*", Clean),
];

/// A file, and two of its rows whose scores must be close. LaBSE reads `318.450` as more subwords
/// than `318450`, which alone moves the score by 1.4.
const ALIKE: [(&str, &str, &str); 4] = [
    ("html-hides-errors.xlf", "html-copy", "plain-copy"),
    ("html-hides-errors.xlf", "html-unrelated", "plain-unrelated"),
    ("capitals.tsv", "good-capitals", "good"),
    ("numbers.tsv", "big-localised", "big-good"),
];

pub fn run(checks: &mut Checks) -> Result<()> {
    checks.workspace.encoder()?;
    let model = Model::built_in()?;
    let fixtures = Workspace::root().join("fixtures");
    let triage = Triage::new(&model).threshold(THRESHOLD);
    let with_terms = Triage::new(&model)
        .threshold(THRESHOLD)
        .glossary(fixtures.join("cases/verdicts/glossary.csv"))?;
    let read = |file: &str| -> Result<Vec<Row>> {
        let reader = Reader::new(Input::open(fixtures.join(file))?, &Options::default())?;
        let mut rows: Vec<Row> = reader.collect::<Result<_, _>>()?;
        rows.retain(|row| row.skip.is_none());
        Ok(rows)
    };
    let scored = |file: &str| -> Result<Vec<(String, Score)>> {
        let rows = read(file)?;
        let ids = rows.iter().map(|row| row.id.to_string());
        let triage = if file.ends_with("harm.tsv") {
            &with_terms
        } else {
            &triage
        };
        Ok(ids.zip(judge(triage, &rows)?).collect())
    };

    let released = Model::load(built_in::shipped().join("en-de.mtqe"))?;
    let job = judge(&Triage::new(&released), &read("job.tsv")?)?;
    let job: Vec<f64> = job.iter().map(|score| score.hter).collect();
    meaning_example(checks, &model, &released)?;
    checks.agree(
        "the English-German word model against release 0.1.0",
        &job,
        &RELEASED,
        0.5,
    );
    let mut false_alarms = 0;
    for cases in CASES.chunk_by(|a, b| a.0 == b.0) {
        let file = cases[0].0;
        let rows = scored(&format!("cases/verdicts/{file}"))?;
        for &(_, ids, expected) in cases {
            false_alarms += case(checks, file, &rows, ids, expected);
        }
        if file == "harm.tsv" {
            let ships =
                |(id, score): &&(String, Score)| id.ends_with("-bad") && Ships.is_met(score);
            let alarms = |(id, score): &&(String, Score)| id.ends_with("-good") && score.is_held();
            let [shipped, held] = [
                rows.iter().filter(ships).count(),
                rows.iter().filter(alarms).count(),
            ];
            checks.at_most("harm.tsv, bad rows that ship", shipped as f64, 3.0);
            checks.at_most("harm.tsv, good rows with an error", held as f64, 3.0);
        }
    }
    // The check is learnt, and holds about one good translation in ten.
    checks.at_most(
        "clean rows of the cases that `meaning` holds",
        false_alarms as f64,
        7.0,
    );
    for (file, dressed, bare) in ALIKE {
        let rows = scored(&format!("cases/verdicts/{file}"))?;
        let hter = |id| {
            rows.iter()
                .find(|row| row.0 == id)
                .map(|row| row.1.hter)
                .context(id)
        };
        let gap = (hter(dressed)? - hter(bare)?).abs();
        checks.at_most(&format!("{file}, {dressed} against {bare}"), gap, 1.5);
    }

    let dev = built_in::raw_corpus(checks.workspace, "wmt19")?.dev;
    let count = if checks.full { dev.src.len() } else { 200 };
    let rows: Vec<_> = (dev.src.iter().zip(&dev.pe).take(count))
        .map(|(source, mt)| Segment::new(source.clone(), mt.clone()))
        .collect();
    capitals(checks, &triage, &rows)?;
    paragraphs(checks, &triage, "post-edits", &rows)?;

    // The limits were chosen on the first lines, so these are the last.
    let news = translations::news(checks.workspace)?;
    let german = news.iter().find(|set| set.pair.target().code() == "de");
    let lines = &german.context("the news has no German")?.rows;
    let text = |row: &translations::Row| Segment::new(row.source.clone(), row.target.clone());
    let rows: Vec<_> = lines[lines.len() - count..].iter().map(text).collect();
    paragraphs(checks, &triage, "news", &rows)
}

/// The example of the `meaning` check, with the built-in model and with one that lacks its network.
fn meaning_example(checks: &mut Checks, built_in: &Model, other: &Model) -> Result<()> {
    let example = Check::Meaning.description().example;
    let rows =
        [example.good, example.bad].map(|mt| row(Segment::new(example.source.into(), mt.into())));
    for model in [built_in, other] {
        let scores = judge(&Triage::new(model).threshold(100.0), &rows)?;
        let found: Vec<_> = scores.iter().flat_map(|score| &score.findings).collect();
        let is_right =
            Ships.is_met(&scores[0]) && Held.is_met(&scores[1]) && is_of_meaning(found[0]);
        checks.holds("the example of `meaning`", is_right, format!("{found:?}"));
    }
    Ok(())
}

impl Expected {
    fn is_met(self, score: &Score) -> bool {
        let has_error = score.findings.iter().any(Finding::is_error);
        match self {
            Held => has_error && score.verdict == Some(Verdict::Edit),
            Clean => !score
                .findings
                .iter()
                .any(|found| found.is_error() && !is_of_meaning(found)),
            Ships => score.verdict == Some(Verdict::Ship),
            NotSentBack => score.verdict != Some(Verdict::Edit),
        }
    }
}

fn is_of_meaning(finding: &Finding) -> bool {
    finding.check == Check::Meaning.name()
}

/// Returns how many clean rows `meaning` holds.
fn case(
    checks: &mut Checks,
    file: &str,
    rows: &[(String, Score)],
    ids: &str,
    expected: Expected,
) -> usize {
    let (mut wrong, mut false_alarms) = (Vec::new(), 0);
    for pattern in ids.split(' ') {
        let wanted = wildmatch::WildMatch::new(pattern);
        let mut matching = rows.iter().filter(|(id, _)| wanted.matches(id)).peekable();
        if matching.peek().is_none() {
            wrong.push(format!("no row is {pattern}"));
        }
        let is_alarm = |(_, score): &&(String, Score)| matches!(expected, Clean) && score.is_held();
        false_alarms += matching.clone().filter(is_alarm).count();
        let unmet = matching.filter(|(_, score)| !expected.is_met(score));
        wrong.extend(unmet.map(|(id, score)| format!("{id}: {} {:?}", score.hter, score.findings)));
    }
    let evidence = if wrong.is_empty() {
        "all".into()
    } else {
        wrong.join("; ")
    };
    checks.holds(
        &format!("{file}, {ids}: {expected:?}"),
        wrong.is_empty(),
        evidence,
    );
    false_alarms
}

/// Capitals hide which German words are nouns and which English ones are names, so some rise stays.
fn capitals(checks: &mut Checks, triage: &Triage, texts: &[Segment<String>]) -> Result<()> {
    let mean = |recase: fn(&str) -> String| -> Result<f64> {
        let rows: Vec<_> = texts
            .iter()
            .map(|text| row(text.map(|side| recase(side))))
            .collect();
        let sum: f64 = judge(triage, &rows)?.iter().map(|score| score.hter).sum();
        Ok(sum / rows.len() as f64)
    };
    let rise = mean(str::to_uppercase)? - mean(str::to_owned)?;
    checks.at_most(
        "post-edits in capitals, rise of the mean HTER",
        rise.abs(),
        6.0,
    );
    Ok(())
}

/// Paragraphs of four good translations, whole and with one sentence swapped for a distant one.
fn paragraphs(
    checks: &mut Checks,
    triage: &Triage,
    name: &str,
    texts: &[Segment<String>],
) -> Result<()> {
    const SENTENCES: usize = 4;
    let is_sentence =
        |text: &&Segment<String>| text.source.ends_with('.') && text.mt.ends_with('.');
    let texts: Vec<_> = texts.iter().filter(is_sentence).collect();
    let held = |is_spoilt: bool| -> Result<f64> {
        let paragraph = |(number, chunk): (usize, &[&Segment<String>])| {
            let sources: Vec<_> = chunk.iter().map(|text| &*text.source).collect();
            let mut targets: Vec<_> = chunk.iter().map(|text| &*text.mt).collect();
            if is_spoilt {
                let distant = (number * SENTENCES + texts.len() / 2) % texts.len();
                targets[number % SENTENCES] = &texts[distant].mt;
            }
            row(Segment::new(sources.join(" "), targets.join(" ")))
        };
        let rows: Vec<_> = texts
            .chunks_exact(SENTENCES)
            .enumerate()
            .map(paragraph)
            .collect();
        let is_held =
            |finding: &Finding| finding.is_error() && finding.check == Check::Sentences.name();
        let scores = judge(triage, &rows)?;
        let held = scores
            .iter()
            .filter(|score| score.findings.iter().any(is_held));
        Ok(held.count() as f64 / rows.len() as f64)
    };
    // The rules alone hold 2% of news paragraphs, and the small run has some 30 of them.
    checks.at_most(
        &format!("{name}, whole paragraphs that `sentences` holds"),
        held(false)?,
        0.1,
    );
    checks.at_least(
        &format!("{name}, those with an unrelated sentence"),
        held(true)?,
        0.85,
    );
    Ok(())
}

fn row(Segment { source, mt }: Segment<String>) -> Row {
    Row {
        source,
        mt,
        ..Row::default()
    }
}

fn judge(triage: &Triage, rows: &[Row]) -> Result<Vec<Score>> {
    let judged = triage.judge(rows)?.into_iter();
    judged
        .map(|score| score?.context("a row was skipped"))
        .collect()
}
