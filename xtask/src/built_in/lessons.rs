//! Which rows of the manifest the multilingual network learns from, and with which labels.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use mtqe_core::{Segment, Side};
use mtqe_multilingual::damage::{self, Text, Translations};
use mtqe_multilingual::{Encoder, Lesson, Origin, Set, Tags};
use mtqe_text::{char_ranges, tokenize};

use crate::corpus::{Corpus, Split};
use crate::sets::ratings::{self, Rating};
use crate::sets::{critical, demetr, mqm, translations, wmt22};
use crate::workspace::Workspace;

/// The sets of post-edits, in the groups that are left out together.
pub const TEAMS: [&[&str]; 3] = [
    &["mlqe-et-en", "mlqe-ru-en"],
    &["mlqe-en-zh", "mlqe-ne-en", "wmt19"],
    &["mlqe-en-de", "mlqe-ro-en", "mlqe-si-en"],
];
/// The larger sets are thinned to these, which keeps the training within its time.
const WMT19_ROWS: usize = 7000;
const MQM_ROWS_PER_FILE: usize = 2500;
const MEDICAL_ROWS: usize = 5000;
const NEWS_LANGUAGES_PER_LINE: usize = 14;
const GOOD_ROWS_PER_PAIR: usize = 1500;
const TATOEBA_ROWS: usize = 5000;
/// A row is good enough to damage with at least this rating, and at most this HTER.
const GOOD: (f32, f64) = (75.0, 15.0);
/// Half of the damaged sets' lessons are wrong, and far fewer of a job's rows. People translate
/// freely, so in their translations an odd word is still less likely to be an error.
const EXCESS_ODDS: (f32, f32) = (0.3, 1.2);
const HUMAN: [&str; 2] = ["news", "interface"];

/// Every set. One that is made from a set of post-edits has a name that starts with that set's.
pub fn all(workspace: &Workspace, encoder: &Encoder) -> Result<Vec<Set>> {
    let (mut sets, mut corpora) = (Vec::new(), Vec::new());
    for name in TEAMS.concat() {
        let Corpus { pair, train, .. } = Corpus::load(workspace, name)?;
        if name == "wmt19" {
            sets.push(set(name, thinned(post_edits(&train, &[]), WMT19_ROWS)));
        } else {
            let ratings = ratings::load(workspace, pair, "train")?;
            sets.push(set(name, post_edits(&train, &ratings)));
            corpora.push((name, good_rows(pair, &train, &ratings)?));
        }
    }
    for pair in critical::PAIRS {
        let lesson = |row: critical::Row| Lesson {
            risk: Some((row.votes as f32 / 3.0).midpoint(row.has_error().into())),
            ..raw(row.segment.map(String::as_str))
        };
        let lessons = critical::load(workspace, pair, "train")?
            .into_iter()
            .map(lesson);
        sets.push(set(&format!("critical-{pair}"), lessons.collect()));
    }
    for (name, rows) in mqm::wmt21(workspace)? {
        sets.push(set(&name, error_spans(rows, MQM_ROWS_PER_FILE)));
    }
    sets.push(set(
        "bio-mqm",
        error_spans(mqm::medical(workspace)?, MEDICAL_ROWS),
    ));

    let show = workspace.progress.under("damaging");
    let news = parallel(&translations::news(workspace)?, NEWS_LANGUAGES_PER_LINE)?;
    let tatoeba = tatoeba(workspace)?;
    let words = damage::phrases(encoder, &[&news[..], &tatoeba].concat(), &show)?;
    let interface = parallel(&translations::interface(workspace)?, usize::MAX)?;
    corpora.extend([
        ("news", news),
        ("tatoeba", tatoeba),
        ("words", words),
        ("interface", interface),
    ]);
    for (name, corpus) in corpora {
        sets.push(Set {
            origin: Origin::Damage {
                excess_odds: if HUMAN.contains(&name) {
                    EXCESS_ODDS.1
                } else {
                    EXCESS_ODDS.0
                },
            },
            ..set(
                &format!("{name}, damaged"),
                damage::lessons(encoder, &corpus, &show)?,
            )
        });
    }

    let measured = measured_texts(workspace)?;
    let is_unseen = |lesson: &Lesson| {
        !Side::BOTH
            .iter()
            .any(|&side| measured.contains(&letters(&lesson.tokens.side(side).concat())))
    };
    sets.iter_mut()
        .for_each(|set| set.lessons.retain(is_unseen));
    Ok(sets)
}

/// At most `count` items, evenly spread.
pub fn thinned<T>(items: Vec<T>, count: usize) -> Vec<T> {
    let total = items.len().max(count);
    let is_kept = |index: usize| index * count % total < count;
    (items
        .into_iter()
        .enumerate()
        .filter_map(|(index, item)| is_kept(index).then_some(item)))
    .collect()
}

fn set(name: &str, lessons: Vec<Lesson>) -> Set {
    Set {
        name: name.to_owned(),
        lessons,
        origin: Origin::People,
    }
}

