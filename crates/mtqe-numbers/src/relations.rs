//! Judges what joins a value to something else: the denominator of a rate, and the order of two values.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::HashMap;
use mtqe_core::Severity::{Error, Warning};

use crate::chars::has_case;
use crate::comparison::{Mismatch, MismatchKind};
use crate::lexicon::listed;
use crate::pairing::{Both, Text};
use crate::quantity::{Form, Reading};
use crate::units::Units;

/// The most bytes between the two values of a change, as in "from 10 points to 20".
const MAX_CHANGE_GAP: usize = 24;

/// How one language words rates and changes.
pub(crate) struct Wording {
    /// Parts of words that stand for a denominator, as "daily" does for "per day".
    rates: Vec<(Units, &'static str)>,
    /// Whether the language's own are among them.
    has_rates: bool,
    /// The words before each value of a change: "from" and "to".
    changes: Vec<(&'static str, &'static str)>,
}

/// Two values whose order matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ordered {
    Ratio(u64, u64),
    Change(Reading, Reading),
}

impl Wording {
    pub(crate) fn new(language: &str) -> Self {
        let rate = |(key, word): (&str, _)| Some((Units::named(key.strip_prefix('/')?)?, word));
        let (mut rates, mut changes) = (Vec::new(), Vec::new());
        for entry @ (key, words) in listed(language) {
            rates.extend(rate(entry));
            changes.extend(words.split_once('_').filter(|_| key == "from-to"));
        }
        let has_rates = !rates.is_empty();
        rates.extend(listed("*").filter_map(rate));
        Self {
            rates,
            has_rates,
            changes,
        }
    }

    /// The units that `text` may use as denominators. That of "for 2 hours" is taken, and is none.
    fn denominators(&self, text: &Text) -> Units {
        let amounts = text.quantities.iter();
        let mut amounts = amounts
            .filter(|amount| amount.has_sure_unit && amount.form == Form::Digits)
            .filter(|amount| amount.integer() != Some(1))
            .peekable();
        let mut units = Units::NONE;
        let mut rest = text.tokens.text.as_bytes().to_vec();
        for index in 0..text.tokens.list.len() {
            let range = text.tokens.range(index);
            while amounts.next_if(|it| it.wide.end <= range.start).is_some() {}
            let is_taken = amounts.peek().is_some_and(|it| it.range.end <= range.start);
            // "Stundenkilometer" has its denominator in it.
            if is_taken && text.tokens.units(index).meets(Units::TIME) {
                rest[range].fill(b' ');
            } else if !is_taken {
                units = units | text.tokens.units(index);
            }
        }
        let rest = String::from_utf8_lossy(&rest).to_lowercase();
        let worded = self.rates.iter().filter(|(_, word)| rest.contains(word));
        worded.fold(units, |all, (units, _)| all | *units)
    }

    /// The ratios and changes of `text`, with their bytes.
    fn ordered(&self, text: &Text) -> Vec<(Ordered, Range<usize>)> {
        let tokens = &text.tokens;
        let ratios = (1..tokens.list.len()).filter_map(|index| {
            let ((_, first), (_, second)) = (tokens.digits(index - 1)?, tokens.digits(index)?);
            let range = tokens.range(index - 1).start..tokens.range(index).end;
            matches!(tokens.gap(index).trim(), ":" | "：" | "∶")
                .then_some((Ordered::Ratio(first, second), range))
        });
        let figures: Vec<_> = (text.quantities.iter())
            .filter(|quantity| quantity.form == Form::Digits)
            .collect();
        let changes = figures.array_windows().filter_map(|[from, to]| {
            let gap = tokens.text.get(from.wide.end..to.wide.start)?;
            let is_worded = |&(first, second): &(&str, &str)| {
                ends_with_word(gap, second)
                    && ends_with_word(&tokens.text[..from.wide.start], first)
            };
            (gap.len() <= MAX_CHANGE_GAP && self.changes.iter().any(is_worded)).then(|| {
                let change = Ordered::Change(from.reading(), to.reading());
                (change, from.wide.start..to.wide.end)
            })
        });
        ratios.chain(changes).collect()
    }
}

/// Finds 5 ml/h as 5 ml.
pub(crate) fn lost_denominators(
    [source, mt]: &Both<Text>,
    pairs: &[Both<usize>],
    target: &Wording,
) -> Vec<Mismatch> {
    let named = OnceCell::new();
    let locale = mt.tokens.locale;
    let lost = pairs.iter().filter_map(|&[from, to]| {
        let (rate, amount) = (&source.quantities[from], &mt.quantities[to]);
        let lost = [rate.per, rate.second_per].into_iter().find(|&per| {
            locale.has_words
                && locale.known_units.meets(per)
                && !per.meets(amount.per | amount.second_per)
                && !per.meets(*named.get_or_init(|| target.denominators(mt)))
        })?;
        // A word such as "daily" may be there, in a language for which we list none.
        let is_sure = target.has_rates || !lost.meets(Units::TIME);
        Some(Mismatch::new(
            MismatchKind::UnitLost,
            if is_sure { Error } else { Warning },
            [rate.wide.start..rate.per_end, amount.wide.clone()].map(Some),
        ))
    });
    lost.collect()
}

/// Finds 1:4 as 4:1, and "from 10 to 20" as "from 20 to 10".
pub(crate) fn reversals(texts: &Both<Text>, wordings: &Both<Wording>) -> Vec<Mismatch> {
    if texts.iter().any(|text| text.quantities.is_empty()) {
        return Vec::new();
    }
    let source = wordings[0].ordered(&texts[0]);
    if source.is_empty() {
        return Vec::new();
    }
    let mt: HashMap<_, _> = wordings[1].ordered(&texts[1]).into_iter().collect();
    let in_source: HashMap<_, _> = source.iter().cloned().collect();
    let reversed = source.into_iter().filter_map(|(ordered, range)| {
        let reverse = match ordered {
            Ordered::Ratio(first, second) => Ordered::Ratio(second, first),
            Ordered::Change(from, to) => Ordered::Change(to, from),
        };
        let places = [range, mt.get(&reverse)?.clone()].map(Some);
        (!mt.contains_key(&ordered) && !in_source.contains_key(&reverse))
            .then(|| Mismatch::new(MismatchKind::Swapped, Error, places))
    });
    reversed.collect()
}

/// Whether `text` ends with `word`, which is in lower case, or with the word capitalised.
fn ends_with_word(text: &str, word: &str) -> bool {
    let mut chars = text.trim_end().chars().rev();
    let is_next = |wanted| chars.next().is_some_and(|c| c.to_lowercase().eq([wanted]));
    word.chars().rev().all(is_next)
        && !(word.starts_with(has_case) && chars.next().is_some_and(has_case))
}
