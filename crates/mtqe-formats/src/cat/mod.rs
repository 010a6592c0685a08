//! The bilingual files of CAT tools: XLIFF 1.x with its dialects, XLIFF 2.x and TMX.

mod codes;
mod dialects;
mod document;
mod inline;
mod length;
mod native;
mod notes;
mod piece;
mod segment;
mod strays;
mod tmx;
mod translate;
mod xliff1;
mod xliff2;

pub use self::document::Document;
