//! One direction of an LSTM (Hochreiter and Schmidhuber 1997) over a packed batch.
//!
//! ```text
//! i, f, o, g = sigmoid(x W + b + h' U)      ' marks the step before
//! c = f c' + i (2 g - 1)
//! h = o tanh(c)
//! ```

use std::ops::Range;

use rten_simd::SimdUnaryOp;
use rten_tensor::Matrix;
use rten_vecmath::{Sigmoid, Tanh};

use crate::layers::{Gradient, Linear};
use crate::matrix::{Factor, rows};

/// The input, forget, output and candidate gates, side by side in this order.
pub const GATES: usize = 4;

/// The weights of one direction, laid out for products.
pub struct Lstm<'a> {
    input: Linear<'a>,
    recurrent: Matrix<'a>,
    packed_recurrent: Factor,
    units: usize,
}

/// A forward pass: its output, and what the backward pass needs of it.
pub struct Tape {
    /// h, for each row.
    pub output: Vec<f32>,
    steps: Vec<Step>,
    gates: Vec<f32>,
    cells: Vec<f32>,
    squashed_cells: Vec<f32>,
}

/// The rows that hold one position of every sequence that is long enough.
struct Step {
    rows: Range<usize>,
    /// The rows of the step before that continue into the first rows of this one.
    before: Range<usize>,
}

impl<'a> Lstm<'a> {
    /// Takes W with b as its last row, and U.
    pub fn new(input: &'a [f32], recurrent: &'a [f32], units: usize) -> Self {
        let recurrent = rows(recurrent, GATES * units);
        Self {
            input: Linear::new(input, GATES * units),
            recurrent,
            packed_recurrent: Factor::new(recurrent),
            units,
        }
    }

    /// `positions` are the rows of each position, in the order to read them.
    pub fn forward<'b>(
        &self,
        input: Matrix,
        positions: impl Iterator<Item = &'b Range<usize>>,
    ) -> Tape {
        let (units, width) = (self.units, GATES * self.units);
        let (steps, mut gates) = (steps(positions), self.input.apply(input));
        let [mut cells, mut squashed_cells, mut output] =
            [gates.len() / GATES; 3].map(|size| vec![0.0; size]);
        for step in &steps {
            let (now, before) = (span(&step.rows, units), span(&step.before, units));
            let gates = &mut gates[span(&step.rows, width)];
            let continued = &mut gates[..step.before.len() * width];
            (self.packed_recurrent).add_product(
                continued,
                rows(&output[before.clone()], units),
                None,
            );
            Sigmoid {}.map_mut(gates);
            cells.copy_within(before, now.start);
            let cells = &mut cells[now.clone()];
            for (cells, gates) in cells.chunks_exact_mut(units).zip(gates.chunks_exact(width)) {
                let [input, forget, _, candidate] = split(gates, units);
                for unit in 0..units {
                    cells[unit] =
                        forget[unit] * cells[unit] + input[unit] * centred(candidate[unit]);
                }
            }
            squashed_cells[now.clone()].copy_from_slice(cells);
            Tanh {}.map_mut(&mut squashed_cells[now.clone()]);
            let outputs = output[now.clone()].chunks_exact_mut(units);
            let squashed = squashed_cells[now].chunks_exact(units);
            for ((output, squashed), gates) in outputs.zip(squashed).zip(gates.chunks_exact(width))
            {
                let [_, _, gate, _] = split(gates, units);
                for unit in 0..units {
                    output[unit] = gate[unit] * squashed[unit];
                }
            }
        }
        Tape {
            output,
            steps,
            gates,
            cells,
            squashed_cells,
        }
    }

    /// Backpropagation through time. Adds the gradient of `input` to `of_input`, and returns those
    /// of the two matrices that [`new`](Self::new) took.
    pub fn backward(
        &self,
        mut tape: Tape,
        input: Matrix,
        mut of_output: Vec<f32>,
        of_input: &mut [f32],
    ) -> [Vec<f32>; 2] {
        let (units, width) = (self.units, GATES * self.units);
        let recurrent = Factor::new(self.recurrent.transposed());
        let cells_before = shifted(&tape.cells, &tape.steps, units);
        let mut of_cells = vec![0.0; of_output.len()];
        for step in tape.steps.iter().rev() {
            for row in step.rows.clone() {
                let at = row * units..(row + 1) * units;
                gate_gradients(
                    &mut tape.gates[row * width..][..width],
                    &mut of_cells[at.clone()],
                    &of_output[at.clone()],
                    &tape.squashed_cells[at.clone()],
                    &cells_before[at],
                );
            }
            let continued = step.rows.start..step.rows.start + step.before.len();
            of_cells.copy_within(span(&continued, units), step.before.start * units);
            let of_gates = rows(&tape.gates[span(&continued, width)], width);
            recurrent.add_product(&mut of_output[span(&step.before, units)], of_gates, None);
        }
        let of_sums = Gradient::new(&tape.gates, width);
        self.input.add_of_input(of_input, &of_sums);
        let output_before = shifted(&tape.output, &tape.steps, units);
        [
            of_sums.of_linear(input),
            of_sums.of_weights(rows(&output_before, units)),
        ]
    }
}

