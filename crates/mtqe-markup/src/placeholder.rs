//! A place that a program fills in.

use std::ops::Range;

/// A variable in a message, such as `%1$s` or `{name}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placeholder<'a> {
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// How it is written.
    pub syntax: Syntax,
    /// The name or number of its argument. It is empty if it takes the next one.
    pub argument: &'a str,
    /// How the value is shown: the `.2f` of `%1$.2f`, or the `:N2` of `{0:N2}`.
    pub format: &'a str,
    /// False where it may be ordinary text, as the `% o` of `50% off` is. It then stays in prose.
    pub is_certain: bool,
}

/// A way to write a [`Placeholder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// `%s`, `%1$s`, `%(name)s`, `%[1]s`, `%<name>s`, `%@`.
    Printf,
    /// `%1`, `%L1`.
    Qt,
    /// `{}`, `{0}`, `{name:>8}`, `{n, number}`.
    Braces,
    /// `{ $name }`, `{ -term }`, `{ NUMBER($n) }`.
    Fluent,
    /// The `#` in a branch of an ICU plural. Its argument is the plural's.
    Count,
    /// `$1`.
    Dollar,
    /// `$name`.
    Shell,
    /// A name between other marks. This is the opening one, such as `{{`, `${` or `%`.
    Template(&'static str),
}
