//! Tests of the public API.

mod detokenize;
mod pairing;
mod preprocess;
mod properties;
mod rules;
mod tokenize;

fn split(tokens: &str) -> Vec<&str> {
    tokens.split_whitespace().collect()
}
