//! Bilingual files: XLIFF 1.x with its dialects, XLIFF 2.x, TMX and gettext PO.

mod bilingual;
mod codes;
mod dialects;
mod document;
mod edit;
mod inline;
mod layout;
mod length;
mod lock;
mod native;
mod notes;
mod piece;
mod po;
mod segment;
mod strays;
mod tmx;
mod traces;
mod translate;
mod vendors;
mod xliff1;
mod xliff2;

pub use self::document::{Document, HandOver};
