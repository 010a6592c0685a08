//! Tells Japanese and the two scripts of Chinese apart, by CLDR's characters for each.

use std::sync::LazyLock;

use foldhash::HashMap;
use icu_locale::exemplar_chars::ExemplarCharacters;
use icu_locale::{LanguageIdentifier, langid};
use mtqe_language::Language;
use unicode_script::Script;

use crate::words::Word;

const JAPANESE: u8 = 1;
const SIMPLIFIED: u8 = 2;
const TRADITIONAL: u8 = 4;
const LOCALES: [(u8, LanguageIdentifier); 3] = [
    (JAPANESE, langid!("ja")),
    (SIMPLIFIED, langid!("zh")),
    (TRADITIONAL, langid!("zh-Hant")),
];

/// One foreign character may be part of a name, unless the text has this many or fewer.
const MOST_CHARS_FOR_ONE: usize = 4;
/// Japanese has titles and names with no kana, but hardly of this many characters.
const LEAST_CHARS_WITHOUT_KANA: usize = 14;
/// The same, for a text with the punctuation of a sentence.
const LEAST_SENTENCE_CHARS: usize = 6;

/// For each character, the locales that use it.
static USERS: LazyLock<HashMap<char, u8>> = LazyLock::new(|| {
    let mut users = HashMap::default();
    for (bit, locale) in LOCALES {
        let locale = locale.into();
        let sets = [
            ExemplarCharacters::try_new_main(&locale),
            ExemplarCharacters::try_new_auxiliary(&locale),
        ];
        for set in sets.into_iter().flatten() {
            for c in set.code_points().iter_chars() {
                *users.entry(c).or_default() |= bit;
            }
        }
    }
    users
});

/// The name of what the Han characters of `text` are written in, if that is not `language`.
pub(super) fn other(language: &Language, text: &str, words: &[Word]) -> Option<&'static str> {
    let is_kana = |word: &Word| matches!(word.script, Script::Hiragana | Script::Katakana);
    let (own, rival, name) = match language.script()? {
        "Jpan" if !words.iter().any(is_kana) => (JAPANESE, SIMPLIFIED | TRADITIONAL, "Chinese"),
        _ if *language == language.bare() => return None,
        "Hans" => (SIMPLIFIED, TRADITIONAL, "Traditional Chinese"),
        "Hant" => (TRADITIONAL, SIMPLIFIED, "Simplified Chinese"),
        _ => return None,
    };
    let (mut all, mut only_own, mut only_rival) = (0, 0, 0);
    let han = words.iter().filter(|word| word.script == Script::Han);
    for c in han.flat_map(|word| word.text(text).chars()) {
        let users = USERS.get(&c).copied().unwrap_or_default();
        all += 1;
        only_own += usize::from(users & (own | rival) == own);
        only_rival += usize::from(users & own == 0 && users & rival != 0);
    }
    let is_foreign = only_rival > 2 * only_own && (only_rival > 1 || all <= MOST_CHARS_FOR_ONE);
    let is_sentence = all >= LEAST_SENTENCE_CHARS && text.contains(['。', '，', '？', '！']);
    let lacks_kana =
        own == JAPANESE && only_own == 0 && (is_sentence || all >= LEAST_CHARS_WITHOUT_KANA);
    (is_foreign || lacks_kana).then_some(name)
}
