//! Work that may take too long to wait for.

use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::cache::lock;

/// A search that runs once, on a thread of its own, and keeps its result.
pub struct Search<T> {
    started: OnceLock<Instant>,
    result: Mutex<Option<Arc<T>>>,
    finished: Condvar,
}

impl<T> Default for Search<T> {
    fn default() -> Self {
        Self {
            started: OnceLock::new(),
            result: Mutex::new(None),
            finished: Condvar::new(),
        }
    }
}

impl<T: Send + Sync + 'static> Search<T> {
    /// Starts `work` unless the search has been started, and waits for the result until
    /// `longest_wait` after the start. So a slow search delays only its first caller.
    pub fn result(
        self: &Arc<Self>,
        longest_wait: Duration,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<Arc<T>> {
        let started = self.started.get_or_init(|| {
            let search = self.clone();
            std::thread::spawn(move || {
                let result = Arc::new(work());
                *lock(&search.result) = Some(result);
                search.finished.notify_all();
            });
            Instant::now()
        });
        let remaining = longest_wait.saturating_sub(started.elapsed());
        let (result, _) = self
            .finished
            .wait_timeout_while(lock(&self.result), remaining, |result| result.is_none())
            .unwrap_or_else(PoisonError::into_inner);
        result.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_search_is_not_waited_for_and_runs_once() {
        let search = Arc::new(Search::default());
        let (sender, receiver) = std::sync::mpsc::channel();
        let slow = move || receiver.recv().unwrap();
        assert_eq!(search.result(Duration::from_millis(1), slow), None);

        sender.send(7).unwrap();
        let result = search.result(Duration::from_secs(60), || 8);
        assert_eq!(result.as_deref(), Some(&7));
    }
}
