//! The backward pass, against finite differences.

use mtqe_core::{Segment, Silent};
use mtqe_encoder::{Encoder, Hub, ModelSource};
use mtqe_learn::{Scaler, initial_weights};
use rand::SeedableRng;

use super::{Batch, Layers, sizes};
use crate::evidence::{Piece, input_width};

#[test]
fn every_matrix_has_the_slope_of_its_gradient() {
    let source = ModelSource::Folder("../../fixtures/tiny-bert".into());
    let encoder = Encoder::shared(&Hub::from_env(), &source, &Silent).unwrap();
    let pairs: [Segment<&[&str]>; 2] = [
        Segment::new(&["big", "cat", "."], &["cat", "not", "big", "."]),
        Segment::new(&["tea", "Ab"], &["water"]),
    ];
    let pieces = Piece::encode_all(&encoder, &pairs, &Silent).unwrap();
    let (width, inputs) = (input_width(encoder.width()), pieces[0].evidence().mt.inputs);
    let scaler = Scaler::fit([inputs.as_slice()].into_iter(), width, 0.5);
    let batch = Batch::new(&Vec::from_iter(&pieces), &scaler);
    let matrices = initial_weights(
        &sizes(width),
        &mut rand_chacha::ChaCha8Rng::seed_from_u64(1),
    );

    // The loss is half the sum of the squares of all outputs, so its slopes are the outputs.
    let loss = |matrices: &[Vec<f32>]| {
        let pass = Layers::new(matrices).forward(&batch, |_| ());
        let all = pass
            .tags
            .iter()
            .flatten()
            .chain(pass.outputs.iter().flatten());
        all.map(|&value| f64::from(value).powi(2) / 2.0)
            .sum::<f64>()
    };
    let layers = Layers::new(&matrices);
    let pass = layers.forward(&batch, |_| ());
    let (of_tags, of_outputs) = (pass.tags.clone(), pass.outputs.clone());
    for (index, gradient) in layers
        .backward(&batch, pass, &of_tags, &of_outputs, 1.0)
        .iter()
        .enumerate()
    {
        let length = gradient
            .iter()
            .map(|slope| slope * slope)
            .sum::<f32>()
            .sqrt();
        let moved = |step: f32| {
            let mut moved = matrices.clone();
            (moved[index].iter_mut().zip(gradient))
                .for_each(|(weight, slope)| *weight += step * slope / length);
            loss(&moved)
        };
        let ratio = (moved(2e-3) - moved(-2e-3)) / 4e-3 / f64::from(length);
        assert!((ratio - 1.0).abs() < 0.03, "matrix {index}: {ratio}");
    }
}
