//! Pairs the quantities of two texts that have the same value.

use std::ops::Range;

use foldhash::HashMap;

use crate::chars::{digits, is_blank, is_dash};
use crate::quantity::{Form, Quantity, Reading, Sign};
use crate::read;
use crate::tokens::Tokens;
use crate::units::Units;

/// The fewest digits of a telephone or account number, which may be grouped anew.
const MIN_PHONE_DIGITS: usize = 7;

/// One side of a segment.
pub(crate) struct Text<'a> {
    pub(crate) tokens: Tokens<'a>,
    pub(crate) quantities: Vec<Quantity>,
    /// Whether each quantity has its counterpart.
    pub(crate) is_paired: Vec<bool>,
}

/// The source's and the translation's.
pub(crate) type Both<T> = [T; 2];

#[derive(Default)]
pub(crate) struct Pairs {
    /// The indices of quantities that are each other's counterparts.
    pub(crate) single: Vec<Both<usize>>,
    /// The bytes of runs of quantities that are the same but for how they are cut.
    pub(crate) regrouped: Vec<Both<Range<usize>>>,
}

impl<'a> Text<'a> {
    pub(crate) fn new(tokens: Tokens<'a>) -> Self {
        let quantities = read::quantities(&tokens);
        Self {
            tokens,
            is_paired: vec![false; quantities.len()],
            quantities,
        }
    }

    pub(crate) fn unpaired(&self) -> impl Iterator<Item = (usize, &Quantity)> {
        self.quantities
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.is_paired[*index])
    }

    /// Whether a quantity that is more than a hint is unpaired.
    pub(crate) fn is_open(&self) -> bool {
        self.unpaired()
            .any(|(_, quantity)| quantity.form != Form::Hint)
    }

    pub(crate) fn slice(&self, range: &Range<usize>) -> &'a str {
        &self.tokens.text[range.clone()]
    }
}

/// Pairs the surest first, so that a loose reading takes nothing from an exact one.
pub(crate) fn pair(texts: &mut Both<Text>) -> Pairs {
    let mut pairs = Pairs::default();
    let is_open = |texts: &Both<Text>| texts.iter().any(Text::is_open);
    for (loosest, is_exact) in [
        (Form::Code, true),
        (Form::Code, false),
        (Form::Roman, true),
        (Form::Roman, false),
    ] {
        if is_open(texts) {
            pair_equal(texts, [loosest; 2], is_exact, &mut pairs);
        }
    }
    if is_open(texts) {
        pair_phone_numbers(texts, &mut pairs);
        pair_parts(texts, 0, &mut pairs);
        pair_parts(texts, 1, &mut pairs);
    }
    for loosest in [[Form::Roman, Form::Hint], [Form::Hint, Form::Roman]] {
        if is_open(texts) {
            pair_equal(texts, loosest, false, &mut pairs);
        }
    }
    if is_open(texts) {
        pair_numbered_months(texts, &mut pairs);
    }
    pairs
}

/// Quantities by a key, each to be taken once and in the order of the text.
struct Queues<K> {
    entries: Vec<(K, usize)>,
    /// At the first entry of each key, how many of its entries are used up.
    used: Vec<usize>,
}

impl<K: Ord + Copy> Queues<K> {
    fn new(entries: impl Iterator<Item = (K, usize)>) -> Self {
        let mut entries: Vec<_> = entries.collect();
        entries.sort_unstable();
        Self {
            used: vec![0; entries.len()],
            entries,
        }
    }

    /// Offers again the last quantity that was taken under a key.
    fn give_back(&mut self, key: K) {
        let start = self.entries.partition_point(|entry| entry.0 < key);
        self.used[start] = self.used[start].saturating_sub(1);
    }

    fn first_unpaired(&mut self, key: K, is_paired: &[bool]) -> Option<usize> {
        let start = self.entries.partition_point(|entry| entry.0 < key);
        let used = self.used.get_mut(start)?;
        loop {
            let (_, index) = self
                .entries
                .get(start + *used)
                .filter(|entry| entry.0 == key)?;
            if !is_paired[*index] {
                return Some(*index);
            }
            *used += 1;
        }
    }
}

/// An exact pair has the same likeliest reading, unit and sign. Any other shares a reading.
fn pair_equal(
    [source, mt]: &mut Both<Text>,
    loosest: Both<Form>,
    is_exact: bool,
    pairs: &mut Pairs,
) {
    fn keys(
        quantity: &Quantity,
        is_exact: bool,
    ) -> impl Iterator<Item = (Reading, Units, [bool; 2])> {
        let (count, units) = if is_exact {
            (1, quantity.units)
        } else {
            (usize::MAX, Units::NONE)
        };
        let marks = [
            quantity.sign == Sign::Minus,
            quantity.form > Form::Code && quantity.half_day.is_some(),
        ]
        .map(|mark| is_exact && mark);
        quantity
            .readings
            .iter()
            .take(count)
            .map(move |reading| (*reading, units, marks))
    }
    let offered = mt
        .unpaired()
        .filter(|(_, quantity)| quantity.form <= loosest[1]);
    let mut queues = Queues::new(
        offered.flat_map(|(index, quantity)| keys(quantity, is_exact).map(move |key| (key, index))),
    );
    for (index, quantity) in source.quantities.iter().enumerate() {
        if source.is_paired[index] || quantity.form > loosest[0] {
            continue;
        }
        let mut found = keys(quantity, is_exact)
            .filter_map(|key| Some((key.0, queues.first_unpaired(key, &mt.is_paired)?)));
        let is_meant = |&(reading, other): &(Reading, usize)| {
            quantity.may_share(reading, &mt.quantities[other])
        };
        if let Some((_, other)) = found.find(is_meant) {
            (source.is_paired[index], mt.is_paired[other]) = (true, true);
            pairs.single.push([index, other]);
        }
    }
}

