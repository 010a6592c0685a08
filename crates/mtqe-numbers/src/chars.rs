//! Classes of characters.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// A decimal digit of any script.
    Digit,
    /// A number in one character, such as ½, ² or Ⅳ.
    Numeric,
    /// A letter or mark of a script that puts spaces between words.
    Letter,
    /// A letter or mark of a script that does not.
    Unspaced,
    Other,
}

#[inline]
pub(crate) fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Letter,
        '0'..='9' => Class::Digit,
        '\0'..='\x7f' => Class::Other,
        // The commonest other letters spare a look-up.
        'А'..='я' | 'ء'..='ي' => Class::Letter,
        '〇' | '一'..='鿿' => Class::Unspaced,
        _ => match category(c) {
            GeneralCategory::DecimalNumber => Class::Digit,
            GeneralCategory::OtherNumber | GeneralCategory::LetterNumber => Class::Numeric,
            other if !LETTERS.contains(other) => Class::Other,
            _ if is_unspaced(c) => Class::Unspaced,
            _ => Class::Letter,
        },
    }
}

const LETTERS: GeneralCategoryGroup =
    GeneralCategoryGroup::Letter.union(GeneralCategoryGroup::Mark);

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3000}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}')
}

pub(crate) fn is_hangul(c: char) -> bool {
    matches!(c, '가'..='힣')
}

pub(crate) fn is_letter(c: char) -> bool {
    class(c) == Class::Letter
}

pub(crate) fn has_case(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

pub(crate) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−' | '－')
}

/// A space, or a mark of direction or of joining.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || (!c.is_ascii() && category(c) == GeneralCategory::Format)
}

/// The values of the decimal digits in a text.
pub(crate) fn digits(text: &str) -> impl Iterator<Item = u8> + '_ {
    let is_digit = |c: &char| class(*c) == Class::Digit;
    text.chars().filter(is_digit).map(move |c| match c {
        '0'..='9' => c as u8 - b'0',
        // Unicode encodes each script's digits in a run from 0 to 9.
        _ => (('\0'..c).rev().take_while(is_digit).count() % 10) as u8,
    })
}

/// The form in which words are looked up: lower case, with one spelling for letters that writers interchange.
#[inline]
pub(crate) fn fold(c: char) -> char {
    if c.is_ascii() {
        return if c == '-' {
            ' '
        } else {
            c.to_ascii_lowercase()
        };
    }
    let is_folded =
        matches!(c, 'а'..='я' | '\u{590}'..='\u{109f}' | '\u{3000}'..='\u{9fff}' | '가'..='힣');
    let lower = if is_folded {
        c
    } else {
        c.to_lowercase().next().unwrap_or(c)
    };
    match lower {
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\u{2010}' | '\u{2011}' => ' ',
        '’' | '‘' | 'ʼ' | '׳' => '\'',
        '״' | '“' | '”' => '"',
        'ı' => 'i',
        'ş' => 'ș',
        'ţ' => 'ț',
        'ё' => 'е',
        'µ' => 'μ',
        'º' | '˚' => '°',
        'ς' => 'σ',
        'ά' => 'α',
        'έ' => 'ε',
        'ή' => 'η',
        'ί' => 'ι',
        'ό' => 'ο',
        'ύ' => 'υ',
        'ώ' => 'ω',
        'أ' | 'إ' | 'آ' => 'ا',
        'ँ' => 'ं',
        // The full-width forms of ASCII.
        '！'..='～' => char::from((lower as u32 - '！' as u32) as u8 + b'!'),
        _ => lower,
    }
}
