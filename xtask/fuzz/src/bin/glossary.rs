//! A glossary is refused, or gives terms that a check can use.

#![no_main]

use mtqe_formats::{Languages, read_terms};
use mtqe_fuzz::files::input;
use mtqe_fuzz::seed;

const SEEDS: [&str; 4] = [
    "en,status,German term,status,forbidden\na,,b|c,preferred,no\n,,d,,e\nf,,,DNT,\n",
    "a\tb\tforbidden\nc\td\n",
    "<martif><text><body><termEntry><langSet xml:lang='en'><tig><term>a</term></tig></langSet>\
     <langSet lang='de'><ntig><termGrp><term>b</term><termNote type='administrativeStatus'>\
     deprecatedTerm-admn-sts</termNote></termGrp></ntig></langSet></termEntry></body></text></martif>",
    "<tbx><conceptEntry><langSec xml:lang='de'><termSec><term>b</term>\
     <min:administrativeStatus>supersededTerm</min:administrativeStatus></termSec></langSec></conceptEntry></tbx>",
];

libfuzzer_sys::fuzz_target!(init: seed("glossary", SEEDS), |bytes: &[u8]| check(bytes));

fn check(bytes: &[u8]) {
    let Some(Ok(terms)) = input(bytes).map(|file| read_terms(file, &Languages::new("en", "de")))
    else {
        return;
    };
    assert!(!terms.is_empty());
    for term in terms {
        assert!(!term.target.trim().is_empty());
        assert!(term.is_forbidden || !term.source.trim().is_empty());
    }
}
