use mtqe_translate::Direction;

#[test]
fn a_pair_tells_its_direction() {
    for (pair, direction) in [
        ("en-de", Some(Direction::EnglishToGerman)),
        ("eng-US:ger-CH", Some(Direction::EnglishToGerman)),
        ("de-en", Some(Direction::GermanToEnglish)),
        ("en:ro-Latn", Some(Direction::EnglishToRomanian)),
        ("en:ro-Cyrl", None),
        ("fr-en", None),
    ] {
        assert_eq!(Direction::of(&pair.parse().unwrap()), direction, "{pair}");
    }
}
