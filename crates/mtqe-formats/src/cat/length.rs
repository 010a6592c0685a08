//! The limits that a file puts on the length of a unit's translation.

use mtqe_core::MaxLength;

use crate::xml::Element;

/// The limits on one unit, and the length of all its translation.
pub(super) struct Limits {
    chars: Option<usize>,
    bytes: Option<usize>,
    used: [usize; 2],
}

impl Limits {
    /// XLIFF 1's `maxwidth` counts pixels unless `size-unit` says otherwise, or the file is
    /// Phrase's, which has no other unit than characters.
    pub(super) fn of_xliff1(unit: &Element, ancestors: &[Element], is_phrase: bool) -> Self {
        let outwards = || unit.outwards(ancestors);
        let inherited = |name| outwards().find_map(|element| element.attribute(name));
        let size_unit = inherited("size-unit").or(is_phrase.then_some("char"));
        let width = |of: &[&str]| {
            inherited("maxwidth").filter(|_| of.contains(&size_unit.unwrap_or_default()))
        };
        // Such as memoQ's `mq:maxlengthchars`.
        let of_vendor = outwards()
            .flat_map(|element| &element.attributes)
            .find(|(key, _)| {
                let name = key
                    .split_once(':')
                    .map_or("", |(_, name)| name)
                    .replace('-', "");
                name.starts_with("maxlen") || name.starts_with("maxchar")
            });
        Self::new(
            least([
                width(&["char", "glyph"]),
                of_vendor.map(|(_, value)| &**value),
            ]),
            least([width(&["byte"]), inherited("maxbytes")]),
        )
    }

    /// XLIFF 2's restrictions hold for all the content of the unit, group or file that has them.
    /// `profiles` says what they count.
    pub(super) fn of_xliff2(
        unit: &Element,
        ancestors: &[Element],
        profiles: Option<&Element>,
    ) -> Self {
        let limit = |name, profile, expected| {
            let stated = profiles.and_then(|profiles| profiles.attribute(profile));
            let restrictions = unit.outwards(ancestors).map(|element| {
                // A minimum may come first, as in `10,25`.
                element.vendor_attribute(name)?.rsplit(',').next()
            });
            least(restrictions).filter(|_| stated.is_none_or(|stated| stated == expected))
        };
        Self::new(
            limit("sizeRestriction", "generalProfile", "xliff:codepoints"),
            limit("storageRestriction", "storageProfile", "xliff:utf8"),
        )
    }

    /// Takes the words of the unit's whole translation.
    pub(super) fn filled(mut self, words: impl FnOnce() -> String) -> Self {
        if self.chars.or(self.bytes).is_some() {
            self.used = size(&words());
        }
        self
    }

    /// What the unit's other segments leave for the one with these `words`, by the tighter limit.
    pub(super) fn left_for(&self, words: &str) -> Option<MaxLength> {
        let own = size(words);
        let left = |limit: usize, kind: usize| {
            limit.saturating_sub(self.used[kind].saturating_sub(own[kind]))
        };
        let chars = self.chars.map(|limit| left(limit, 0));
        match self.bytes.map(|limit| left(limit, 1)) {
            Some(bytes) if chars.is_none() || own[1] > bytes => Some(MaxLength::Bytes(bytes)),
            _ => chars.map(MaxLength::Chars),
        }
    }

    fn new(chars: Option<usize>, bytes: Option<usize>) -> Self {
        let used = [0; 2];
        Self { chars, bytes, used }
    }
}

fn size(text: &str) -> [usize; 2] {
    [text.chars().count(), text.len()]
}

/// Tools write 0, -1 or `*` for no limit.
fn least<'a>(limits: impl IntoIterator<Item = Option<&'a str>>) -> Option<usize> {
    let limits = limits
        .into_iter()
        .filter_map(|limit| limit?.trim().parse().ok());
    limits.filter(|&limit| limit > 0).min()
}
