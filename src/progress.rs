//! How far slow work has got, and whether it should stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// A counter that slow work shares with whoever watches it, who may also cancel the work.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    /// Starts counting again, towards `total` steps. A total of 0 means that it is not known.
    pub fn start(&self, total: usize) {
        self.total.store(total, Relaxed);
        self.done.store(0, Relaxed);
    }

    /// Counts one more step as done.
    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    /// Returns the steps that are done, and then the total.
    pub fn counts(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Asks the work to stop, which it does when it next looks at `is_cancelled`.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
