//! The scores that take no model to tell.

use crate::address::find_addresses;
use crate::predicates::{is_quote, is_word, token_at};

/// A longer run of capitals is more likely a word than a part of a code.
const CODE_LETTERS: usize = 3;
/// A shorter run of hexadecimal digits may be a number with a unit, or a word.
const LEAST_HEX_DIGITS: usize = 7;

/// The HTER of the tokens `mt` as a translation of `source`, if a rule tells it.
///
/// It is 0 for a copy that is right in any locale: one of whole numbers, codes, addresses and
/// signs alone. Otherwise it is 100 if either side is empty.
pub fn hter_by_rule<S: AsRef<str>>(source: &[S], mt: &[S]) -> Option<f64> {
    let is_kept = |(source, mt): (&S, &S)| {
        let (source, mt) = (source.as_ref(), mt.as_ref());
        source == mt || (is_quote(source) && is_quote(mt))
    };
    if source.len() == mt.len() && source.iter().zip(mt).all(is_kept) && fits_any_locale(source) {
        return Some(0.0);
    }
    (source.is_empty() || mt.is_empty()).then_some(100.0)
}

fn fits_any_locale<S: AsRef<str>>(tokens: &[S]) -> bool {
    let at = |index| token_at(tokens, index);
    let mut is_address = vec![false; tokens.len()];
    let mail = (1..tokens.len()).filter(|&sign| at(sign) == "@" && at(sign + 1).contains('.'));
    for range in (find_addresses(tokens).into_iter()).chain(mail.map(|sign| sign - 1..sign + 2)) {
        is_address[range].fill(true);
    }
    let fits = |index| match at(index) {
        _ if is_address[index] => true,
        token if is_whole_number(token) => !continues_number(at(index + 1), at(index + 2)),
        token if is_word(token) => is_code(token),
        // Locales put a currency's sign on either side of the amount.
        token => tokens.len() == 1 || !token.contains(is_currency_sign),
    };
    (0..tokens.len()).all(fits)
}

fn is_whole_number(token: &str) -> bool {
    let digits = token.strip_prefix(['-', '+', '−']).unwrap_or(token);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the two tokens after a number make it a date, a time or a number in groups.
fn continues_number(next: &str, after: &str) -> bool {
    let is_group = next.len() == 3 && is_whole_number(next);
    let is_separator = matches!(next, "/" | ":" | "-" | "." | "," | "'" | "’");
    is_group || (is_separator && is_whole_number(after))
}

/// Whether `token` is like `X-200`, `v2.1`, `0x1F` or `3fa85f64`. A number before letters is not,
/// since that is how ordinals, units and compounds are written: `2nd`, `5kg`, `30-day`.
fn is_code(token: &str) -> bool {
    let consists_of = |text: &str, wanted: fn(char) -> bool| text.chars().all(wanted);
    let is_hex = |text| consists_of(text, |c| c.is_ascii_hexdigit() || c == '-');
    let is_hash = token.len() >= LEAST_HEX_DIGITS && token.contains(char::is_alphabetic);
    let is_version = |number| consists_of(number, |c| c.is_ascii_digit() || c == '.');
    let is_initials = |letters: &str| {
        letters.len() <= 1
            || (letters.len() <= CODE_LETTERS && consists_of(letters, char::is_uppercase))
    };
    let is_label = token.starts_with(char::is_alphabetic)
        && consists_of(token, |c| c.is_ascii_alphanumeric() || c == '-')
        && token.split(|c: char| !c.is_alphabetic()).all(is_initials);
    token.contains(|c: char| c.is_ascii_digit())
        && (is_label
            || (is_hash && is_hex(token))
            || token.strip_prefix("0x").is_some_and(is_hex)
            || token.strip_prefix(['v', 'V']).is_some_and(is_version))
}

fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20A0}'..='\u{20CF}' | '＄' | '￥')
}