/// Pairs a quantity of one side with several of the other: 10:16 with "10 to 16", 1,2,3 with "1, 2 and 3".
fn pair_parts(texts: &mut Both<Text>, side: usize, pairs: &mut Pairs) {
    let [source, mt] = texts;
    let (own, other) = if side == 0 {
        (source, mt)
    } else {
        (mt, source)
    };
    if own
        .unpaired()
        .all(|(_, quantity)| quantity.parts.is_empty())
    {
        return;
    }
    let key = |quantity: &Quantity| match quantity.reading() {
        Reading::Month(month) => u64::from(month).into(),
        reading => reading,
    };
    let mut queues = Queues::new(other.quantities.iter().map(key).zip(0..));
    for (index, quantity) in own.quantities.iter().enumerate() {
        if own.is_paired[index] || quantity.parts.is_empty() {
            continue;
        }
        let mut found = Vec::new();
        for &part in &quantity.parts {
            let Some(at) = queues.first_unpaired(part.into(), &other.is_paired) else {
                break;
            };
            other.is_paired[at] = true;
            found.push(at);
        }
        let is_allowed =
            |at: &usize| !quantity.has_spoken_parts || !other.quantities[*at].is_in_digits();
        if found.len() < quantity.parts.len() || !found.iter().all(is_allowed) {
            for (&at, &part) in found.iter().zip(&quantity.parts) {
                other.is_paired[at] = false;
                queues.give_back(part.into());
            }
            continue;
        }
        own.is_paired[index] = true;
        let (first, last) = (
            found.iter().min().unwrap_or(&0),
            found.iter().max().unwrap_or(&0),
        );
        if last - first < found.len() && quantity.is_in_digits() {
            let mut ranges = [
                quantity.whole.clone(),
                other.quantities[*first].whole.start..other.quantities[*last].whole.end,
            ];
            ranges.rotate_left(side);
            pairs.regrouped.push(ranges);
        }
    }
}

/// Pairs 0800 555 111 with 0800-55-51-11.
fn pair_phone_numbers(texts: &mut Both<Text>, pairs: &mut Pairs) {
    let mut offered: HashMap<Vec<u8>, Range<usize>> =
        phone_numbers(&texts[1]).into_iter().collect();
    for (number, run) in phone_numbers(&texts[0]) {
        let Some(other) = offered.remove(&number) else {
            continue;
        };
        let mut ranges = [run, other];
        for (text, range) in texts.iter_mut().zip(&mut ranges) {
            text.is_paired[range.clone()].fill(true);
            *range =
                text.quantities[range.start].range.start..text.quantities[range.end - 1].range.end;
        }
        pairs.regrouped.push(ranges);
    }
}

/// The digits and the indices of each long run of bare integers that is not wholly paired.
fn phone_numbers(text: &Text) -> Vec<(Vec<u8>, Range<usize>)> {
    let is_bare = |quantity: &Quantity| {
        let is_decimal = quantity.tokens.len() > 1
            && quantity.value().is_some()
            && text.slice(&quantity.range).contains([',', '.']);
        quantity.form == Form::Digits
            && !quantity.units.is_some()
            && quantity.scale == 0
            && quantity.whole == quantity.range
            && !is_decimal
    };
    let goes_on = |left: &Quantity, right: &Quantity| {
        let gap = text
            .tokens
            .text
            .get(left.range.end..right.range.start)
            .unwrap_or_default();
        is_bare(left)
            && is_bare(right)
            && gap
                .chars()
                .all(|c| is_blank(c) || is_dash(c) || matches!(c, '(' | ')' | '/'))
    };
    let (mut numbers, mut end) = (Vec::new(), 0);
    for run in text.quantities.chunk_by(goes_on) {
        let indices = end..end + run.len();
        end = indices.end;
        if is_bare(&run[0]) && text.is_paired[indices.clone()].contains(&false) {
            let number: Vec<_> = run
                .iter()
                .flat_map(|part| digits(text.slice(&part.range)))
                .collect();
            if number.len() >= MIN_PHONE_DIGITS {
                numbers.push((number, indices));
            }
        }
    }
    numbers
}

/// Pairs "March 2027" with 03/2027, unless the other side names a month of its own.
fn pair_numbered_months(texts: &mut Both<Text>, pairs: &mut Pairs) {
    let has_month = |text: &Text| {
        text.unpaired()
            .any(|(_, quantity)| quantity.is_month() && quantity.form != Form::Hint)
    };
    let side = match texts.each_ref().map(has_month) {
        [true, false] => 0,
        [false, true] => 1,
        _ => return,
    };
    let numbers = texts[1 - side]
        .unpaired()
        .filter(|(_, quantity)| quantity.form != Form::Hint);
    let mut queues = Queues::new(numbers.map(|(index, quantity)| (quantity.reading(), index)));
    for index in 0..texts[side].quantities.len() {
        let Reading::Month(month) = texts[side].quantities[index].reading() else {
            continue;
        };
        if !texts[side].is_paired[index]
            && let Some(other) =
                queues.first_unpaired(u64::from(month).into(), &texts[1 - side].is_paired)
        {
            (
                texts[side].is_paired[index],
                texts[1 - side].is_paired[other],
            ) = (true, true);
            pairs.single.push(if side == 0 {
                [index, other]
            } else {
                [other, index]
            });
        }
    }
}
