use mtqe_multilingual::damage::{Text, Translations, lessons, phrases};
use mtqe_multilingual::{Harm, Lesson, Side, Silent};

use crate::toy;

fn corpus() -> Vec<Translations> {
    let text = |language: &str, line: &str| Text {
        language: language.parse().unwrap(),
        tokens: mtqe_text::tokenize(line)
            .iter()
            .map(|token| token.text.to_string())
            .collect(),
    };
    let table = include_str!("../../../../fixtures/post-edits.tsv");
    let group = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        vec![text("en", cells[0]), text("de", cells[2])]
    };
    let odd = [
        ("", "Ja"),
        ("No", "Nein"),
        ("I don’t know.", "Ich weiß es nicht."),
    ];
    let odd = odd.map(|(english, german)| vec![text("en", english), text("de", german)]);
    table
        .lines()
        .skip(1)
        .take(200)
        .map(group)
        .chain(odd)
        .collect()
}

#[test]
fn damage_is_repeatable_changes_one_side_and_is_of_several_kinds() {
    let (encoder, corpus) = (toy::encoder(), corpus());
    let all = lessons(&encoder, &corpus, &Silent).unwrap();
    assert_eq!(all, lessons(&encoder, &corpus, &Silent).unwrap());

    let is_pair = |lesson: &Lesson| {
        let has = |group: &Translations, side| {
            group
                .iter()
                .any(|text| text.tokens == *lesson.tokens.side(side))
        };
        lesson.tokens.source != lesson.tokens.mt
            && corpus
                .iter()
                .any(|group| Side::BOTH.iter().all(|&side| has(group, side)))
    };
    let (damaged, intact): (Vec<_>, Vec<_>) =
        all.iter().partition(|lesson| lesson.risk > Some(0.5));
    // A sentence that is swapped for another may get its own twin.
    assert!(damaged.iter().filter(|lesson| is_pair(lesson)).count() * 20 < damaged.len());
    assert!(intact.iter().filter(|lesson| is_pair(lesson)).count() * 2 > intact.len());
    for lesson in &all {
        assert_eq!(lesson.tags.map(Vec::len), lesson.tokens.map(Vec::len));
    }
    for harm in [Harm::Negation, Harm::Unmatched, Harm::Other] {
        let mut tags = damaged.iter().flat_map(|lesson| &lesson.tags.mt);
        assert!(tags.any(|tags| tags.harm == Some(harm)), "{harm:?}");
    }
}

#[test]
fn mined_words_are_of_the_corpus() {
    let corpus = corpus();
    let mined = phrases(&toy::encoder(), &corpus, &Silent).unwrap();
    assert!(!mined.is_empty());
    for word in mined.iter().flatten() {
        let mut tokens = corpus
            .iter()
            .flatten()
            .filter(|text| text.language == word.language)
            .flat_map(|text| &text.tokens);
        assert!(
            tokens.any(|token| token.to_lowercase() == word.tokens[0].to_lowercase()),
            "{word:?}"
        );
    }
}
