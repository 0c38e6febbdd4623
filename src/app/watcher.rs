//! Looks for changes to the open files, on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use crate::library::{Library, Request, watchlist_of};
use crate::storage::Watchlist;

const POLL_INTERVAL: Duration = Duration::from_millis(400);

/// A handle to the thread, which ends when this is dropped.
pub struct Watcher {
    libraries: Sender<Arc<Library>>,
}

impl Watcher {
    /// `on_change` is called on the watcher's thread, and only when files have changed, so that a
    /// window at rest is not woken.
    pub fn start(on_change: impl Fn(Vec<Request>) + Send + 'static) -> Self {
        let (libraries, receiver) = channel();
        std::thread::spawn(move || poll(&receiver, on_change));
        Self { libraries }
    }

    /// Watches the files of `library`, in place of those before.
    pub fn watch(&self, library: Arc<Library>) {
        self.libraries.send(library).ok();
    }
}

fn poll(libraries: &Receiver<Arc<Library>>, on_change: impl Fn(Vec<Request>)) {
    let mut list = Watchlist::default();
    loop {
        let wait = if list.is_empty() {
            Duration::MAX
        } else {
            POLL_INTERVAL
        };
        match libraries.recv_timeout(wait) {
            Ok(library) => list = watchlist_of(library.catalog()),
            Err(RecvTimeoutError::Timeout) => {
                let changed = list.poll();
                if !changed.is_empty() {
                    on_change(changed);
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
