//! The rule that keeps rare text out of a model.

/// Counts the different training rows that have some word or phrase, as far as the rule needs.
///
/// ```
/// let mut seen = mtqe_core::RowsSeen::default();
/// [7, 7, 2, 7].into_iter().for_each(|row| seen.add(row));
/// assert!(!seen.is_common());
/// seen.add(4);
/// assert!(seen.is_common());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct RowsSeen {
    rows: [u32; Self::MIN],
    count: u8,
}

impl RowsSeen {
    /// What fewer different rows have is rare, and by default no model holds it.
    pub const MIN: usize = 3;

    /// Notes an occurrence in the row of this number. Duplicated rows share a number.
    pub fn add(&mut self, row: u32) {
        let count = usize::from(self.count);
        if count < Self::MIN && !self.rows[..count].contains(&row) {
            self.rows[count] = row;
            self.count += 1;
        }
    }

    /// Whether [`MIN`](Self::MIN) different rows have it.
    pub fn is_common(&self) -> bool {
        usize::from(self.count) == Self::MIN
    }
}
