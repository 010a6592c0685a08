//! A text as its reader sees it, with the way back to the text.

use std::borrow::Cow;
use std::ops::Range;

use crate::Markup;
use crate::reading::{Reading, VARIABLE};

/// The words of a text without its markup. It borrows a text that has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prose<'a> {
    text: Cow<'a, str>,
    /// In order, with no gaps in the prose. There are none if it is the text itself.
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Piece {
    /// Where it starts in the prose.
    start: usize,
    origin: Range<usize>,
    /// Whether it is a copy of its origin, byte for byte.
    is_copy: bool,
}

impl<'a> Prose<'a> {
    /// The prose of `text`. With its [`Markup`] at hand, use `Prose::from(&markup)`.
    pub fn of(text: &'a str) -> Self {
        Self::from(&Markup::of(text))
    }

    /// The words.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The bytes of the text that these bytes of the prose came from, with any markup among them.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let end = range.end.min(self.text.len());
        let start = range.start.min(end);
        let Some(last) = self.pieces.last() else {
            return start..end;
        };
        if start == self.text.len() {
            return last.origin.end..last.origin.end;
        }
        let piece = |at| &self.pieces[self.pieces.partition_point(|piece| piece.start <= at) - 1];
        let first = piece(start);
        let from = first.origin.start
            + if first.is_copy {
                start - first.start
            } else {
                0
            };
        if start == end {
            return from..from;
        }
        match piece(end - 1) {
            last if last.is_copy => from..last.origin.start + end - last.start,
            last => from..last.origin.end,
        }
    }
}

