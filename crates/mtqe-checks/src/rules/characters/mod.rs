mod double_encoding;
mod misread;

use std::ops::Range;

use encoding_rs::Encoding;
use mtqe_core::{Segment, Side};

use self::misread::Misread;
use crate::context::Context;
use crate::rule::{Description, Example, Place, Report, Rule, Setup, quote};

pub(crate) const DESCRIPTION: Description = Description {
    name: "characters",
    finds: "Garbled text on either side, and control characters that the source lacks. \
        Garbled text is U+FFFD, UTF-8 that was read in a Windows or Mac code page (`Ã¤`), or one \
        code page read as another (`TŸr`).",
    why: "The reader sees rubbish. If every row has it, the file was read in the wrong encoding.",
    example: Example::new(
        "Open the door.",
        "Ã–ffnen Sie die TÃ¼r.",
        "Öffnen Sie die Tür.",
    ),
};

const REMEDY: &str = "retype it, or name the file's encoding with `--encoding`.";

/// The most characters that a message shows on each side of a garbled place.
const MAX_SHOWN_CHARS: usize = 20;

pub(crate) fn prepare(setup: &Setup) -> Option<impl Rule + use<>> {
    let misread = Segment::new(setup.pair.source(), setup.pair.target()).map(|&it| Misread::of(it));
    Some(move |context: &Context, report: &mut Report| {
        for side in Side::BOTH {
            check(misread.side(side), side, context, report);
        }
    })
}

fn check(misread: &Misread, side: Side, context: &Context, report: &mut Report) {
    let (text, other) = match side {
        Side::Source => (context.text.source, context.text.mt),
        Side::Mt => (context.text.mt, context.text.source),
    };
    if text.bytes().fold(true, |is_plain, byte| {
        is_plain & matches!(byte, b' '..=b'~') & (byte != b'?')
    }) {
        return;
    }
    let lost = || {
        text.find('\u{fffd}')
            .map(|at| at..at + '\u{fffd}'.len_utf8())
    };
    let garbled = (double_encoding::find(text).map(|range| (range, "was encoded twice")))
        .or_else(|| lost().map(|range| (range, "has lost a character")))
        .or_else(|| {
            misread
                .find(text, other)
                .map(|range| (range, "seems to be in the wrong encoding"))
        });
    if let Some((range, cause)) = garbled {
        let word = word_around(text, range);
        let message = format!("{} {cause}; {REMEDY}", quote(&text[word.clone()]));
        report.error(Place::Text(side, word), message);
    } else if side == Side::Mt {
        let mut known: Vec<char> = Vec::new();
        let mut hidden = text
            .char_indices()
            .filter(|&(_, c)| is_hidden(c))
            .peekable();
        if hidden.peek().is_some() {
            known.extend(other.chars().filter(|&c| is_hidden(c)));
            known.sort_unstable();
        }
        if let Some((at, c)) = hidden.find(|(_, c)| known.binary_search(c).is_err()) {
            let message = format!(
                "The control or private character U+{:04X} is not in the source; remove it.",
                u32::from(c)
            );
            report.error(Place::Text(side, at..at + c.len_utf8()), message);
        }
    }
}

/// Controls but for line ends and tabs, direction overrides, private use and non-characters.
fn is_hidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r'))
        || matches!(
            c,
            '\u{202d}' | '\u{202e}' | '\u{e000}'..='\u{f8ff}' | '\u{fffe}' | '\u{ffff}'
        )
}

fn word_around(text: &str, range: Range<usize>) -> Range<usize> {
    fn length(chars: impl Iterator<Item = char>) -> usize {
        let word = chars.take_while(|c| !c.is_ascii() || c.is_ascii_alphanumeric());
        word.take(MAX_SHOWN_CHARS).map(char::len_utf8).sum()
    }
    range.start - length(text[..range.start].chars().rev())
        ..range.end + length(text[range.end..].chars())
}

/// What the bytes from 0x80 up mean in a code page.
fn upper_half(encoding: &'static Encoding) -> Vec<char> {
    let bytes: Vec<u8> = (0x80..=0xff).collect();
    encoding
        .decode_without_bom_handling(&bytes)
        .0
        .chars()
        .collect()
}
