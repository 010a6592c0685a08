//! The products and attention at the sizes of BERT-base, on one thread.

use criterion::{BenchmarkId, Criterion, Throughput};
use mtqe_nn::Rows;
use mtqe_nn::attention::{Attend, Memory};
use mtqe_nn::linear::{Linear, Quantized};

const WIDTH: usize = 768;
const HIDDEN: usize = 3072;
const HEADS: usize = 12;

fn main() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
    pool.build().unwrap().install(|| {
        let mut criterion = Criterion::default().configure_from_args();
        products(&mut criterion);
        attention(&mut criterion);
        criterion.final_summary();
    });
}

fn rows(count: usize, width: usize) -> Rows {
    Rows::new(
        (0..count * width).map(|at| (at as f32).sin()).collect(),
        width,
    )
}

/// An element is one multiplication.
fn products(criterion: &mut Criterion) {
    let weights = rows(HIDDEN, WIDTH);
    let read = |output, row: &mut [f32]| row.copy_from_slice(weights.row(output));
    let layer = Linear::from_rows([HIDDEN, WIDTH], 1.0, read);
    for count in [1, 512] {
        let (input, mut output) = (rows(count, WIDTH), Rows::default());
        (criterion.benchmark_group("linear"))
            .throughput(Throughput::Elements((count * WIDTH * HIDDEN) as u64))
            .bench_function(BenchmarkId::from_parameter(count), |bencher| {
                bencher.iter(|| layer.apply(&Quantized::new(&input), &mut output));
            });
    }
}

fn attention(criterion: &mut Criterion) {
    for visible in [32, 512] {
        let mut memory = Memory::new(HEADS, WIDTH, visible);
        rows(visible, 2 * WIDTH)
            .iter()
            .for_each(|row| memory.push(row));
        let (query, mut scratch, mut output) = (rows(1, WIDTH), Vec::new(), [0.0; WIDTH]);
        criterion.bench_function(&format!("attention/{visible}"), |bencher| {
            bencher.iter(|| {
                Attend {
                    query: query.row(0),
                    memory: &memory,
                    next: None,
                    visible,
                    bias: (),
                    scratch: &mut scratch,
                    weight_sums: None,
                    output: &mut output,
                }
                .run();
            });
        });
    }
}
