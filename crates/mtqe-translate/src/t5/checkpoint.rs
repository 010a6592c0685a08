//! A model's `model.safetensors`, mapped into memory.

use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::Error;

pub(super) struct Checkpoint {
    path: PathBuf,
    bytes: Mmap,
    data_start: usize,
    metadata: Metadata,
}

/// A matrix in a checkpoint.
#[derive(Clone, Copy)]
pub(super) struct Tensor<'a> {
    pub rows: usize,
    pub columns: usize,
    dtype: Dtype,
    bytes: &'a [u8],
}

impl Checkpoint {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let bytes = map(path)?;
        // This also checks that every tensor lies within the file and fills its shape.
        let (header, metadata) =
            SafeTensors::read_metadata(&bytes).map_err(|error| Error::model(path, error))?;
        Ok(Self {
            path: path.to_owned(),
            bytes,
            data_start: size_of::<u64>() + header,
            metadata,
        })
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.metadata.info(&format!("{name}.weight")).is_some()
    }

    /// The weight of the module `name`. A vector is a matrix of one row.
    pub(super) fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor<'_>, Error> {
        let problem = match self.metadata.info(&format!("{name}.weight")) {
            None => "is missing".to_owned(),
            Some(info) if info.shape != shape => {
                let found = &info.shape;
                format!("has the shape {found:?}, but config.json implies {shape:?}")
            }
            Some(info) if !matches!(info.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) => {
                format!("holds {:?}, not F32, F16 or BF16", info.dtype)
            }
            Some(info) => {
                let (start, end) = info.data_offsets;
                let (leading, last) = shape.split_at(shape.len() - 1);
                return Ok(Tensor {
                    rows: leading.iter().product(),
                    columns: last[0],
                    dtype: info.dtype,
                    bytes: &self.bytes[self.data_start..][start..end],
                });
            }
        };
        Err(Error::model(&self.path, format!("{name}.weight {problem}")))
    }
}

impl Tensor<'_> {
    pub(super) fn read_row(&self, row: usize, values: &mut [f32]) {
        fn convert<const N: usize>(bytes: &[u8], values: &mut [f32], f: impl Fn([u8; N]) -> f32) {
            for (value, &bytes) in values.iter_mut().zip(bytes.as_chunks().0) {
                *value = f(bytes);
            }
        }
        let bytes = &self.bytes[row * self.columns * (self.dtype.bitsize() / 8)..];
        match self.dtype {
            Dtype::F16 => convert(bytes, values, |b| half::f16::from_le_bytes(b).to_f32()),
            Dtype::BF16 => convert(bytes, values, |b| half::bf16::from_le_bytes(b).to_f32()),
            _ => convert(bytes, values, f32::from_le_bytes),
        }
    }

    pub(super) fn row(&self, row: usize) -> Vec<f32> {
        let mut values = vec![0.0; self.columns];
        self.read_row(row, &mut values);
        values
    }
}

fn map(path: &Path) -> Result<Mmap, Error> {
    let file = File::open(path).map_err(Error::reading(path))?;
    // SAFETY: the map is only read, and only while the model loads. Downloads replace a file by
    // renaming, which leaves a map of the old one intact.
    unsafe { Mmap::map(&file) }.map_err(Error::reading(path))
}
