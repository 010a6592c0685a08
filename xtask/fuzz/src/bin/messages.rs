//! Two JSON message files are refused, or give one row for each key.

#![no_main]

use std::collections::HashSet;

use mtqe_formats::Reader;
use mtqe_fuzz::files::{every_options, input};
use mtqe_fuzz::seed;

/// A NUL byte parts the sources from the translations.
const SEEDS: [&str; 2] = [
    "{\"a\":{\"b\":[\"c\",1]},\n\"d_one\":\"e\",\"d_other\":\"f\"}\0{\"a.b.0\":\"\\u00e4\",\"d_few\":\"g\",\"d_other\":null}",
    "{\"@@locale\":\"en\",\"a\":{\"defaultMessage\":\"b\"},\"@a\":{}}\0{\"@@locale\":\"de\",\"a\":\"c\"}",
];

libfuzzer_sys::fuzz_target!(init: seed("messages", SEEDS), |bytes: &[u8]| check(bytes));

fn check(bytes: &[u8]) {
    let mut sides = bytes.splitn(2, |&byte| byte == 0);
    let source = sides.next().unwrap();
    let mt = sides.next().unwrap_or(source);
    for options in every_options() {
        let Some((source, mt)) = input(source).zip(input(mt)) else {
            return;
        };
        let mut keys = HashSet::new();
        for row in Reader::messages(source, mt, &options)
            .into_iter()
            .flatten()
            .flatten()
        {
            assert!(keys.insert(row.id.to_string()));
        }
    }
}
