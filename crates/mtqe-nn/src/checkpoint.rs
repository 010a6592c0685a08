//! A model's `model.safetensors`, mapped into memory.

use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::Error;

/// A safetensors file. Only the rows that are read leave the disk.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    bytes: Mmap,
    data_start: usize,
    metadata: Metadata,
}

/// A matrix in a checkpoint, in f32, f16 or bf16. A vector is a matrix of one row.
#[derive(Clone, Copy)]
pub struct Tensor<'a> {
    /// The product of all its dimensions but the last.
    pub rows: usize,
    /// Its last dimension.
    pub columns: usize,
    dtype: Dtype,
    bytes: &'a [u8],
}

impl Checkpoint {
    /// Maps the file at `path`. While the checkpoint lives, the file may be replaced or deleted
    /// but must not be written to.
    pub fn open(path: &Path) -> Result<Self, Error> {
        // SAFETY: the map is only read. Downloads replace a file by renaming, which leaves a map of
        // the old one intact.
        let bytes = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
        let bytes = bytes.map_err(|cause| Error::Read {
            path: path.to_owned(),
            cause,
        })?;
        // This also checks that every tensor lies within the file and fills its shape.
        let (header, metadata) = SafeTensors::read_metadata(&bytes)
            .map_err(|error| unusable(path, error.to_string()))?;
        Ok(Self {
            path: path.to_owned(),
            bytes,
            data_start: size_of::<u64>() + header,
            metadata,
        })
    }

    /// Takes the pages that have been read out of the process's memory. They stay in the system's
    /// cache, and come back when they are read again.
    pub fn release(&self) {
        // SAFETY: the map is shared and only read, so its pages come back as they were. A failure
        // only leaves them where they are.
        #[cfg(unix)]
        let _ = unsafe {
            self.bytes
                .unchecked_advise(memmap2::UncheckedAdvice::DontNeed)
        };
    }

    /// Whether there is a tensor of that name.
    pub fn contains(&self, name: &str) -> bool {
        self.metadata.info(name).is_some()
    }

    /// The tensor `name`, such as `shared.weight`, which must have the `shape` that the model's
    /// `config.json` implies.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor<'_>, Error> {
        let problem = match self.metadata.info(name) {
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
                let (&columns, leading) = shape.split_last().unwrap_or((&1, &[]));
                return Ok(Tensor {
                    rows: leading.iter().product(),
                    columns,
                    dtype: info.dtype,
                    bytes: &self.bytes[self.data_start..][start..end],
                });
            }
        };
        Err(unusable(&self.path, format!("{name} {problem}")))
    }
}

impl Tensor<'_> {
    /// Writes a row into `values`, in f32.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn read_row(&self, row: usize, values: &mut [f32]) {
        fn convert<const N: usize>(bytes: &[u8], values: &mut [f32], f: impl Fn([u8; N]) -> f32) {
            for (value, &bytes) in values.iter_mut().zip(bytes.as_chunks().0) {
                *value = f(bytes);
            }
        }
        let row_bytes = self.columns * (self.dtype.bitsize() / 8);
        let bytes = &self.bytes[row * row_bytes..][..row_bytes];
        match self.dtype {
            Dtype::F16 => convert(bytes, values, |b| half::f16::from_le_bytes(b).to_f32()),
            Dtype::BF16 => convert(bytes, values, |b| half::bf16::from_le_bytes(b).to_f32()),
            _ => convert(bytes, values, f32::from_le_bytes),
        }
    }

    /// A row, as [`read_row`](Self::read_row) gives it.
    pub fn row(&self, row: usize) -> Vec<f32> {
        let mut values = vec![0.0; self.columns];
        self.read_row(row, &mut values);
        values
    }
}

fn unusable(path: &Path, problem: String) -> Error {
    let path = path.to_owned();
    Error::Content { path, problem }
}
