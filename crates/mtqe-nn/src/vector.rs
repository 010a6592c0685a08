//! Operations on one row, with the vector instructions that this CPU has.

use rten_simd::ops::{BitOps, Extend, FloatOps, NarrowSaturate, NumOps};
use rten_simd::{Isa, SimdOp, f16};
use rten_vecmath::MinMax;

/// Numbers in a [`Chunk`]. A model's width and its heads' width are multiples of this.
pub const CHUNK: usize = 64;

/// Part of a row in f16, aligned so that no load straddles two cache lines.
#[repr(align(64))]
pub struct Chunk(pub [f16; CHUNK]);

/// Runs `work`, which must be inlined, as compiled for the widest vectors.
pub fn vectorized(work: impl FnOnce()) {
    struct Inlined<F>(F);
    impl<F: FnOnce()> SimdOp for Inlined<F> {
        type Output = ();

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) {
            (self.0)();
        }
    }
    Inlined(work).dispatch();
}

/// `products = left × factor × right`.
pub fn multiply(left: &[f32], right: &[f32], factor: f32, products: &mut [f32]) {
    vectorized(
        #[inline(always)]
        || {
            for ((product, left), right) in products.iter_mut().zip(left).zip(right) {
                *product = left * factor * right;
            }
        },
    );
}

/// The least and the greatest of `values`.
pub fn min_max(values: &[f32]) -> (f32, f32) {
    MinMax::new(values).dispatch()
}

/// The dot product of a row in f32 and one in f16.
pub fn dot(row: &[f32], chunks: &[Chunk]) -> f32 {
    struct Dot<'a>(&'a [f32], &'a [Chunk]);
    impl SimdOp for Dot<'_> {
        type Output = f32;

        #[inline(always)]
        fn eval<I: Isa>(self, isa: I) -> f32 {
            let mut sum = 0.0;
            for (values, chunk) in self.0.as_chunks().0.iter().zip(self.1) {
                sum += dot_chunk(isa, values, chunk);
            }
            sum
        }
    }
    Dot(row, chunks).dispatch()
}

#[inline(always)]
pub(crate) fn dot_chunk<I: Isa>(isa: I, values: &[f32; CHUNK], chunk: &Chunk) -> f32 {
    let (floats, halves) = (isa.f32(), isa.f16());
    let mut sum = floats.zero();
    for at in (0..CHUNK / halves.len()).map(|step| step * halves.len()) {
        let both = halves.load(&chunk.0[at..]);
        let (low, high) = (
            floats.load(&values[at..]),
            floats.load(&values[at + floats.len()..]),
        );
        sum = floats.mul_add(low, halves.extend_low(both), sum);
        sum = floats.mul_add(high, halves.extend_high(both), sum);
    }
    floats.sum(sum)
}

/// `output += factor × Σ weight × chunk`, four vectors of it at a time.
#[inline(always)]
pub fn add_weighted<'a, I: Isa>(
    isa: I,
    terms: impl Iterator<Item = (f32, &'a Chunk)> + Clone,
    factor: f32,
    output: &mut [f32; CHUNK],
) {
    let (floats, halves) = (isa.f32(), isa.f16());
    let step = 4 * floats.len();
    for (index, output) in output.chunks_exact_mut(step).enumerate() {
        let mut sums = [floats.zero(); 4];
        for (weight, chunk) in terms.clone() {
            let weight = floats.splat(weight);
            for pair in 0..2 {
                let values = halves.load(&chunk.0[index * step + pair * halves.len()..]);
                let (low, high) = (2 * pair, 2 * pair + 1);
                sums[low] = floats.mul_add(weight, halves.extend_low(values), sums[low]);
                sums[high] = floats.mul_add(weight, halves.extend_high(values), sums[high]);
            }
        }
        for (sum, output) in sums.into_iter().zip(output.chunks_exact_mut(floats.len())) {
            let total = floats.mul_add(sum, floats.splat(factor), floats.load(output));
            floats.store(total, output);
        }
    }
}

