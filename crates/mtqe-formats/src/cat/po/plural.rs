//! Which numbers each plural form stands for, and so which source it translates.

use std::ops::Range;

use mtqe_markup::{Markup, Placeholder};

/// As in `msgfmt --check`, a form that stands for fewer than 5 of the numbers up to 1,000 may leave
/// out the count.
const FEW: usize = 5;
const LAST_NUMBER: u64 = 1000;
/// Well over what any language needs. The length also bounds the depth of recursion.
pub(super) const MAX_FORMS: usize = 16;
const MAX_RULE_BYTES: usize = 600;
/// C's binary operators, from the loosest.
const OPERATORS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub(super) struct Plurals {
    /// For each form, how many numbers it stands for.
    numbers: Vec<usize>,
    /// The form for 1.
    singular: usize,
}

impl Plurals {
    /// Reads a header such as `nplurals=2; plural=n != 1;`.
    pub(super) fn parse(header: &str) -> Option<Self> {
        let header: String = header.split_whitespace().collect();
        let field = |name| header.split(';').find_map(|field| field.strip_prefix(name));
        let forms = field("nplurals=")?
            .parse()
            .ok()
            .filter(|&forms| forms <= MAX_FORMS)?;
        let rule = field("plural=").filter(|rule| rule.len() <= MAX_RULE_BYTES)?;
        let form = |n| {
            let mut rule = Rule { rest: rule, n };
            let form = rule.choice().filter(|_| rule.rest.is_empty())?;
            usize::try_from(form).ok()
        };
        let mut numbers = vec![0; forms];
        for n in 0..=LAST_NUMBER {
            *numbers.get_mut(form(n)?)? += 1;
        }
        Some(Self {
            numbers,
            singular: form(1)?,
        })
    }

    pub(super) fn forms(&self) -> usize {
        self.numbers.len()
    }

    /// The source of `mt`, which is this `form`, and the count that it may and does leave out.
    pub(super) fn source<'a>(
        &self,
        form: usize,
        [singular, plural]: [&'a str; 2],
        mt: &str,
    ) -> (&'a str, Option<Range<usize>>) {
        let is_for_few = self.numbers.get(form).is_some_and(|&numbers| numbers < FEW);
        let count = |text| Markup::of(text).placeholders().len();
        // Russian's form for 1 is also for 21, so it needs the count that `One file` lacks.
        let is_singular = form == self.singular
            && self.forms() > 1
            && (count(singular) >= count(plural) || is_for_few && count(mt) <= count(singular));
        let source = if is_singular { singular } else { plural };
        let is_shorter = is_for_few && count(mt) + 1 == count(source);
        (
            source,
            is_shorter.then(|| omitted_count(source, mt)).flatten(),
        )
    }
}

impl Default for Plurals {
    /// gettext's own, for a file that has no usable rule.
    fn default() -> Self {
        Self {
            numbers: vec![1, LAST_NUMBER as usize],
            singular: 0,
        }
    }
}

fn omitted_count(source: &str, mt: &str) -> Option<Range<usize>> {
    let markup = Markup::of(source);
    let all = markup.placeholders();
    let is_omitted_count = |(index, placeholder): &(usize, &Placeholder)| {
        let (text, name) = (&source[placeholder.range.clone()], placeholder.argument);
        let is_named = name.contains(char::is_alphabetic);
        let is_count = name.contains("count") || name.starts_with("num") || name == "n";
        let is_integer = text.starts_with('%') && text.ends_with(['d', 'i', 'u', 'n']);
        // Leaving out an unnamed one would shift the arguments after it.
        let can_go = is_named || index + 1 == all.len();
        let is_kept = mt.contains(text) || name.len() > 1 && is_named && mt.contains(name);
        (is_count || is_integer) && can_go && !is_kept
    };
    let (_, found) = all.iter().enumerate().find(is_omitted_count)?;
    Some(found.range.clone())
}

/// What is left of a rule without white space, as it is evaluated for `n`.
struct Rule<'a> {
    rest: &'a str,
    n: u64,
}

impl Rule<'_> {
    fn choice(&mut self) -> Option<u64> {
        let condition = self.operation(0)?;
        if !self.take("?") {
            return Some(condition);
        }
        let then = self.choice().filter(|_| self.take(":"))?;
        let otherwise = self.choice()?;
        Some(if condition != 0 { then } else { otherwise })
    }

    fn operation(&mut self, level: usize) -> Option<u64> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.operation(level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.take(operator)) {
            let right = self.operation(level + 1)?;
            left = match operator {
                "||" => u64::from(left != 0 || right != 0),
                "&&" => u64::from(left != 0 && right != 0),
                "==" => u64::from(left == right),
                "!=" => u64::from(left != right),
                "<=" => u64::from(left <= right),
                ">=" => u64::from(left >= right),
                "<" => u64::from(left < right),
                ">" => u64::from(left > right),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.take("n") {
            Some(self.n)
        } else if self.take("!") {
            Some(u64::from(self.operand()? == 0))
        } else if self.take("(") {
            self.choice().filter(|_| self.take(")"))
        } else {
            let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
            let number;
            (number, self.rest) = self.rest.split_at(digits);
            number.parse().ok()
        }
    }

    fn take(&mut self, token: &str) -> bool {
        let rest = self.rest.strip_prefix(token);
        rest.map(|rest| self.rest = rest).is_some()
    }
}
