//! What kind of token a string is.

use crate::chars::{narrow, only_char};

/// Whether `token` is punctuation throughout. Symbols such as `>`, `+` and `®` are not, as in
/// Unicode's general categories.
pub fn is_punctuation(token: &str) -> bool {
    let is_mark = |c| {
        matches!(narrow(c),
            '!'..='#' | '%'..='*' | ','..='/' | ':' | ';' | '?' | '@' | '['..=']' | '_' | '{' | '}'
            | '¡' | '§' | '«' | '¶' | '·' | '»' | '¿'
            | '\u{55A}'..='\u{55F}' | '։' | '\u{5BE}' | '\u{5F3}' | '\u{5F4}' // Armenian, Hebrew
            | '\u{60C}' | '\u{61B}' | '\u{61F}' | '\u{66A}'..='\u{66D}' | '\u{6D4}' // Arabic
            | '।' | '॥' | '\u{F04}'..='\u{F12}' | '၊' | '။' // Indic, Tibetan, Burmese
            | '\u{1360}'..='\u{1368}' | '។' | '៕' // Ethiopic, Khmer
            | '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{2043}' | '\u{2045}'..='\u{2051}'
            | '\u{3001}'..='\u{3003}' | '\u{3008}'..='\u{3011}' | '\u{3014}'..='\u{301F}' | '・'
            | '\u{FF5F}'..='\u{FF65}')
    };
    !token.is_empty() && token.chars().all(is_mark)
}

/// Whether `token` is a quotation mark of any style. A lone apostrophe counts.
pub fn is_quote(token: &str) -> bool {
    let is_mark =
        |c| matches!(narrow(c), '"' | '\'' | '«' | '»' | '‘'..='‟' | '‹' | '›' | '「'..='』');
    matches!(token, "``" | "''") || only_char(token).is_some_and(is_mark)
}

/// Whether `token` is digits with an optional sign and separators: `7`, `-0.5`, `1,000`, `3.`.
pub fn is_number(token: &str) -> bool {
    let unsigned = token.strip_prefix(['-', '+', '−']).unwrap_or(token);
    let is_part = |c: char| c.is_numeric() || matches!(c, '.' | ',');
    unsigned.chars().all(is_part) && unsigned.contains(char::is_numeric)
}

/// Whether `token` can end a sentence.
pub(crate) fn is_terminator(token: &str) -> bool {
    !token.is_empty() && token.chars().all(ends_sentence)
}

/// Whether `c` is a full stop, a question mark, an exclamation mark or an ellipsis, in any script.
#[inline]
pub fn ends_sentence(c: char) -> bool {
    matches!(
        narrow(c),
        '.' | '!'
            | '?'
            | '…'
            | '。'
            | '｡'
            | '։'
            | '\u{61F}'
            | '\u{6D4}'
            | '।'
            | '॥'
            | '။'
            | '።'
            | '។'
    )
}

/// Whether `token` holds a letter or a digit.
pub(crate) fn is_word(token: &str) -> bool {
    token.contains(char::is_alphanumeric)
}

/// The token at `index`, or an empty one outside the sequence.
pub(crate) fn token_at<S: AsRef<str>>(tokens: &[S], index: usize) -> &str {
    tokens.get(index).map_or("", AsRef::as_ref)
}
