//! Languages as the headers and cells of a table name them: `de-AT`, `German (Austria)`.

use std::ops::Range;

use mtqe_language::Language;

/// A language's code, then its names. A header's other short words are not taken for codes.
const LANGUAGES: &str = "af afrikaans,ar arabic,bg bulgarian,bn bengali,ca catalan,cs czech,\
    cy welsh,da danish,de german deutsch,el greek,en english englisch,es spanish español spanisch,\
    et estonian,eu basque,fa persian farsi,fi finnish,fr french français französisch,ga irish,\
    gl galician,he hebrew,hi hindi,hr croatian,hu hungarian,id indonesian,is icelandic,\
    it italian italiano italienisch,ja japanese,km khmer,ko korean,lt lithuanian,lv latvian,\
    mk macedonian,mr marathi,ms malay,mt maltese,nb norwegian,ne nepali,nl dutch nederlands,\
    pl polish polski,pt portuguese português,ro romanian,ru russian,sk slovak,sl slovenian,\
    sq albanian,sr serbian,sv swedish svenska,sw swahili,ta tamil,th thai,tr turkish,\
    uk ukrainian,ur urdu,vi vietnamese,zh chinese";
/// A region's or script's subtag, then its names, without their spaces.
const VARIANTS: &str = "at austria,au australia,be belgium,br brazil,ca canada,ch switzerland,\
    cn china prc,de germany,es spain,fr france,gb unitedkingdom,hk hongkong,mx mexico,pt portugal,\
    tw taiwan,us unitedstates,419 latinamerica,hans simplified,hant traditional,latn latin,\
    cyrl cyrillic";
/// Codes that more often mean something else in a header.
const NOT_CODES: [&str; 9] = ["id", "in", "is", "may", "ms", "mt", "no", "pe", "per"];

/// The language that a cell such as `fr-CA` or `French (Canada)` starts with.
pub(crate) fn language_in(text: &str) -> Option<Language> {
    let text = text.to_lowercase();
    let words = words(&text);
    let first = *words.first()?;
    let code = code_of(first, &[]).or_else(|| (first.len() == 2).then(|| first.to_owned()))?;
    with_variants(code, &words[1..]).map(|(language, _)| language)
}

/// The first language among lower-case `words`, and the words that name it. The `expected` codes
/// count even if they are not listed here.
pub(crate) fn find_language(words: &[&str], expected: &[&str]) -> Option<(Language, Range<usize>)> {
    words.iter().enumerate().find_map(|(at, word)| {
        let (language, more) = with_variants(code_of(word, expected)?, &words[at + 1..])?;
        Some((language, at..at + 1 + more))
    })
}

pub(crate) fn words(text: &str) -> Vec<&str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect()
}

fn code_of(word: &str, expected: &[&str]) -> Option<String> {
    if word.len() > 3 {
        return look_up(LANGUAGES, word).map(str::to_owned);
    }
    let language: Language = word.parse().ok().filter(|_| !NOT_CODES.contains(&word))?;
    let code = language.code();
    (expected.contains(&code) || look_up(LANGUAGES, code).is_some()).then(|| code.to_owned())
}

/// The language with the script and region that `words` start with, and how many words they take.
fn with_variants(mut tag: String, words: &[&str]) -> Option<(Language, usize)> {
    let mut taken = 0;
    for _script_then_region in 0..2 {
        let Some(&word) = words.get(taken) else { break };
        let of_two = || look_up(VARIANTS, &words.get(taken..taken + 2)?.concat());
        let is_subtag = word.len() == 2 && !["mt", "pe", "id"].contains(&word);
        let (subtag, length) = match look_up(VARIANTS, word).or(is_subtag.then_some(word)) {
            Some(subtag) => (subtag, 1),
            None if let Some(subtag) = of_two() => (subtag, 2),
            None => break,
        };
        tag.extend(["-", subtag]);
        taken += length;
    }
    Some((tag.parse().ok()?, taken))
}

/// The first word of the entry that has `word`.
fn look_up(table: &'static str, word: &str) -> Option<&'static str> {
    let mut entries = table.split(',');
    let entry = entries.find(|entry| entry.split(' ').any(|name| name == word))?;
    entry.split(' ').next()
}
