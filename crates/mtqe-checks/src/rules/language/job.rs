//! Tells the languages of a whole job that declares none.

use mtqe_core::{Segment, Side};
use mtqe_language::{Language, LanguagePair};
use mtqe_markup::Prose;
use whatlang::{Detector, Lang, Script};

use super::identifier::Identifier;
use crate::words::scan;

/// More rows than this tell no more.
const MAX_ROWS: usize = 500;
const MAX_CHARS_PER_ROW: usize = 300;
/// If one row in this many is clearly in the usual language, the others are strays.
const USUAL_ONE_IN: usize = 4;
/// Fewer of its own letters than one in this many characters may be a quoted name.
const PASHTO_ONE_IN: usize = 100;

/// The languages that `segments` are in, as a whole, if they clearly tell.
///
/// A side stays in its language of `usual` unless it is clearly in another. The sides never come
/// out as one language, since such a job is more likely untranslated.
pub fn identify_pair(
    segments: &[Segment<&str>],
    usual: Option<LanguagePair>,
) -> Option<LanguagePair> {
    let [source, target] = Side::BOTH.map(|side| {
        let some = segments
            .iter()
            .step_by(segments.len().div_ceil(MAX_ROWS).max(1));
        let start = |segment: &Segment<&str>| {
            Prose::of(segment.side(side))
                .as_str()
                .chars()
                .take(MAX_CHARS_PER_ROW)
                .collect()
        };
        let usual = usual.map(|pair| *[pair.source(), pair.target()][side as usize]);
        identify(&some.map(start).collect::<Vec<String>>(), usual)
    });
    let found = LanguagePair::new(source?, target?);
    if found.source() != found.target() {
        Some(found)
    } else {
        usual
    }
}

fn identify(texts: &[String], usual: Option<Language>) -> Option<Language> {
    let language = |lang: Lang| lang.code().parse::<Language>().ok();
    let all = texts.join(" ");
    if is_pashto(&all) {
        return "ps".parse().ok();
    }
    let Some(guess) = whatlang::detect(&all) else {
        return usual;
    };
    let Some(usual) = usual else {
        return language(guess.lang()).filter(|_| guess.is_reliable());
    };
    // On little text in Latin letters, whatlang alone is often wrong.
    let is_clear = guess.is_reliable() || guess.script() != Script::Latin;
    let other = || Identifier::new(&usual).other_lang(&all, &scan(&all));
    let found = is_clear.then(|| guess.lang()).or_else(other);
    let own = Lang::all()
        .iter()
        .find(|&&lang| language(lang) == Some(usual));
    // A language that whatlang lacks always seems to be another.
    let Some((found, &own)) = found.zip(own) else {
        return Some(usual);
    };
    let duel = Detector::with_allowlist(vec![found, own]);
    let is_usual = |text: &&String| {
        let is_long = text.split_whitespace().count() > 4;
        is_long
            && duel
                .detect(text)
                .is_some_and(|info| info.lang() == own && info.is_reliable())
    };
    let has_strays = texts.iter().filter(is_usual).count() * USUAL_ONE_IN >= texts.len();
    language(found).filter(|_| !has_strays).or(Some(usual))
}

/// whatlang takes it for Persian or Urdu, which lack these letters.
fn is_pashto(text: &str) -> bool {
    let own = text.chars().filter(|&letter| "ټځڅډړږښڼۍ".contains(letter));
    own.count() * PASHTO_ONE_IN > text.chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENGLISH: &str = "Select the layer and click the button to save the image.";
    const GERMAN: &str =
        "Wählen Sie die Ebene aus und klicken Sie auf die Schaltfläche, um das Bild zu speichern.";
    const FRENCH: &str =
        "Sélectionnez le calque et cliquez sur le bouton pour enregistrer l'image.";
    const JAPANESE: &str = "レイヤーを選択し、ボタンをクリックして画像を保存します。";

    #[test]
    fn a_job_is_in_the_usual_pair_unless_it_clearly_is_not() {
        let cases: [(&[(&str, &str)], &str); 9] = [
            (&[], "en-de"),
            (&[("Save", "Speichern"), ("12", "12")], "en-de"),
            (&[(ENGLISH, FRENCH)], "en-fr"),
            (&[(ENGLISH, JAPANESE)], "en-ja"),
            (&[(ENGLISH, "د انځور د ساتلو لپاره تڼۍ کېکاږئ.")], "en-ps"),
            (&[(GERMAN, ENGLISH)], "de-en"),
            (&[(JAPANESE, FRENCH)], "ja-fr"),
            (&[(ENGLISH, ENGLISH)], "en-de"),
            (
                &[(ENGLISH, FRENCH), (ENGLISH, GERMAN), (ENGLISH, FRENCH)],
                "en-de",
            ),
        ];
        for (rows, expected) in cases {
            let segments: Vec<_> = rows
                .iter()
                .map(|&(source, mt)| Segment::new(source, mt))
                .collect();
            let found = identify_pair(&segments, "en-de".parse().ok());
            assert_eq!(found, expected.parse().ok(), "{rows:?}");
        }
    }

    #[test]
    fn without_a_usual_pair_little_text_tells_nothing() {
        assert_eq!(identify_pair(&[Segment::new("Save", "Salva")], None), None);
    }
}
