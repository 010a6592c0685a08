//! Integer products on rten-gemm's kernels.

use rten_gemm::{
    GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedAMatrix, PackedBMatrix,
    QuantParams,
};
use rten_tensor::Matrix;

thread_local! {
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub(super) fn may_saturate() -> bool {
    GEMM.with(GemmExecutor::may_saturate)
}

pub(super) struct Weights(PackedBMatrix<i8>);

pub(super) struct Activations(PackedAMatrix<u8>);

impl Weights {
    /// `levels` has a row of `depth` for each output.
    pub(super) fn new(levels: &[i8], depth: usize) -> Self {
        let matrix = Matrix::from_data([levels.len() / depth, depth], levels);
        Self(GEMM.with(|gemm| gemm.prepack_b(matrix.transposed())))
    }

    /// The sums of each row of `input` with each output.
    pub(super) fn multiply<'a>(&self, input: &Activations, buffer: &'a mut Vec<i32>) -> &'a [i32] {
        let (left, right) = (GemmInputA::Packed(&input.0), GemmInputB::Packed(&self.0));
        let size = left.rows() * right.cols();
        buffer.reserve(size);
        let output = &mut buffer.spare_capacity_mut()[..size];
        GEMM.with(|gemm| gemm.gemm_uninit(output, left, right, GemmUninitOptions::default()))
            .expect("the input is as wide as the weights")
    }
}

impl Activations {
    /// `levels` has a row for each zero point.
    pub(super) fn new(levels: &[u8], zero_point: &[u8]) -> Self {
        let rows = zero_point.len();
        let matrix = Matrix::from_data([rows, levels.len() / rows], levels);
        let packed = GEMM.with(|gemm| gemm.prepack_a_quantized(matrix, QuantParams { zero_point }));
        Self(packed.expect("each row has a zero point"))
    }
}
