//! Products of row-major matrices, on rten-gemm's kernels.
//!
//! The right side is always packed first. That keeps rten-gemm off its path for a single row, which
//! adds in another order, so a row's result never depends on the other rows.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::{Matrix, MatrixLayout, NdTensorView};

thread_local!(static GEMM: GemmExecutor = GemmExecutor::new());

/// The right side of products, laid out once for the kernel.
pub struct Factor(PackedBMatrix<f32>);

impl Factor {
    /// Lays `matrix` out.
    pub fn new(matrix: Matrix) -> Self {
        Self(GEMM.with(|gemm| gemm.prepack_b(matrix)))
    }

    /// `left * self`, with `bias` added to every row.
    pub fn product(&self, left: Matrix, bias: Option<&[f32]>) -> Vec<f32> {
        let mut product = vec![0.0; left.rows() * GemmInputB::Packed(&self.0).cols()];
        self.multiply(&mut product, 0.0, left, bias);
        product
    }

    /// Adds [`product`](Self::product) to `sum`.
    pub fn add_product(&self, sum: &mut [f32], left: Matrix, bias: Option<&[f32]>) {
        self.multiply(sum, 1.0, left, bias);
    }

    /// `out = beta * out + left * self + bias`
    fn multiply(&self, out: &mut [f32], beta: f32, left: Matrix, bias: Option<&[f32]>) {
        let options = GemmOptions {
            beta,
            bias: bias.map(BiasVector::Row),
            ..GemmOptions::default()
        };
        let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Packed(&self.0));
        GEMM.with(|gemm| gemm.gemm(out, left, right, options))
            .expect("the matrices have the sizes of one shape");
    }
}

/// `values` as rows of `columns`.
pub fn rows(values: &[f32], columns: usize) -> Matrix<'_> {
    NdTensorView::from_data([values.len() / columns, columns], values)
}
