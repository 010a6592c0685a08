//! How many words a source has, for pricing and planning.

use mtqe_markup::{Prose, VARIABLE};
use unicode_script::{Script, UnicodeScript};

/// About the length of a word in Thai and in the scripts that are written like it.
const CHARACTERS_PER_WORD: usize = 6;

/// The rules are on [`Row::source_words`](crate::Row::source_words).
pub(crate) fn count(text: &str) -> usize {
    let prose = Prose::of(text);
    let (mut words, mut unspaced, mut is_counted) = (0, 0_usize, false);
    for (at, character) in prose.as_str().char_indices() {
        let is_variable = || {
            prose.as_str()[at..].starts_with(VARIABLE)
                && text[prose.original(at..at + VARIABLE.len())] != *VARIABLE
        };
        match class(character) {
            Class::Joining => {}
            Class::Letter if is_counted || is_variable() => {}
            Class::Letter => (words, is_counted) = (words + 1, true),
            Class::Word => (words, is_counted) = (words + 1, false),
            Class::Unspaced => (unspaced, is_counted) = (unspaced + 1, false),
            Class::Break => is_counted = false,
        }
    }
    words + unspaced.div_ceil(CHARACTERS_PER_WORD)
}

enum Class {
    /// A letter or a digit, in a script with spaces between its words.
    Letter,
    /// A character that counts as a word.
    Word,
    /// A character of an alphabet with no spaces between its words.
    Unspaced,
    Break,
    /// Punctuation and symbols, which neither make a word nor end one.
    Joining,
}

fn class(character: char) -> Class {
    use Script::{Han, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai};
    match character {
        _ if character.is_whitespace() => Class::Break,
        _ if character.is_ascii_alphanumeric() => Class::Letter,
        _ if character.is_ascii() => Class::Joining,
        // Kana's mark for a long vowel has no script.
        'ー' | 'ｰ' => Class::Word,
        // The last two are the word separators of Ethiopic and Tibetan.
        '—' | '…' | '\u{200b}' | '、' | '。' | '，' | '；' | '：' | '・' | '፡' | '་' => {
            Class::Break
        }
        _ => match character.script() {
            Han | Hiragana | Katakana => Class::Word,
            Thai | Lao | Khmer | Myanmar => Class::Unspaced,
            _ if character.is_alphanumeric() => Class::Letter,
            _ => Class::Joining,
        },
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_counted_without_markup() {
        for (text, words) in [
            ("", 0),
            ("I don't know, and don’t ask.", 6),
            ("An e-mail to ann@example.com costs $1,200.50", 6),
            ("Wait—what ? - Nothing\u{a0}!", 3),
            (r#"<g id="1">Sa</g>ve <a href="a b c">it</a><br/>now"#, 3),
            ("%(name)s sent {count} files to X", 4),
            ("{n, plural, one {a file} other {# files}}", 1),
            ("Tom &amp; Ann", 2),
            ("Cafe\u{301}s co\u{ad}operate", 2),
            ("请保存PDF文件。", 6),
            ("サーバーを開く", 7),
            ("파일을 저장합니다", 2),
            ("บันทึกไฟล์", 2),
        ] {
            assert_eq!(super::count(text), words, "{text}");
        }
    }
}
