//! Bit-parallel edit distance (Myers 1999), 64 reference tokens at a time.

use std::ops::Range;

use super::table::Table;
use crate::intern::Id;

const MAX_LENGTH: usize = u64::BITS as usize;

/// The whole table of a reference of 1 to 64 tokens, with no beam, at a few instructions a row.
pub(super) struct BitTable {
    /// For each token, the reference positions that hold it.
    positions: [u64; MAX_LENGTH + 1],
    length: usize,
    rows: Vec<Row>,
}

/// A row as the columns where the cost rises by one, and those where it falls by one.
#[derive(Clone, Copy)]
struct Row {
    rises: u64,
    falls: u64,
}

/// How a cell's cost differs from that of the cell above it. At most one field is 1.
#[derive(Clone, Copy)]
struct Carry {
    grows: u8,
    shrinks: u8,
}

impl BitTable {
    pub(super) fn new(reference: &[Id]) -> Option<Self> {
        (1..=MAX_LENGTH).contains(&reference.len()).then(|| {
            let mut positions = [0; MAX_LENGTH + 1];
            for (position, &token) in reference.iter().enumerate() {
                positions[token as usize] |= 1 << position;
            }
            Self {
                positions,
                length: reference.len(),
                rows: Vec::new(),
            }
        })
    }
}

impl Table for BitTable {
    fn fill(&mut self, hypothesis: &[Id]) -> u32 {
        let mut row = Row::FIRST;
        self.rows.clear();
        self.rows.reserve(hypothesis.len() + 1);
        self.rows.push(row);
        self.rows.extend(hypothesis.iter().map(|&token| {
            row = row.next(self.positions[token as usize]);
            row
        }));
        row.cost(hypothesis.len(), self.length)
    }

    fn cost(&self, row: usize, column: usize) -> u32 {
        self.rows[row].cost(row, column)
    }

    fn distance_with(&mut self, hypothesis: &[Id], changed: Range<usize>) -> u32 {
        let next = |row: Row, &token: &Id| row.next(self.positions[token as usize]);
        let last = hypothesis[changed.start..]
            .iter()
            .fold(self.rows[changed.start], next);
        last.cost(hypothesis.len(), self.length)
    }
}

/// The distance from the whole `hypothesis` to each prefix of a `reference` of any length.
///
/// `positions` is scratch space: a zero for each token's number, before and after.
pub(super) fn last_row(hypothesis: &[Id], reference: &[Id], positions: &mut [u64]) -> Vec<u32> {
    let mut costs = vec![hypothesis.len() as u32];
    let mut carries = vec![Carry::FIRST_COLUMN; hypothesis.len()];
    for block in reference.chunks(MAX_LENGTH) {
        for (position, &token) in block.iter().enumerate() {
            positions[token as usize] |= 1 << position;
        }
        let mut row = Row::FIRST;
        for (&token, carry) in hypothesis.iter().zip(&mut carries) {
            (row, *carry) = row.next_in_block(positions[token as usize], *carry);
        }
        let before = costs[costs.len() - 1] as usize;
        costs.extend((1..=block.len()).map(|column| row.cost(before, column)));
        for &token in block {
            positions[token as usize] = 0;
        }
    }
    costs
}

impl Carry {
    const FIRST_COLUMN: Self = Self {
        grows: 1,
        shrinks: 0,
    };
}

impl Row {
    const FIRST: Self = Self {
        rises: u64::MAX,
        falls: 0,
    };

    /// The row after a hypothesis token that the reference has at the positions `equal`.
    fn next(self, equal: u64) -> Self {
        self.next_in_block(equal, Carry::FIRST_COLUMN).0
    }

    /// Takes the carry of the column before the block, and gives that of the block's last column.
    #[inline]
    fn next_in_block(self, equal: u64, carry: Carry) -> (Self, Carry) {
        let equal = equal | u64::from(carry.shrinks);
        let carried = (equal & self.rises).wrapping_add(self.rises) ^ self.rises;
        let same_as_diagonal = carried | equal | self.falls;
        let grows = self.falls | !(same_as_diagonal | self.rises);
        let shrinks = same_as_diagonal & self.rises;
        let last = Carry {
            grows: (grows >> (MAX_LENGTH - 1)) as u8,
            shrinks: (shrinks >> (MAX_LENGTH - 1)) as u8,
        };
        let grows = (grows << 1) | u64::from(carry.grows);
        let shrinks = (shrinks << 1) | u64::from(carry.shrinks);
        let row = Self {
            rises: shrinks | !(same_as_diagonal | grows),
            falls: same_as_diagonal & grows,
        };
        (row, last)
    }

    /// The cost at `column`, given the cost at column 0.
    fn cost(self, first: usize, column: usize) -> u32 {
        let before = !u64::MAX.unbounded_shl(column as u32);
        first as u32 + (self.rises & before).count_ones() - (self.falls & before).count_ones()
    }
}
