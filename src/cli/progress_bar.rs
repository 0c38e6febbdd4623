//! Shows slow work on the terminal.

use std::io::IsTerminal;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

/// The bar is redrawn this often. Work that is over sooner shows none.
const TICK: Duration = Duration::from_millis(200);

/// Runs `work`, with a progress bar if it takes a while and someone is watching.
pub fn with_progress<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (sender, receiver) = channel();
        scope.spawn(move || draw_until_disconnected(label, progress, &receiver));
        let result = work(progress);
        drop(sender);
        result
    })
}

/// Nothing is ever sent on the channel: dropping its sender says that the work is over.
fn draw_until_disconnected(label: &'static str, progress: &Progress, receiver: &Receiver<()>) {
    let bar = ProgressBar::no_length().with_message(label);
    while receiver.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let (done, total) = progress.counts();
        let template = if total > 0 {
            "{msg} {wide_bar} {pos}/{len}"
        } else {
            "{msg} {pos} files"
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
    bar.finish_and_clear();
}
