//! A small cache for values that take milliseconds to make.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

/// More than the locales of one job, and few enough to search one by one.
const CAPACITY: usize = 64;

/// The values of the 64 keys that were last asked for. It is bounded because a server's clients
/// choose the keys.
pub struct Memo<K, V>(Mutex<Vec<(K, V)>>);

impl<K: PartialEq, V: Clone> Memo<K, V> {
    /// An empty one.
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// The value for `key`, which is made unless it is known.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let Ok(value) = self.try_get(key, || Ok::<_, Infallible>(make()));
        value
    }

    /// As [`get`](Self::get). An error is not kept.
    pub fn try_get<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut entries = lock();
        if let Some(index) = entries.iter().position(|(known, _)| *known == key) {
            entries[..=index].rotate_right(1);
            return Ok(entries[0].1.clone());
        }
        // Other keys need not wait. Threads that race for this one make equal values.
        drop(entries);
        let value = make()?;
        let mut entries = lock();
        entries.retain(|(known, _)| *known != key);
        entries.truncate(CAPACITY - 1);
        entries.insert(0, (key, value.clone()));
        Ok(value)
    }
}

impl<K: PartialEq, V: Clone> Default for Memo<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_in_use_outlives_the_others() {
        let memo = Memo::new();
        for key in 1..3 * CAPACITY {
            assert_eq!(memo.get(0, || key), 1);
            memo.get(key, || key);
        }
        assert_eq!(memo.get(1, || 0), 0);
        assert_eq!(memo.0.lock().unwrap().len(), CAPACITY);
    }
}
