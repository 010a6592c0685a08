use mtqe_checks::Check::Sentences;
use mtqe_checks::{Checker, Segment};
use mtqe_core::MAX_SEGMENT_CHARS;

use crate::errors;

const ENGLISH: [&str; 4] = [
    "Unplug the machine before you clean it.",
    "Never use solvents.",
    "Rinse the 2 filters under warm water and let them dry overnight.",
    "Then put them back.",
];

const TRANSLATIONS: [(&str, [&str; 4]); 3] = [
    (
        "en-de",
        [
            "Trennen Sie die Maschine vor dem Reinigen vom Netz.",
            "Verwenden Sie nie Lösungsmittel.",
            "Spülen Sie die 2 Filter mit warmem Wasser ab und lassen Sie sie über Nacht trocknen.",
            "Setzen Sie sie dann ein.",
        ],
    ),
    (
        "en-ru",
        [
            "Перед очисткой отключите машину от сети.",
            "Не используйте растворители.",
            "Промойте 2 фильтра тёплой водой и оставьте их сохнуть на ночь.",
            "Затем верните их на место.",
        ],
    ),
    (
        "en-zh",
        [
            "清洁机器前请先拔下插头。",
            "切勿使用溶剂。",
            "用温水冲洗2个过滤器，并让它们晾干一整夜。",
            "然后将其装回。",
        ],
    ),
];

#[test]
fn the_faulty_sentence_is_pointed_at() {
    let source = ENGLISH.join(" ");
    for (pair, [a, b, c, d]) in TRANSLATIONS {
        let join = |sentences: &[&str]| sentences.join(" ");
        errors(
            Sentences,
            pair,
            &[
                (&source, &join(&[a, b, c, d]), ""),
                (&source, &join(&[a, c, d]), ENGLISH[1]),
                (&source, &join(&[a, b, d]), ENGLISH[2]),
                (&source, &join(&[a, b, c]), ENGLISH[3]),
                (&source, &join(&[a, ENGLISH[1], c, d]), ENGLISH[1]),
                (&source, &join(&[a, b, c, b]), b),
                (&join(&ENGLISH[..2]), &join(&[a, b, c]), c),
            ],
        );
    }
}

#[test]
fn merged_and_split_sentences_pass() {
    errors(
        Sentences,
        "en-de",
        &[
            (
                "Open the file. Then click Save.",
                "Öffnen Sie die Datei und klicken Sie dann auf Speichern.",
                "",
            ),
            (
                "The upload failed, so please try again later.",
                "Das Hochladen ist fehlgeschlagen. Bitte versuchen Sie es später erneut.",
                "",
            ),
            (
                "It opens on Oct. 2 at the latest.",
                "Es öffnet spätestens am 2. Oktober.",
                "",
            ),
            ("1. Open the lid.", "1) Öffnen Sie den Deckel.", ""),
            (
                "Stop it now. Stop it now.",
                "Hör sofort auf. Hör sofort auf.",
                "",
            ),
        ],
    );
    errors(
        Sentences,
        "en-ru",
        &[(
            "It costs five thousand roubles a year.",
            "Это стоит пять тыс. рублей в год.",
            "",
        )],
    );
    errors(
        Sentences,
        "en-th",
        &[(
            "Open the lid. Remove the filter.",
            "เปิดฝาออก แล้วถอดตัวกรอง",
            "",
        )],
    );
    let paragraph = ENGLISH.join(" ");
    errors(Sentences, "en-US:en-GB", &[(&paragraph, &paragraph, "")]);
}

#[test]
fn a_wrong_length_or_a_loop_is_held() {
    let (short, long) = ("Spülen Sie die Filter.", TRANSLATIONS[0].1[2]);
    let phrase = "lassen Sie sie über Nacht trocknen";
    errors(
        Sentences,
        "en-de",
        &[
            (ENGLISH[2], short, short),
            ("Rinse the filters.", long, long),
            ("FAQ", "Häufige Fragen", ""),
            (
                ENGLISH[2],
                &format!("Spülen Sie sie ab, {phrase}, {phrase}"),
                phrase,
            ),
        ],
    );
}

#[test]
fn the_longest_text_of_tiny_sentences_is_paired() {
    let text = |count: usize, word: &str| {
        (0..count)
            .map(|n| format!("{word} {n:04}! "))
            .collect::<String>()
    };
    let count = MAX_SEGMENT_CHARS / text(1, "Eintrag").len();
    let (source, mt) = (text(count, "Entry"), text(count - 1, "Eintrag"));
    let findings = Checker::new("en-de".parse().unwrap()).check(Segment::new(&source, &mt));
    let found: Vec<_> = findings
        .iter()
        .filter(|found| found.check == Sentences.name())
        .collect();
    assert!(
        matches!(found[..], [lost] if lost.end == source.trim_end().len()),
        "{found:?}"
    );
}
