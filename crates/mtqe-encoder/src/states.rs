//! A text's states in 8 bits, which is how they are kept and handed out.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Weak};

use mtqe_nn::Rows;
use mtqe_nn::vector::{min_max, vectorized};

/// A row is its step, then a signed level for each number.
const STEP_BYTES: usize = size_of::<f32>();

/// A vector for each subword of a text. A clone shares the numbers.
#[derive(Clone)]
pub struct States {
    /// A buffer or a mapped file, which may hold other texts' states too.
    backing: Arc<dyn AsRef<[u8]> + Send + Sync>,
    bytes: Range<usize>,
    width: usize,
}

/// [`States`] that do not keep their numbers alive.
pub(crate) struct WeakStates(Weak<dyn AsRef<[u8]> + Send + Sync>, Range<usize>, usize);

impl WeakStates {
    pub(crate) fn upgrade(&self) -> Option<States> {
        Some(States::within(self.0.upgrade()?, self.1.clone(), self.2))
    }
}

impl States {
    pub(crate) fn new<'a>(rows: impl Iterator<Item = &'a [f32]>, width: usize) -> Self {
        let mut bytes = Vec::new();
        for row in rows {
            let (min, max) = min_max(row);
            let step = (max.max(-min) / f32::from(i8::MAX)).max(f32::MIN_POSITIVE);
            bytes.extend(step.to_le_bytes());
            let level = |value: &f32| (value / step + 0.5_f32.copysign(*value)) as i8 as u8;
            bytes.extend(row.iter().map(level));
        }
        bytes.shrink_to_fit();
        let all = 0..bytes.len();
        Self::within(Arc::new(bytes), all, width)
    }

    pub(crate) fn within(
        backing: Arc<dyn AsRef<[u8]> + Send + Sync>,
        bytes: Range<usize>,
        width: usize,
    ) -> Self {
        Self {
            backing,
            bytes,
            width,
        }
    }

    pub(crate) fn downgrade(&self) -> WeakStates {
        WeakStates(
            Arc::downgrade(&self.backing),
            self.bytes.clone(),
            self.width,
        )
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &(*self.backing).as_ref()[self.bytes.clone()]
    }

    /// A row for each subword.
    pub fn to_rows(&self) -> Rows {
        let stored = self.as_bytes().chunks_exact(STEP_BYTES + self.width);
        let mut rows = Rows::default();
        rows.reshape(stored.len(), self.width);
        vectorized(
            #[inline(always)]
            || {
                for (row, stored) in rows.iter_mut().zip(stored) {
                    let (step, levels) = stored.split_first_chunk().expect("a row has a step");
                    let step = f32::from_le_bytes(*step);
                    for (value, &level) in row.iter_mut().zip(levels) {
                        *value = f32::from(level as i8) * step;
                    }
                }
            },
        );
        rows
    }
}

impl PartialEq for States {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl fmt::Debug for States {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.bytes.len() / (STEP_BYTES + self.width);
        write!(formatter, "States({rows} × {})", self.width)
    }
}
