use mtqe_text::pair_sentences;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `expected` has the sentences of each group on both sides.
fn check(source: &[f32], mt: &[f32], expected: &[(usize, usize)]) {
    let groups = pair_sentences(source, mt);
    let sizes = groups
        .iter()
        .map(|group| (group.source.len(), group.mt.len()));
    assert_eq!(sizes.collect::<Vec<_>>(), expected);
}

#[test]
fn sentences_pair_up_by_length() {
    check(&[], &[], &[]);
    check(&[], &[9.0, 9.0], &[(0, 1), (0, 1)]);
    check(&[45.0, 100.0], &[50.0, 95.0], &[(1, 1), (1, 1)]);
    check(&[150.0, 40.0], &[70.0, 75.0, 40.0], &[(1, 2), (1, 1)]);
    check(
        &[50.0, 200.0, 100.0],
        &[50.0, 100.0],
        &[(1, 1), (1, 0), (1, 1)],
    );
    check(
        &[50.0, 100.0],
        &[50.0, 200.0, 100.0],
        &[(1, 1), (0, 1), (1, 1)],
    );
}

#[test]
fn an_omission_is_found_in_a_text_far_longer_than_the_band() {
    let mt: Vec<f32> = (0..2000).map(|at| (20 + at * 37 % 90) as f32).collect();
    let source = [&mt[..1500], &[400.0], &mt[1500..]].concat();
    check(
        &source,
        &mt,
        &[&[(1, 1); 1500][..], &[(1, 0)], &[(1, 1); 500]].concat(),
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn groups_cover_every_sentence_in_order(
        few in prop::collection::vec(prop::num::f32::ANY, 0..4),
        many in prop::collection::vec(0f32..200.0, 0..600),
    ) {
        for (source, mt) in [(&few, &many), (&many, &few)] {
            let groups = pair_sentences(source, mt);
            prop_assert!(groups.iter().flat_map(|group| group.source.clone()).eq(0..source.len()));
            prop_assert!(groups.iter().flat_map(|group| group.mt.clone()).eq(0..mt.len()));
        }
    }
}
