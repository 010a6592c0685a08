//! Brings text in capitals to sentence case, since that is what the models have seen.

use std::collections::HashSet;

use mtqe_language::{Language, LanguagePair};
use mtqe_text::{Token, capitalize_first};

use super::german;

/// In ordinary text, a shorter word in capitals is taken for an acronym or a key.
const WORD_LETTERS: usize = 5;
/// A run of such short words with this many letters is a phrase, as in `DO NOT OPEN`.
const PHRASE_LETTERS: usize = 9;
/// The longest word in capitals that is taken for an acronym because both sides have it.
const ACRONYM_LETTERS: usize = 4;

/// Changes the letter case of the words that are in capitals for emphasis.
pub(super) fn undo(source: &mut [Token], mt: &mut [Token], pair: &LanguagePair) {
    if !source.iter().chain(&*mt).any(is_long_and_in_capitals) {
        return;
    }
    let in_capitals = |tokens: &[Token]| -> HashSet<String> {
        let words = tokens.iter().filter(|token| is_in_capitals(token));
        words.map(|token| token.text.to_string()).collect()
    };
    let (in_source, in_mt) = (in_capitals(source), in_capitals(mt));
    let mut names = &in_source & &in_mt;
    // Several words that are all on both sides were left untranslated, and are no names.
    if names.len() > 1 && in_source == in_mt && !has_small_letters(source) {
        names.clear();
    }
    names.retain(|name| !german::is_function_word(&name.to_lowercase()));
    recase(source, pair.source(), &names);
    recase(mt, pair.target(), &names);
}

fn recase(tokens: &mut [Token], language: &Language, names: &HashSet<String>) {
    let emphasised = emphasised(tokens, names);
    if !emphasised.contains(&true) {
        return;
    }
    let lower = |token: &Token| match language.code() {
        "tr" | "az" => token
            .text
            .replace('I', "ı")
            .replace('İ', "i")
            .to_lowercase(),
        _ => token.text.to_lowercase(),
    };
    let words: Vec<String> = tokens.iter().map(lower).collect();
    let nouns = (language.code() == "de").then(|| german::capitalised(&words));
    let mut starts_sentence = true;
    for (index, (token, word)) in tokens.iter_mut().zip(&words).enumerate() {
        let is_name = names.contains(&*token.text);
        let is_acronym = is_name && letters(token) <= ACRONYM_LETTERS;
        if emphasised[index] && !is_acronym {
            let is_noun = nouns.as_ref().is_some_and(|nouns| nouns[index]);
            token.text = match word.split('-').map(capitalize_first) {
                parts if is_name || is_noun => parts.collect::<Vec<_>>().join("-"),
                _ if starts_sentence || (word == "i" && language.code() == "en") => {
                    capitalize_first(word)
                }
                _ => word.clone(),
            }
            .into();
        }
        let is_word = word.contains(char::is_alphanumeric);
        starts_sentence = matches!(&**word, "." | "!" | "?" | ":") || (starts_sentence && !is_word);
    }
}

/// Which tokens are in capitals for emphasis: all of them if the text has no small letter, and
/// otherwise the long words and the phrases that the other side does not share.
fn emphasised(tokens: &[Token], names: &HashSet<String>) -> Vec<bool> {
    let is_all = !has_small_letters(tokens);
    let is_own = |token: &Token| is_in_capitals(token) && !names.contains(&*token.text);
    let mut emphasised = Vec::with_capacity(tokens.len());
    for run in tokens.chunk_by(|a, b| is_in_capitals(a) && is_in_capitals(b)) {
        let own = || run.iter().filter(|token| is_own(token)).map(letters);
        let is_phrase =
            own().any(|letters| letters >= WORD_LETTERS) || own().sum::<usize>() >= PHRASE_LETTERS;
        let is_emphasised = is_in_capitals(&run[0]) && (is_all || is_phrase);
        emphasised.extend(run.iter().map(|_| is_emphasised));
    }
    emphasised
}

/// Words with digits, dots or underscores are codes and addresses. `ß` often stays among capitals.
fn is_in_capitals(token: &Token) -> bool {
    let fits = |c: char| c.is_uppercase() || matches!(c, 'ß' | '-' | '\'' | '’');
    token.text.chars().all(fits) && token.text.contains(char::is_uppercase)
}

fn is_long_and_in_capitals(token: &Token) -> bool {
    is_in_capitals(token) && letters(token) > 1
}

fn has_small_letters(tokens: &[Token]) -> bool {
    let is_small = |c: char| c.is_lowercase() && c != 'ß';
    tokens.iter().any(|token| token.text.contains(is_small))
}

fn letters(token: &Token) -> usize {
    token.text.chars().filter(|c| c.is_alphabetic()).count()
}

#[cfg(test)]
mod tests {
    use mtqe_text::tokenize;

    use super::*;

    #[test]
    fn emphasis_goes_and_acronyms_stay() {
        for (given, expected) in [
            (["", ""], ["", ""]),
            (["DANGER", "GEFAHR"], ["Danger", "Gefahr"]),
            (
                ["DO NOT OPEN", "DO NOT OPEN"],
                ["Do not open", "Do not open"],
            ),
            (["PDF", "PDF"], ["PDF", "PDF"]),
            (
                [
                    "SAVE THE NEW PDF FILE IN ACROBAT.",
                    "SPEICHERN SIE DIE NEUE DATEI IN ACROBAT ALS PDF.",
                ],
                [
                    "Save the new PDF file in Acrobat .",
                    "Speichern Sie die neue Datei in Acrobat als PDF .",
                ],
            ),
            (
                ["WARNING: hot X-200", "WARNUNG: heißer X-200"],
                ["Warning : hot X-200", "Warnung : heißer X-200"],
            ),
            (
                [
                    "Press CTRL in the US UNESCO app",
                    "STRG in der UNESCO App der USA",
                ],
                [
                    "Press CTRL in the US UNESCO app",
                    "STRG in der UNESCO App der USA",
                ],
            ),
        ] {
            let [mut source, mut mt] = given.map(tokenize);
            undo(&mut source, &mut mt, &"en-de".parse().unwrap());
            let joined =
                |tokens: Vec<Token>| Vec::from_iter(tokens.iter().map(|t| &*t.text)).join(" ");
            assert_eq!([source, mt].map(joined), expected);
        }
    }
}
