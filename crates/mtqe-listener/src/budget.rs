//! A bound on the bytes that requests hold at once.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Up to this a request never waits behind large ones. The limit on connections bounds such.
const FREE_BYTES: usize = 16 << 10;

/// Bytes that are handed out in the order of asking. Clones share them.
#[derive(Clone, Debug)]
pub struct Budget {
    left: Arc<Semaphore>,
    total: u32,
}

/// Bytes of a [`Budget`], which go back when it is dropped.
#[derive(Debug)]
pub struct Share {
    _permit: Option<OwnedSemaphorePermit>,
}

impl Budget {
    /// A budget of `total` bytes.
    pub fn new(total: u32) -> Self {
        let left = Arc::new(Semaphore::new(total as usize));
        Self { left, total }
    }

    /// Waits for `bytes`, or for the whole budget if that is less.
    pub async fn take(&self, bytes: usize) -> Share {
        let wanted = bytes.min(self.total as usize) as u32;
        let permit = match bytes {
            ..=FREE_BYTES => None,
            // It fails only on a semaphore that is closed, which this never is.
            _ => self.left.clone().acquire_many_owned(wanted).await.ok(),
        };
        Share { _permit: permit }
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Poll, Waker};

    use super::*;

    #[test]
    fn only_a_large_request_waits_for_its_share() {
        let (budget, mut context) = (Budget::new(1 << 20), Context::from_waker(Waker::noop()));
        let Poll::Ready(all) = pin!(budget.take(usize::MAX)).poll(&mut context) else {
            panic!("more than the whole would wait for ever");
        };
        let mut large = pin!(budget.take(FREE_BYTES + 1));
        assert!(large.as_mut().poll(&mut context).is_pending());
        assert!(pin!(budget.take(FREE_BYTES)).poll(&mut context).is_ready());
        drop(all);
        assert!(large.poll(&mut context).is_ready());
    }
}
