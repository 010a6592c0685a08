//! UTF-8 that was read in a code page: the characters' bytes in that page are UTF-8 again.

use std::ops::Range;
use std::sync::LazyLock;

use encoding_rs::{
    Encoding, IBM866, KOI8_R, MACINTOSH, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253,
    WINDOWS_1254,
};

use super::upper_half;

static PAGES: [&Encoding; 8] = [
    WINDOWS_1252,
    WINDOWS_1250,
    WINDOWS_1254,
    MACINTOSH,
    WINDOWS_1251,
    WINDOWS_1253,
    KOI8_R,
    IBM866,
];

/// The characters of these pages end with Unicode's geometric shapes, but for two ligatures.
const TABLE_CHARS: usize = 0x2600;

/// For each character, its byte in each page, or 0.
static BYTES: LazyLock<Vec<[u8; PAGES.len()]>> = LazyLock::new(|| {
    let mut table = vec![[0; PAGES.len()]; TABLE_CHARS];
    for (page, encoding) in PAGES.iter().enumerate() {
        for (byte, c) in (0x80..=0xff).zip(upper_half(encoding)) {
            if let Some(bytes) = table.get_mut(c as usize) {
                bytes[page] = byte;
            }
        }
    }
    // ISO 8859-1 is Windows-1252 with controls in place of its punctuation.
    for byte in 0x80..0xa0 {
        table[usize::from(byte)][0] = byte;
    }
    table
});

/// What is left where a byte had no character, and what kana and U+FFFD become in East Asian pages.
const REMAINS: [&str; 5] = ["â€", "锟斤拷", "縺ｮ", "繧ｹ", "繝ｼ"];

/// So many characters in a row do not decode by chance.
const MIN_CHARS: usize = 3;

/// The first place in `text` that was encoded twice.
pub(super) fn find(text: &str) -> Option<Range<usize>> {
    let table = &*BYTES;
    // Bit 7 of each page's byte: whether the last character starts a sequence there.
    const TOP_BITS: u64 = u64::from_ne_bytes([0x80; 8]);
    let (mut leads, mut previous) = (0, 0);
    for (at, c) in text.char_indices() {
        let bytes = table
            .get(c as usize)
            .map_or(0, |bytes| u64::from_le_bytes(*bytes));
        // A sequence is a byte 11xxxxxx and then 10xxxxxx.
        let mut pages = leads & bytes & !(bytes << 1);
        leads = bytes & (bytes << 1) & TOP_BITS;
        while pages != 0 {
            let page = (pages.trailing_zeros() / u8::BITS) as usize;
            if let Some(range) = sequence(text, previous, page) {
                return Some(range);
            }
            pages &= pages - 1;
        }
        if matches!(c, 'â' | '锟' | '縺' | '繧' | '繝')
            && let Some(remains) = REMAINS
                .iter()
                .find(|remains| text[at..].starts_with(**remains))
        {
            return Some(at..at + remains.len());
        }
        previous = at;
    }
    None
}

/// The characters from `start` on, if their bytes in a page are UTF-8 and unlikely to be so by chance.
fn sequence(text: &str, start: usize, page: usize) -> Option<Range<usize>> {
    let byte = |c: char| {
        BYTES
            .get(c as usize)
            .map(|bytes| bytes[page])
            .filter(|&byte| byte != 0)
    };
    let mut bytes = [0; MIN_CHARS * 4];
    let run = text[start..].chars().map_while(byte);
    let length = bytes
        .iter_mut()
        .zip(run)
        .map(|(slot, byte)| *slot = byte)
        .count();
    let decoded = bytes[..length].utf8_chunks().next()?.valid();
    let first = decoded.chars().next()?;
    let end = start
        + text[start..]
            .chars()
            .take(decoded.len())
            .map(char::len_utf8)
            .sum::<usize>();
    let (before, after) = (
        text[..start].chars().next_back(),
        text[end..].chars().next(),
    );
    let mut written = text[start..].chars();
    let (lead, second) = (written.next()?, written.next()?);

    let is_letters = text[start..end].chars().all(char::is_alphabetic);
    let is_latin = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphabetic());
    let is_believed = if decoded.chars().count() >= MIN_CHARS {
        decoded.chars().all(is_in_use) && (!is_letters || is_one_script(decoded))
    } else if lead.is_alphabetic() && lead > 'ɏ' {
        // Greek and Cyrillic words decode by chance, but do not stand inside Latin ones.
        is_common(first)
            && (matches!(first, '‐'..='…') && lead == 'в' && second == 'Ђ'
                || is_latin(before) && is_latin(after))
    } else {
        // `PÄŤ` and `“AMANHÃ”` are words in capitals.
        let in_capitals = lead != 'Â'
            && before.is_some_and(char::is_uppercase)
            && !after.is_some_and(char::is_lowercase);
        let may_follow = "”“’‘»«›…–—\u{a0}®™".contains(second)
            || (page != 0 && second.is_uppercase())
            || "ŠŽ".contains(second);
        // The Mac's page has quotation marks and dashes where the others have accented capitals.
        let may_lead = PAGES[page] == MACINTOSH && !"√≈ƒ¬‚".contains(lead);
        let is_innocent = (in_capitals && may_follow && first.len_utf8() == 2) || may_lead;
        !is_innocent
            && (is_common(first) || (decoded.chars().count() > 1 && decoded.chars().all(is_in_use)))
    };
    is_believed.then_some(start..end)
}

/// Latin letters, punctuation, currency signs, a byte order mark, U+FFFD and emoji.
fn is_common(c: char) -> bool {
    matches!(c, '\u{a0}'..='ž' | 'Ș'..='ț' | 'Ạ'..='ỹ' | '\u{2000}'..='\u{27bf}' | '\u{feff}' | '\u{fffd}' | '\u{1f300}'..='\u{1faff}')
}

/// Adds the widely used scripts: Greek, Cyrillic, Hebrew, Arabic, India's, Thai and East Asia's.
fn is_in_use(c: char) -> bool {
    is_common(c)
        || matches!(c, 'Ά'..='ώ' | 'Ѐ'..='ґ' | 'א'..='ת' | '،'..='ی' | '\u{900}'..='\u{e7f}' | '\u{3000}'..='\u{9fff}' | '가'..='힣' | '！'..='～')
}

fn is_one_script(text: &str) -> bool {
    let block = |c: char| u32::from(c) >> u8::BITS;
    let first = text.chars().next().map(block);
    text.chars()
        .all(|c| Some(block(c)) == first && c.len_utf8() == 2)
}
