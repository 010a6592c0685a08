//! An estimator that loads, in either format version, gives scores in order from 0 to 100.

#![no_main]

use mtqe_estimator::{Estimator, Segment};
use mtqe_fuzz::{body, load, seed};
use mtqe_store::Stored;

const VERSION_1: &[u8] = include_bytes!("../../../../crates/mtqe-estimator/tests/stored/fast-v1.mtqe");
/// The container's header with the type's name, and its checksum.
const AROUND_BODY: [usize; 2] = [21 + Estimator::KIND.len(), 16];
const SEGMENTS: [(&str, &str); 4] = [
    ("", ""),
    ("big cat tea.", "大猫错。"),
    ("red fish", "red fish"),
    ("Big dog 1,500. Blue door.", "大狗1,500。蓝门。"),
];

libfuzzer_sys::fuzz_target!(init: seed("estimator", bodies()), |bytes: &[u8]| check(bytes));

fn bodies() -> [Vec<u8>; 2] {
    let old = VERSION_1[AROUND_BODY[0]..VERSION_1.len() - AROUND_BODY[1]].to_vec();
    [body(&Estimator::migrate(1, &old).unwrap()), old]
}

fn check(bytes: &[u8]) {
    let old = Estimator::migrate(1, bytes).ok().filter(|model| model.validate().is_ok());
    let segments = SEGMENTS.map(|(source, mt)| Segment { source, mt });
    for model in load::<Estimator>(bytes).into_iter().chain(old) {
        for estimate in model.score(&segments).into_iter().flatten().flatten() {
            let in_order = [0.0, estimate.low, estimate.hter, estimate.high, 100.0];
            assert!(in_order.is_sorted(), "{estimate:?}");
            let mut words = estimate.words.iter().flatten();
            assert!(words.all(|word| (0.0..=1.0).contains(&word.p_bad)));
        }
    }
}