fn raw(text: Segment<&str>) -> Lesson {
    Lesson::new(&tokenize(text.source), &tokenize(text.mt))
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn post_edits(split: &Split, ratings: &[Rating]) -> Vec<Lesson> {
    let lesson = |row: usize| {
        let mut lesson = Lesson::new(&words(&split.src[row]), &words(&split.mt[row]));
        lesson.tag_edits(&words(&split.pe[row]));
        let source_tags = split.bad_source_words.get(row);
        let source_tags = source_tags.filter(|tags| tags.len() == lesson.tokens.source.len());
        lesson.tags.source = source_tags
            .into_iter()
            .flatten()
            .copied()
            .map(Tags::edited)
            .collect();
        let rating = ratings.get(row);
        Lesson {
            hter: Some(split.hter[row] as f32 / 100.0),
            rating: rating.map(|rating| rating.z),
            // The raters' guidelines put a translation that keeps the meaning at 70 or more, and one
            // with major mistakes under 50.
            risk: rating.map(|rating| ((75.0 - rating.mean) / 40.0).clamp(0.0, 1.0)),
            ..lesson
        }
    };
    (0..split.src.len()).map(lesson).collect()
}

fn error_spans(mut rows: Vec<mqm::Row>, count: usize) -> Vec<Lesson> {
    rows.retain(|row| !row.is_held_out);
    let lesson = |row: mqm::Row| {
        let major = || {
            row.errors
                .iter()
                .filter(|span| span.is_major && span.is_of_meaning != Some(false))
        };
        let tags = |&side: &Side| {
            let text = row.segment.side(side);
            let places = char_ranges(text, tokenize(text).iter().map(|token| token.range.clone()));
            let is_marked = side == Side::Mt || major().any(|span| span.side == side);
            let tags = |place: std::ops::Range<usize>| Tags {
                is_wrong: Some(major().any(|span| {
                    span.side == side
                        && span.chars.start < place.end
                        && place.start < span.chars.end
                })),
                ..Tags::default()
            };
            places.into_iter().filter(|_| is_marked).map(tags).collect()
        };
        // Where the kind is not told, about a third of the major errors are of form.
        let sureness = |span: &mqm::Span| {
            if span.is_of_meaning.is_some() {
                1.0
            } else {
                0.7
            }
        };
        Lesson {
            tags: Segment::new(Side::Source, Side::Mt).map(tags),
            // The root brings the penalties near to a standard deviation of 1.
            rating: Some(1.0 - row.penalty().min(25.0).sqrt() / 1.5),
            risk: Some(major().map(sureness).fold(0.0, f32::max)),
            ..raw(row.segment.map(String::as_str))
        }
    };
    thinned(rows, count).into_iter().map(lesson).collect()
}

fn text(language: &str, tokens: &[impl AsRef<str>]) -> Result<Text> {
    Ok(Text {
        language: language.parse()?,
        tokens: tokens
            .iter()
            .map(|token| token.as_ref().to_owned())
            .collect(),
    })
}

fn good_rows(pair: &str, split: &Split, ratings: &[Rating]) -> Result<Vec<Translations>> {
    let (source, target) = pair.split_at(2);
    let is_good = |&row: &usize| ratings[row].mean >= GOOD.0 && split.hter[row] <= GOOD.1;
    let group = |row: usize| {
        Ok(vec![
            text(source, &words(&split.src[row]))?,
            text(&target[1..], &words(&split.mt[row]))?,
        ])
    };
    let good = (0..ratings.len()).filter(is_good).take(GOOD_ROWS_PER_PAIR);
    good.map(group).collect()
}

/// Each English text that is not held out, with up to `count` of its translations, in turn.
fn parallel(sets: &[translations::Translations], count: usize) -> Result<Vec<Translations>> {
    let prose = |language: &str, line: &str| {
        text(language, &tokenize(mtqe_markup::Prose::of(line).as_str()))
    };
    let mut by_source = BTreeMap::<&str, Vec<Text>>::new();
    for set in sets {
        for row in set.rows.iter().filter(|row| !row.is_held_out) {
            by_source
                .entry(&row.source)
                .or_default()
                .push(prose(set.pair.target().code(), &row.target)?);
        }
    }
    let group = |(index, (source, mut others)): (usize, (&str, Vec<Text>))| {
        let turn = index * 7 % others.len();
        others.rotate_left(turn);
        others.truncate(count);
        others.insert(0, prose("en", source)?);
        Ok(others)
    };
    by_source.into_iter().enumerate().map(group).collect()
}

/// Short everyday sentences, many of them negated.
fn tatoeba(workspace: &Workspace) -> Result<Vec<Translations>> {
    let [english, german] = ["eng", "deu"]
        .map(|side| workspace.lines(&format!("text/tatoeba-test-v2021-08-07.{side}")));
    let pairs = thinned(english?.into_iter().zip(german?).collect(), TATOEBA_ROWS);
    let group = |(english, german): &(String, String)| {
        Ok(vec![
            text("en", &tokenize(english))?,
            text("de", &tokenize(german))?,
        ])
    };
    pairs.iter().map(group).collect()
}

/// The texts of the sets that are for measuring only. No lesson may have one on either side.
fn measured_texts(workspace: &Workspace) -> Result<HashSet<String>> {
    let mut texts = Vec::new();
    for split in ["dev", "test"] {
        let rows = demetr::load(workspace, demetr::NUMBERS, split)?
            .into_iter()
            .flat_map(|(_, rows)| rows);
        texts.extend(rows.flat_map(|row| [row.src_sent, row.eng_sent, row.mt_sent]));
        for name in TEAMS
            .concat()
            .into_iter()
            .filter(|name| name.starts_with("mlqe"))
        {
            let corpus = Corpus::load(workspace, name)?;
            texts.extend(if split == "dev" {
                corpus.dev.src
            } else {
                corpus.test.src
            });
        }
    }
    for (pair, _) in wmt22::PAIRS {
        texts.extend(
            wmt22::segments(workspace, pair)?
                .into_iter()
                .map(|segment| segment.source),
        );
    }
    let cases =
        std::fs::read_to_string(Workspace::root().join("fixtures/cases/verdicts/harm.tsv"))?;
    texts.extend(
        cases
            .lines()
            .flat_map(|line| line.split('\t').skip(1))
            .map(str::to_owned),
    );
    Ok(texts.iter().map(|text| letters(text)).collect())
}

fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
