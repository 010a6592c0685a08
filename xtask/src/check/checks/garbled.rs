//! The interface's translations, written in one encoding and read in another.

use encoding_rs::{Encoding, MACINTOSH, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use mtqe_checks::{Check, Checker, Segment};

use crate::check::Checks;
use crate::sets::translations::Translations;

/// A short string may have one wrong letter that another language could have, so not all can be.
const MIN_PERCENT_HELD: f64 = 80.0;

const WESTERN: &[&str] = &["da", "de", "es", "fi", "fr", "it", "nb", "pt", "sv"];

/// The right encoding, the wrong one, and the languages that are written in the first.
static MISTAKES: [(&Encoding, &Encoding, Option<&[&str]>); 6] = [
    (UTF_8, WINDOWS_1252, None),
    (UTF_8, MACINTOSH, None),
    (MACINTOSH, WINDOWS_1252, Some(WESTERN)),
    (WINDOWS_1252, MACINTOSH, Some(WESTERN)),
    (WINDOWS_1250, WINDOWS_1252, Some(&["cs", "hu", "pl", "sk"])),
    (WINDOWS_1251, WINDOWS_1252, Some(&["bg", "ru", "uk"])),
];

pub fn run(checks: &mut Checks, interface: &[Translations]) {
    for (right, wrong, languages) in MISTAKES {
        let (mut garbled, mut held) = (0, 0);
        let is_in_it = |set: &&Translations| {
            languages.is_none_or(|codes| codes.contains(&set.pair.target().code()))
        };
        for set in interface.iter().filter(is_in_it) {
            let checker = Checker::new(set.pair);
            for row in set.held_out() {
                let (bytes, _, is_lossy) = right.encode(&row.target);
                let (mt, _) = wrong.decode_without_bom_handling(&bytes);
                if !is_lossy && mt != row.target {
                    let findings = checker.check(Segment::new(&row.source, &mt));
                    garbled += 1;
                    held += u32::from(
                        findings
                            .iter()
                            .any(|found| found.check == Check::Characters.name()),
                    );
                }
            }
        }
        let what = format!(
            "% held of {garbled} strings in {} read as {}",
            right.name(),
            wrong.name()
        );
        checks.at_least(
            &what,
            100.0 * f64::from(held) / f64::from(garbled),
            MIN_PERCENT_HELD,
        );
    }
}
