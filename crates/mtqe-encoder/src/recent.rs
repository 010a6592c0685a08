//! The states of the latest texts and of those that a caller still holds, so that a text that
//! comes again is not encoded again.

use std::collections::{HashMap, VecDeque};

use mtqe_store::Fingerprint;

use crate::states::{States, WeakStates};

/// About 2,500 sentences and their translations.
const LATEST_BYTES: usize = 100 << 20;

#[derive(Default)]
pub(crate) struct Recent {
    known: HashMap<Fingerprint, WeakStates>,
    latest: VecDeque<States>,
    latest_bytes: usize,
}

impl Recent {
    pub(crate) fn get(&self, key: &Fingerprint) -> Option<States> {
        self.known.get(key)?.upgrade()
    }

    pub(crate) fn insert(&mut self, key: Fingerprint, states: States) {
        if self.known.len() == self.known.capacity() {
            self.known.retain(|_, states| states.upgrade().is_some());
            // So that sweeps are as rare as a map's growth.
            self.known.reserve(self.known.len());
        }
        self.known.insert(key, states.downgrade());
        self.latest_bytes += states.as_bytes().len();
        self.latest.push_back(states);
        while self.latest_bytes > LATEST_BYTES
            && let Some(oldest) = self.latest.pop_front()
        {
            self.latest_bytes -= oldest.as_bytes().len();
        }
    }
}