/// Sequences are sorted longest first, so those that two positions share are the first rows of both.
fn steps<'a>(positions: impl Iterator<Item = &'a Range<usize>>) -> Vec<Step> {
    let mut last = 0..0;
    let step = |rows: &Range<usize>| {
        let before = last.start..last.start + last.len().min(rows.len());
        last = rows.clone();
        Step {
            rows: rows.clone(),
            before,
        }
    };
    positions.map(step).collect()
}

/// For each row, the `states` of the step before it, or zeros at the start of a sequence.
fn shifted(states: &[f32], steps: &[Step], units: usize) -> Vec<f32> {
    let mut shifted = vec![0.0; states.len()];
    for step in steps {
        let before = &states[span(&step.before, units)];
        shifted[step.rows.start * units..][..before.len()].copy_from_slice(before);
    }
    shifted
}

/// Replaces one row's gates with the gradients of their sums, and the gradient that reaches its
/// cells from the next step with the one that it passes to the step before.
fn gate_gradients(
    gates: &mut [f32],
    of_cells: &mut [f32],
    of_output: &[f32],
    squashed: &[f32],
    before: &[f32],
) {
    let units = of_cells.len();
    let (input, gates) = gates.split_at_mut(units);
    let (forget, gates) = gates.split_at_mut(units);
    let (output, candidate) = gates.split_at_mut(units);
    // Equal lengths let the loop go without bounds checks, so that it is vectorised.
    let (candidate, of_output) = (&mut candidate[..units], &of_output[..units]);
    let (squashed, before) = (&squashed[..units], &before[..units]);
    let slope = |gate: f32| gate * (1.0 - gate);
    for unit in 0..units {
        let (i, f, o, g) = (input[unit], forget[unit], output[unit], candidate[unit]);
        let of_cell =
            of_cells[unit] + of_output[unit] * o * (1.0 - squashed[unit] * squashed[unit]);
        input[unit] = of_cell * centred(g) * slope(i);
        forget[unit] = of_cell * before[unit] * slope(f);
        output[unit] = of_output[unit] * squashed[unit] * slope(o);
        candidate[unit] = of_cell * i * 2.0 * slope(g);
        of_cells[unit] = of_cell * f;
    }
}

/// tanh(x / 2) from sigmoid(x), so that one pass of the sigmoid serves all four gates.
fn centred(sigmoid: f32) -> f32 {
    2.0 * sigmoid - 1.0
}

fn split(gates: &[f32], units: usize) -> [&[f32]; GATES] {
    std::array::from_fn(|gate| &gates[gate * units..][..units])
}

fn span(rows: &Range<usize>, width: usize) -> Range<usize> {
    rows.start * width..rows.end * width
}
