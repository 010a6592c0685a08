//! Keeps text in a CSV or TSV cell from being run as a formula.
//!
//! ```
//! use mtqe_core::spreadsheet::{guard, unguard};
//!
//! assert_eq!(guard("=1+1"), "'=1+1");
//! assert_eq!(guard("-1,5"), "-1,5");
//! assert_eq!(unguard(&guard("'=1+1")), "'=1+1");
//! ```

use std::borrow::Cow;

/// Puts an apostrophe before text that a spreadsheet would run. Numbers and lone signs stay.
pub fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// The text that [`guard`] was given.
pub fn unguard(text: &str) -> &str {
    let bare = text.strip_prefix('\'').filter(|bare| needs_guard(bare));
    bare.unwrap_or(text)
}

/// Whether a spreadsheet would run `text`, or would once its apostrophes were taken for guards.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'').trim_start();
    let is_number = || (bare.trim_end().replace(',', ".").parse()).is_ok_and(f64::is_finite);
    bare.starts_with(['=', '+', '-', '@']) && bare.len() > 1 && !is_number()
}
