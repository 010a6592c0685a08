//! Cells that hold something else than text to translate.

use crate::history::Origin;
use crate::parse_number;

/// What Excel, in several languages, and Google Sheets leave in a cell that they cannot compute.
const ERRORS: &str = "#N/A #NAME? #VALUE! #REF! #DIV/0! #NUM! #NULL! #SPILL! #CALC! #FIELD! \
    #BLOCKED! #CONNECT! #BUSY! #UNKNOWN! #GETTING_DATA #ERROR! #NV #WERT! #BEZUG! #ZAHL! #NOM? \
    #VALEUR! #NOMBRE! #N/D #¿NOMBRE? #¡VALOR! #¡REF! #¡DIV/0! #NOME? #VALORE! #RIF! #VALOR! #N/B \
    #NAAM? #WAARDE! #VERW! #NAZWA? #ARG! #ADR! #NAMN? #SAKNAS! #Н/Д #ИМЯ? #ЗНАЧ! #ССЫЛКА!";
/// In a column of this many cells, a few short values that keep coming back are classes.
const LEAST_CELLS: usize = 8;
const CELLS_PER_CLASS: usize = 4;
const CLASS_WORDS: usize = 2;

/// Whether `text` is a spreadsheet's error value. It outlives saving as CSV or plain text.
pub(crate) fn is_error(text: &str) -> bool {
    let text = text.trim();
    // LibreOffice numbers its own, as in `Err:502`.
    let code = text.strip_prefix("Err:").filter(|code| code.len() == 3);
    code.is_some_and(|code| code.parse::<u16>().is_ok())
        || text.starts_with('#') && ERRORS.split(' ').any(|error| error == text)
}

/// The meaning of a cell that says yes or no.
pub(crate) fn truth(text: &str) -> Option<bool> {
    match &*text.to_lowercase() {
        "yes" | "y" | "true" | "1" | "x" | "✓" | "ja" | "wahr" | "oui" | "vrai" | "sí" => {
            Some(true)
        }
        "no" | "n" | "false" | "0" | "-" | "nein" | "falsch" | "non" | "faux" => Some(false),
        _ => None,
    }
}

/// Whether a column's first `cells` are flags, figures, engines or other classes.
pub(super) fn are_classes<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut cells: Vec<_> = cells
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
        .collect();
    let is_short = |cell: &&str| cell.split_whitespace().nth(CLASS_WORDS).is_none();
    if cells.is_empty() || !cells.iter().all(is_short) {
        return false;
    }
    let is_class = |cell: &&str| {
        truth(cell).is_some()
            || parse_number(cell.trim_end_matches('%')).is_some()
            || matches!(Origin::of(cell), Origin::Mt | Origin::Memory)
    };
    let count = cells.len();
    cells.sort_unstable();
    cells.dedup();
    cells.iter().all(is_class) || count >= LEAST_CELLS && cells.len() * CELLS_PER_CLASS <= count
}