impl AsRef<str> for Prose<'_> {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl<'a> From<&Markup<'a>> for Prose<'a> {
    fn from(markup: &Markup<'a>) -> Self {
        let text = markup.text();
        if markup.spans.is_empty() {
            return Self {
                text: text.into(),
                pieces: Vec::new(),
            };
        }
        let mut unread: Vec<&Range<usize>> = Vec::new();
        for selection in markup.selections() {
            let default = &selection.default_branch().body;
            let bodies = selection.branches.iter().map(|branch| &branch.body);
            unread.extend(bodies.filter(|&body| body != default));
        }
        unread.sort_by_key(|body| body.start);
        let mut unread = unread.into_iter().peekable();

        let mut writer = Writer::default();
        let mut at = 0;
        for span in &markup.spans {
            while let Some(body) = unread.next_if(|body| body.start <= span.range.start) {
                at = at.max(body.end);
            }
            if span.range.start >= at {
                writer.write(&text[at..span.range.start], at..span.range.start, true);
                writer.read(&span.reading, span.range.clone());
                at = span.range.end;
            }
        }
        writer.write(&text[at..], at..text.len(), true);
        if writer.removed.is_some() {
            writer.trim_end();
        }
        Self {
            text: writer.text.into(),
            pieces: writer.pieces,
        }
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    pieces: Vec<Piece>,
    /// What the markup since the last words asks for.
    removed: Option<Spacing>,
    follows_variable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spacing {
    None,
    BetweenWords,
    Always,
}

impl Writer {
    fn read(&mut self, reading: &Reading, origin: Range<usize>) {
        let spacing = match reading {
            Reading::Text(text) if !text.is_empty() => return self.write(text, origin, false),
            Reading::Variable => {
                if self.text.ends_with(char::is_alphanumeric) {
                    self.removed = Some(Spacing::Always);
                }
                self.write(VARIABLE, origin, false);
                self.follows_variable = true;
                return;
            }
            Reading::Nothing | Reading::Text(_) => Spacing::None,
            Reading::Gap => Spacing::BetweenWords,
            Reading::Break => Spacing::Always,
        };
        self.removed = self.removed.max(Some(spacing));
    }

    fn write(&mut self, mut words: &str, mut origin: Range<usize>, is_copy: bool) {
        let is_apart = self.text.is_empty() || self.text.ends_with(char::is_whitespace);
        if self.removed.is_some() && is_apart {
            words = words.trim_start();
            if is_copy {
                origin.start = origin.end - words.len();
            }
        }
        let Some(next) = words.chars().next() else {
            return;
        };
        let spacing = self.removed.take();
        let needs_space = match spacing {
            Some(Spacing::Always) => !next.is_whitespace(),
            Some(Spacing::BetweenWords) => next.is_alphanumeric() && self.ends_word(),
            _ => self.follows_variable && next.is_alphanumeric(),
        };
        if needs_space && !is_apart {
            self.push(" ", origin.start..origin.start, false);
        } else if spacing.is_some()
            && matches!(next, '.' | ',')
            && !words[1..].starts_with(char::is_alphanumeric)
        {
            self.trim_end();
        }
        self.follows_variable = false;
        self.push(words, origin, is_copy);
    }

    fn ends_word(&self) -> bool {
        self.text
            .ends_with(|c: char| c.is_alphanumeric() || ".,;:!?)".contains(c))
    }

    fn push(&mut self, words: &str, origin: Range<usize>, is_copy: bool) {
        self.pieces.push(Piece {
            start: self.text.len(),
            origin,
            is_copy,
        });
        self.text.push_str(words);
    }

    fn trim_end(&mut self) {
        let length = self.text.trim_end().len();
        self.text.truncate(length);
        while self.pieces.pop_if(|piece| piece.start >= length).is_some() {}
        if let Some(last) = self.pieces.last_mut().filter(|last| last.is_copy) {
            last.origin.end = last.origin.start + length - last.start;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(cases: &[(&str, &str)]) {
        for (text, expected) in cases {
            assert_eq!(Prose::of(text).as_str(), *expected, "{text}");
        }
    }

    #[test]
    fn what_only_looks_like_markup_is_borrowed() {
        for text in [
            "",
            " two  spaces ",
            "a < b and c > d",
            "if a <b and c> d",
            "Press <Enter> or <Del>, then <input>",
            "Ann <ann@example.com>",
            "50% off, 50%off, 20%ige, 10%-os, %50'si, %5 daha",
            "100 %d'accord",
            "their {sic} house {as he said}",
            "AT&T; R&D",
            "$1 or $5, #1",
            r"C:\new\table",
            "https://example.com/a%20dog%2Fs",
        ] {
            assert!(matches!(Prose::of(text).text, Cow::Borrowed(_)), "{text}");
        }
    }

    #[test]
    fn codes_vanish_and_words_stay_apart() {
        check(&[
            ("<b>Un</b>do <a href='x'>it</a>.", "Undo it."),
            (
                "<p>Thank you</p><p>See you<br>soon</p>",
                "Thank you See you soon",
            ),
            (r"One\nTwo", "One Two"),
            (r#"a<x id="1"/>b <x id="2"/> c <x id="3"/>."#, "a b c."),
            (r#"The <ph id="1">{0}</ph> file"#, "The file"),
            (
                r#"<bpt id="1">&lt;b&gt;</bpt>Un<ept id="1">&lt;/b&gt;</ept>do"#,
                "Undo",
            ),
            (r#"a<ept id="1">&lt;/p&gt;</ept>b"#, "a b"),
            (
                r#"E<x id="1" equiv-text="-"/>Mail, Dru<x id="2" equiv-text=""/>ck"#,
                "E-Mail, Druck",
            ),
            ("{1>Save<1} <0>all</0><!-- no -->", "Save all"),
            ("Tom &amp; Zo&#235; &lt;b&gt;", "Tom & Zoë <b>"),
        ]);
    }

    #[test]
    fn variables_read_as_one_word() {
        check(&[
            ("%s, %1$.2f, %(n)d, %@, %[1]v, %lld%%", "X, X, X, X, X, X%"),
            (
                "{} {0:N2} {a.b!r} {{ a }} ${a} %{a} { $a } %USER% $NAME$",
                "X X X X X X X X X",
            ),
            ("%1 of %2, $1 of $2", "X of X, X of X"),
            ("you{1}See", "you X See"),
        ]);
    }

    #[test]
    fn a_selection_reads_as_its_default_branch() {
        check(&[
            (
                "I see {n, plural, other {# <b>cats</b>} one {a {kind} cat}}.",
                "I see X cats.",
            ),
            (
                "{g, select, f {{n, plural, other {her}}} other {{n, plural, other {#}}}}",
                "X",
            ),
            (
                "{ $n ->\n  [one] A cat\n *[other] { $n } cats [a]\n}",
                "X cats [a]",
            ),
            ("{ $n -> *[other] Cats [one] A cat } purr", "Cats purr"),
        ]);
    }

    #[test]
    fn places_lead_back_to_the_text() {
        let text = "<p>Zo&euml; <b>has</b> %d.</p>";
        let prose = Prose::of(text);
        assert_eq!(prose.as_str(), "Zoë has X.");
        for (range, expected) in [
            (0..4, "Zo&euml;"),
            (5..8, "has"),
            (9..10, "%d"),
            (11..11, ""),
        ] {
            assert_eq!(&text[prose.original(range)], expected);
        }
    }
}