/// Starts to fetch a chunk into the cache. An index past the end does no harm.
#[inline(always)]
pub fn prefetch<I: Isa>(isa: I, chunks: &[Chunk], index: usize) {
    let start = chunks.as_ptr().wrapping_add(index).cast::<f16>();
    isa.f16().prefetch(start);
    isa.f16().prefetch(start.wrapping_add(CHUNK / 2));
}

/// Appends `rows` in f16.
pub fn push_chunks<const N: usize>(rows: [&[f32]; N], chunks: &mut Vec<Chunk>) {
    struct Narrow<'a, const N: usize>([&'a [f32]; N], &'a mut Vec<Chunk>);
    impl<const N: usize> SimdOp for Narrow<'_, N> {
        type Output = ();

        #[inline(always)]
        fn eval<I: Isa>(self, isa: I) {
            let (floats, halves) = (isa.f32(), isa.f16());
            for row in self.0 {
                for values in row.as_chunks::<CHUNK>().0 {
                    let mut chunk = Chunk([f16::default(); CHUNK]);
                    for at in (0..CHUNK).step_by(halves.len()) {
                        let low = floats.load(&values[at..]);
                        let high = floats.load(&values[at + floats.len()..]);
                        halves.store(floats.narrow_saturate(low, high), &mut chunk.0[at..]);
                    }
                    self.1.push(chunk);
                }
            }
        }
    }
    Narrow(rows, chunks).dispatch();
}

/// Converts `chunks` back to f32.
pub fn widen(chunks: &[Chunk], row: &mut [f32]) {
    struct Widen<'a>(&'a [Chunk], &'a mut [f32]);
    impl SimdOp for Widen<'_> {
        type Output = ();

        #[inline(always)]
        fn eval<I: Isa>(self, isa: I) {
            let (floats, halves) = (isa.f32(), isa.f16());
            for (chunk, values) in self.0.iter().zip(self.1.as_chunks_mut::<CHUNK>().0) {
                for at in (0..CHUNK).step_by(halves.len()) {
                    let both = halves.load(&chunk.0[at..]);
                    floats.store(halves.extend_low(both), &mut values[at..]);
                    floats.store(halves.extend_high(both), &mut values[at + floats.len()..]);
                }
            }
        }
    }
    Widen(chunks, row).dispatch();
}

/// `levels = round(values / scale) + zero_point`, saturating.
pub(crate) fn quantize(values: &[f32], scale: f32, zero_point: u8, levels: &mut [u8]) {
    Quantize {
        values,
        factor: 1.0 / scale,
        zero_point: i32::from(zero_point),
        levels,
    }
    .dispatch();
}

/// `rten_vecmath::Quantize` does the same, but its closure is not always inlined, and then takes
/// a quarter of the whole model's time.
struct Quantize<'a> {
    values: &'a [f32],
    factor: f32,
    zero_point: i32,
    levels: &'a mut [u8],
}

impl SimdOp for Quantize<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (floats, ints, bytes) = (isa.f32(), isa.i32(), isa.u8());
        let (factor, zero_point) = (floats.splat(self.factor), ints.splat(self.zero_point));
        let mut values = self.values.chunks_exact(bytes.len());
        let mut levels = self.levels.chunks_exact_mut(bytes.len());
        for (values, levels) in values.by_ref().zip(levels.by_ref()) {
            let mut wide = [zero_point; 4];
            for (level, values) in wide.iter_mut().zip(values.chunks_exact(floats.len())) {
                let scaled = floats.mul(floats.load(values), factor);
                *level = ints.add(*level, floats.to_int_round(scaled));
            }
            let low = ints.narrow_saturate(wide[0], wide[1]);
            let high = ints.narrow_saturate(wide[2], wide[3]);
            bytes.store(isa.i16().narrow_saturate(low, high), levels);
        }
        for (value, level) in values.remainder().iter().zip(levels.into_remainder()) {
            *level = ((value * self.factor).round_ties_even() + self.zero_point as f32) as u8;
        }
    }
}
