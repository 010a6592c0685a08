//! How one language and region write quantities: CLDR's separators, dates and months, and our word lists.

use icu_datetime::FixedCalendarDateTimeFormatter;
use icu_datetime::fieldsets::YMD;
use icu_datetime::input::Date;
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames, MonthNameLength};
use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;
use icu_locale::LanguageIdentifier;
use mtqe_language::Language;
use writeable::TryWriteable;

use crate::chars::{Class, class, digits};
use crate::lexicon::{Lexicon, Meaning, listed};
use crate::units::Units;

pub(crate) struct Locale {
    pub(crate) lexicon: Lexicon,
    /// The region's own format, which decides what could be read in two ways.
    pub(crate) format: Format,
    /// For a tag with no region, the formats of the language's other major regions.
    other_formats: Vec<Format>,
    /// Whether we list its number words. If not, any word may be one.
    pub(crate) has_words: bool,
    /// The units whose words we list.
    pub(crate) known_units: Units,
    pub(crate) has_months: bool,
    pub(crate) has_proclitics: bool,
    pub(crate) capitalises_months: bool,
    /// It writes a digit where others have an article or no word, as 1日 for "a day".
    pub(crate) counts_in_digits: bool,
    /// Any noun has a form that means two of it.
    pub(crate) has_dual: bool,
    pub(crate) writes_am_pm: bool,
    pub(crate) puts_currency_last: bool,
    /// What to add to a year of its usual calendar for the Gregorian one.
    pub(crate) year_offsets: Vec<i64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(crate) decimal: char,
    pub(crate) group: char,
    pub(crate) order: Order,
    pub(crate) date_separator: char,
}

/// What comes first in a date in digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Day,
    Month,
    Year,
}

impl Locale {
    pub(crate) fn new(language: &Language) -> Self {
        let setting = |name| {
            listed(language.code())
                .filter(move |(key, _)| *key == name)
                .map(|(_, word)| word)
        };
        let has_style = |style| setting("style").any(|word| word == style);
        let own = language.identifier();
        let in_region = |region: &str| {
            let mut identifier = own.clone();
            identifier.region = region.parse().ok();
            identifier
        };
        let regions: Vec<_> = setting("regions").map(in_region).collect();
        let mut lexicon = Lexicon::new(language.code());
        let months = add_months(&mut lexicon, &own);
        for region in &regions {
            add_months(&mut lexicon, region);
        }
        let format = Format::new(&own);
        let others = regions.iter().filter(|_| own.region.is_none());
        Self {
            lexicon,
            format,
            other_formats: others.map(Format::new).collect(),
            has_words: setting("3").next().is_some(),
            known_units: listed(language.code())
                .filter_map(|(key, _)| Units::named(key))
                .fold(Units::PERCENT, |all, units| all | units),
            has_months: !months.is_empty()
                || setting("nth-month")
                    .chain(setting("<nth-month"))
                    .next()
                    .is_some(),
            has_proclitics: setting("proclitic").next().is_some(),
            capitalises_months: months
                .first()
                .is_some_and(|name| name.starts_with(char::is_uppercase)),
            counts_in_digits: has_style("digits"),
            has_dual: has_style("dual"),
            writes_am_pm: has_style("am-pm"),
            // The regions of these languages that took the decimal point took the leading sign too.
            puts_currency_last: has_style("currency-last")
                && format.decimal == ','
                && language.region() != Some("AT"),
            year_offsets: setting("years")
                .filter_map(|years| years.parse().ok())
                .collect(),
        }
    }

    /// Whether some region that the tag may stand for has such a format.
    pub(crate) fn writes(&self, is_it: impl Fn(&Format) -> bool) -> bool {
        is_it(&self.format) || self.other_formats.iter().any(is_it)
    }
}

impl Format {
    /// Reads the format off samples, since ICU4X keeps its symbols and patterns private.
    fn new(locale: &LanguageIdentifier) -> Self {
        const HAS_ROOT: &str = "CLDR's root locale stands in for any that it lacks";
        let numbers = DecimalFormatter::try_new(locale.into(), Default::default()).expect(HAS_ROOT);
        let number = numbers
            .format(&Decimal::try_from_str("1234567.8").expect("a number"))
            .to_string();
        let mut separators = number.chars().rev().filter(|c| class(*c) != Class::Digit);
        let dates =
            FixedCalendarDateTimeFormatter::try_new(locale.into(), YMD::short()).expect(HAS_ROOT);
        let date = dates
            .format(&Date::try_new_gregorian(2044, 11, 30).expect("a real date"))
            .to_string();
        // Those who write ١٫٥ in Arabic digits write 1.5 in Latin ones.
        let latin = |c| match c {
            '٫' => '.',
            '٬' => ',',
            _ => c,
        };
        Self {
            decimal: separators.next().map_or('.', latin),
            group: separators.next().map_or(',', latin),
            order: match digits(&date).next() {
                Some(3) => Order::Day,
                Some(1) => Order::Month,
                _ => Order::Year,
            },
            date_separator: date.chars().find(char::is_ascii_punctuation).unwrap_or('/'),
        }
    }
}

/// Adds CLDR's names of the months, and returns the full ones.
fn add_months(lexicon: &mut Lexicon, locale: &LanguageIdentifier) -> Vec<String> {
    let full = month_names(locale, MonthNameLength::Wide, "MMMM");
    let alone = month_names(locale, MonthNameLength::StandaloneWide, "LLLL");
    for (month, name) in (1..).zip(&full).chain((1..).zip(&alone)) {
        let declines = full != alone;
        let name = name.to_lowercase();
        // Catalan has "de març" and "d’abril".
        let name = name.trim_start_matches("de ").trim_start_matches("d’");
        lexicon.add(name, Meaning::Month(month));
        // Case endings follow the name or replace its last letter. A short stem begins too many other words.
        let last = name.char_indices().enumerate().last();
        match last {
            Some((place @ 4.., (last, _))) if declines || place > 4 => {
                lexicon.add(&format!("~{}*", &name[..last]), Meaning::Month(month))
            }
            Some((4, _)) => lexicon.add(&format!("~{name}*"), Meaning::Month(month)),
            _ => {}
        }
    }
    for (length, pattern) in [
        (MonthNameLength::Abbreviated, "MMM"),
        (MonthNameLength::StandaloneAbbreviated, "LLL"),
    ] {
        for (month, name) in (1..).zip(month_names(locale, length, pattern)) {
            lexicon.add(
                &format!("~{}", name.to_lowercase().trim_end_matches('.')),
                Meaning::Month(month),
            );
        }
    }
    full
}

/// The twelve names, or none where CLDR only numbers the months.
fn month_names(locale: &LanguageIdentifier, length: MonthNameLength, pattern: &str) -> Vec<String> {
    let load = || {
        let mut names =
            FixedCalendarDateTimeNames::<_, YMD>::new_without_number_formatting(locale.into());
        names.include_month_names(length).ok()?;
        let pattern: DateTimePattern = pattern.parse().ok()?;
        let name = |month| {
            let date = Date::try_new_gregorian(2000, month, 1).ok()?;
            let formatted = names.with_pattern_unchecked(&pattern).format(&date);
            let name = formatted.try_write_to_string().ok()?.into_owned();
            digits(&name).next().is_none().then(|| name.clone())
        };
        (1..=12).map(name).collect::<Option<Vec<_>>>()
    };
    load().unwrap_or_default()
}
