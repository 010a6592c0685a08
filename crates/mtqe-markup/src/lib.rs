#![doc = include_str!("../README.md")]

mod code;
mod entity;
mod markup;
mod placeholder;
mod printf;
mod prose;
mod reading;
mod selection;
mod variable;

pub use code::{Code, Role};
pub use markup::Markup;
pub use placeholder::{Placeholder, Syntax};
pub use prose::Prose;
pub use reading::VARIABLE;
pub use selection::{Branch, Selection};

/// A parser's result. Text that does not parse is prose, so an error needs no detail.
type Parsed<'a, T> = nom::IResult<&'a str, T, ()>;
