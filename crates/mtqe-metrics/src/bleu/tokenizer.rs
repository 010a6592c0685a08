//! The tokeniser of mteval-v13a, as one pass in place of its four regular expressions.

use std::borrow::Cow;

use crate::space::is_space;

/// The tokens of sacrebleu's default tokeniser, `13a`.
pub fn tokenize_13a(text: &str) -> Vec<String> {
    let text = unescape(text);
    split(&text).into_iter().map(str::to_owned).collect()
}

/// Undoes the SGML of NIST's test sets, and hyphenation at line ends.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    const REPLACEMENTS: [(&str, &str); 6] = [
        ("<skipped>", ""),
        ("-\n", ""),
        ("&quot;", "\""),
        ("&amp;", "&"),
        ("&lt;", "<"),
        ("&gt;", ">"),
    ];
    let text = text.trim_end_matches(is_space);
    // A fold with no early exit compiles to vector instructions.
    let is_special = |byte| u8::from(matches!(byte, b'<' | b'\n' | b'&'));
    if text.bytes().fold(0, |any, byte| any | is_special(byte)) == 0 {
        return Cow::Borrowed(text);
    }
    let replace = |text: String, (from, to): (&str, &str)| text.replace(from, to);
    Cow::Owned(REPLACEMENTS.into_iter().fold(text.to_owned(), replace))
}

pub(super) fn split(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let is_digit = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
    let mut tokens = Vec::with_capacity(bytes.len() / 4 + 2);
    let mut push = |start: usize, end: usize| {
        if start < end {
            tokens.push(&text[start..end]);
        }
    };
    let (mut start, mut at) = (0, 0);
    while let Some(offset) = bytes[at..].iter().position(|&b| MAY_SPLIT[usize::from(b)]) {
        at += offset;
        // The bytes from `at` to `end` cut the word off, and those up to `signs` are a token each.
        let (signs, end) = match bytes[at] {
            b' ' => (at, at + 1),
            b'-' if !is_digit(at.wrapping_sub(1)) => (at, at),
            b'.' | b',' => {
                let run = bytes[at..].iter().take_while(|b| b".,".contains(b)).count();
                // The rule that splits a mark after a non-digit consumes both, so it reaches only
                // every other mark of a run. A last mark that it misses stays with a digit after it.
                let stays = is_digit(at + run) && is_digit(at.wrapping_sub(1)) == (run % 2 == 1);
                let end = at + run - usize::from(stays);
                if stays && run > 1 {
                    push(start, at);
                    (at..end).for_each(|sign| push(sign, sign + 1));
                    (start, at) = (end, end);
                }
                (end, end)
            }
            b'!'..=b'~' => (at + 1, at + 1),
            _ => {
                let space = text[at..].chars().next().filter(|&c| is_space(c));
                (at, at + space.map_or(0, char::len_utf8))
            }
        };
        if end == at {
            at += 1;
            continue;
        }
        push(start, at);
        (at..signs).for_each(|sign| push(sign, sign + 1));
        (start, at) = (end, end);
    }
    push(start, bytes.len());
    tokens
}

/// ASCII other than letters, digits and the apostrophe, and the first bytes of Unicode's spaces.
const MAY_SPLIT: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < u8::MAX {
        let is_sign = byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'\'';
        table[byte as usize] = is_sign || matches!(byte, 0xC2 | 0xE1..=0xE3);
        byte += 1;
    }
    table
};
