//! How often each context is in post-edits and in MT, and how often editors kept it.

use serde::{Deserialize, Serialize};

use super::edition::Edition;
use super::keys::{KEYS, Layout};
use crate::table::{Table, entry, value};

/// The features of a position.
pub(super) fn width(edition: Edition) -> usize {
    3 * Layout::of(edition).windows.len()
}

/// An occurrence in MT has the share that was kept, from 0 to this. One in a post-edit has more.
const KEPT: u32 = 100;
const IN_POST_EDIT: u32 = KEPT + 1;
/// A count is stored in a byte as ln(1 + count) in steps of this.
const LOG_STEP: f32 = 1.0 / 16.0;
/// Survival, from -1 to 1, is stored in a signed byte in this many steps to either side.
const SURVIVAL_STEPS: f32 = 127.0;
/// Survival starts from this many occurrences, half of them kept.
const PRIOR_COUNT: f32 = 1.5;

#[derive(Serialize, Deserialize)]
pub(super) struct Counts(Table);

/// What one training sentence adds to the counts. Without a post-edit, every context of the MT
/// counts as kept to the degree that the sentence was.
pub(super) fn occurrences(
    mt: &[[u64; KEYS]],
    post_edit: Option<&[[u64; KEYS]]>,
    score: f32,
) -> Vec<u64> {
    let counted = |keys| counted(keys, Edition::Second);
    let mut edited = post_edit.map_or(Vec::new(), counted);
    edited.sort_unstable();
    let kept = |key: &u64| match post_edit {
        Some(_) => KEPT * u32::from(edited.binary_search(key).is_ok()),
        None => (KEPT as f32 * (1.0 - score)) as u32,
    };
    let in_mt = counted(mt).into_iter().map(|key| entry(key, kept(&key)));
    in_mt
        .chain(edited.iter().map(|&key| entry(key, IN_POST_EDIT)))
        .collect()
}

impl Counts {
    pub(super) fn new(occurrences: Vec<u64>) -> Self {
        Self(Table::reduce(occurrences, |group| {
            let (in_mt, in_post_edits) =
                group.split_at(group.partition_point(|&x| value(x) <= KEPT));
            let seen = in_mt.len() as f32;
            let kept = in_mt.iter().map(|&x| u64::from(value(x))).sum::<u64>() as f32 / KEPT as f32;
            // From -1 for always edited to 1 for always kept, and near 0 on little evidence.
            let survival = (2.0 * kept - seen) / (seen + PRIOR_COUNT);
            let log = |count: usize| ((count as f32).ln_1p() / LOG_STEP) as u8;
            let bytes = [
                log(in_post_edits.len()),
                log(in_mt.len()),
                (SURVIVAL_STEPS * survival) as i8 as u8,
                0,
            ];
            Some(u32::from_le_bytes(bytes))
        }))
    }

    /// A row for each position.
    pub(super) fn features(&self, keys: &[[u64; KEYS]], edition: Edition) -> Vec<f32> {
        let values = self.0.get_all(&counted(keys, edition));
        let stride = values.len() / keys.len();
        let mut features = Vec::with_capacity(keys.len() * width(edition));
        for position in 0..keys.len() {
            for &(key, later) in Layout::of(edition).windows {
                let value = values[(position + later).min(keys.len() - 1) * stride + key];
                let [in_post_edits, in_mt, survival, _] = value.to_le_bytes();
                let (in_post_edits, in_mt) = (f32::from(in_post_edits), f32::from(in_mt));
                features.extend([
                    in_post_edits * LOG_STEP,
                    (in_post_edits - in_mt) * LOG_STEP,
                    f32::from(survival as i8) / SURVIVAL_STEPS,
                ]);
            }
        }
        features
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0
            .values()
            .all(|value| value.to_le_bytes()[2] as i8 != i8::MIN)
    }
}

fn counted(keys: &[[u64; KEYS]], edition: Edition) -> Vec<u64> {
    let runs = Layout::of(edition).counted;
    let runs = keys
        .iter()
        .flat_map(|keys| runs.clone().map(|run| &keys[run]));
    runs.collect::<Vec<_>>().concat()
}
