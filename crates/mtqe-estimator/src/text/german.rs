//! Which words of a German sentence take a capital, told from their endings and neighbours.

/// Articles and their kin, which take the endings of [`INFLECTIONS`].
const DETERMINERS: &str = "ein kein dies jed all welch ihr sein mein dein unser einig mehrer viel \
    ander beid";
/// Other words that open a noun phrase.
const OPENERS: &str = "der die das den dem des am an im in ins zum zur vom von vor bei beim mit \
    für auf aus nach über unter durch ohne als zwischen gegen seit bis pro zwei drei";
/// Function words that do not.
const OTHERS: &str = "und oder aber zu um nicht nur auch noch ist sind war waren wird werden \
    wurde wurden hat haben kann können muss müssen soll sollen möchten wenn dass ob wie was wo so \
    dann sich es er wir ich man da damit dabei dazu dafür danach darauf davon hier sehr mehr ab \
    sie ihnen bevor während indem sodass sowie wieder immer nie";
const INFLECTIONS: [&str; 5] = ["e", "em", "en", "er", "es"];
const NOUN_ENDINGS: &str = "ung ungen heit heiten keit keiten ion ionen schaft schaften nis nisse \
    nissen tät täten ment ments ei eien ie ik ur or ismus";
const ADJECTIVE_ENDINGS: &str = "ig lich isch bar sam los ell iv al är ös end iert";
const ADJECTIVES: &str = "neu alt groß gross klein gut hoh lang kurz letzt nächst zweit erst eigen \
    gleich weiter ganz selb link recht ober";

/// For each of a sentence's `words`, which are in lower case, whether it takes a capital.
pub(super) fn capitalised(words: &[String]) -> Vec<bool> {
    let mut awaits_noun = false;
    let is_capitalised = |(index, word): (usize, &String)| {
        if !is_content_word(word) {
            awaits_noun = opens_phrase(word);
            let is_polite =
                matches!(&**word, "sie" | "ihnen") || stem(word).unwrap_or(word) == "ihr";
            return is_polite;
        }
        let next = words.get(index + 1);
        let is_adjective = is_adjective(word) && next.is_some_and(|next| is_content_word(next));
        let is_noun = has_ending(word, NOUN_ENDINGS) || (awaits_noun && !is_adjective);
        awaits_noun &= is_adjective;
        is_noun || word.contains('-')
    };
    words.iter().enumerate().map(is_capitalised).collect()
}

pub(super) fn is_function_word(word: &str) -> bool {
    is_determiner(word) || is_among(word, OPENERS) || is_among(word, OTHERS)
}

fn is_content_word(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && !is_function_word(word)
}

fn opens_phrase(word: &str) -> bool {
    is_determiner(word)
        || is_among(word, OPENERS)
        || word.starts_with(|c: char| c.is_numeric() || matches!(c, '"' | '„'))
}

fn is_determiner(word: &str) -> bool {
    is_among(word, DETERMINERS) || stem(word).is_some_and(|stem| is_among(stem, DETERMINERS))
}

/// Whether it looks like an inflected adjective or participle.
fn is_adjective(word: &str) -> bool {
    stem(word).is_some_and(|stem| {
        let is_participle = (stem.contains("ge") && (stem.ends_with('t') || stem.ends_with("en")))
            || (["ver", "be", "er"]
                .iter()
                .any(|prefix| stem.starts_with(prefix))
                && stem.ends_with('t'));
        is_participle || is_among(stem, ADJECTIVES) || has_ending(stem, ADJECTIVE_ENDINGS)
    })
}

fn stem(word: &str) -> Option<&str> {
    INFLECTIONS
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
}

fn has_ending(word: &str, endings: &str) -> bool {
    const STEM_BYTES: usize = 3;
    let mut stems = endings
        .split(' ')
        .filter_map(|ending| word.strip_suffix(ending));
    stems.any(|stem| stem.len() >= STEM_BYTES)
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
